"""The GM's rulings on a turn, in the order made."""

from collections.abc import Iterable
from dataclasses import replace

from roundkeeper_resolver.reading.steps import OTHER
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.readings import recast
from roundkeeper_resolver.records.rulings import Accept, Declare, Draw, Enter, Ruling, Void, Withdraw
from roundkeeper_resolver.turns.agreement import Rules, Steps
from roundkeeper_resolver.turns.orders import Orders
from roundkeeper_resolver.turns.turn import NO_TARGET, Declared, Part, Said, Turn


def apply_rulings(turn: Turn, orders: Orders, rulings: Iterable[Ruling]) -> None:
    for ruling in rulings:
        unseen = turn.parts.values() if ruling.id in orders.rules.scene.before_late_words else ()
        late = [(part, part.ignored) for part in unseen if part.ignored]
        _apply(turn, ruling, orders)
        for part, change in late:  # the ruling stands, and the GM is still told of them
            part.changes = part.changes or [change]


def _apply(turn: Turn, ruling: Ruling, orders: Orders) -> None:
    rules = orders.rules
    match ruling:
        case Declare() if rules.several_steps:
            _declare_among(turn.part(), ruling, orders)
        case Declare():
            _declare_one(turn, ruling, orders)
        case Accept():
            for part in turn.parts.values():
                if part.changes:
                    part.settle(part.ignored.after if part.ignored else part.steps)
        case Void() if rules.several_steps:
            part = turn.part()
            steps = enumerate(part.steps or (Declared(rules.idle),), 1)
            part.steps = tuple(replace(one, voided=True) if ruling.step in (None, at) else one for at, one in steps)
            part.changes = part.changes if ruling.step else []
        case Void():
            turn.part(ruling.step or 1).voided = True
        case Enter():
            rules.enter(turn, ruling)
        case Withdraw() if ruling is rules.scene.withdrawals.get(turn.actor):
            _withdraw(turn.part(), ruling, orders)
        case Draw():
            turn.draw = ruling.how


def _withdraw(part: Part, ruling: Withdraw, orders: Orders) -> None:
    """The ruling stands for the words that the rules could not read, and at the round's start for the whole turn.

    Where turns go by posts, others have answered the deeds of that turn already, so those stand.
    """
    rules = orders.rules
    is_whole = ruling.when == "start" and not rules.by_posts
    voided = [is_whole or (not step.entered and step.action == OTHER) for step in part.steps]
    if all(voided):
        part.changes = []
    if rules.several_steps:
        steps = zip(part.steps, voided, strict=True) if part.steps else [(Declared(rules.idle), True)]
        part.steps = tuple(replace(step, voided=True) if is_void else step for step, is_void in steps)
    else:
        part.voided |= all(voided)


def _declare_one(turn: Turn, ruling: Declare, orders: Orders) -> None:
    """What the ruling leaves unsaid stays as the player had it."""
    rules, number = orders.rules, ruling.step or 1
    said = orders.texts.said(ruling.text or "", turn.actor)
    new = said.first if said.first and said.first.action != OTHER else None
    if not (new or said.planned or ruling.action or ruling.target):
        raise BadInputError("invalid.unread_declare", place="rulings", actor=turn.actor, text=ruling.text)
    old = turn.part(number).first or Declared(None)
    action = ruling.action or (new and new.action) or (old.action if old.action in rules.aimed else rules.default)
    if ruling.target and action == (old.action or rules.default) and not ruling.text:
        choices = old.choices - rules.wording
        kept = Declared(action, old.targets, choices=choices, amounts=old.amounts, quotes=old.quotes)
        new = _aimed(kept, ruling.target, ruling.instead_of)
    elif ruling.target:
        new = Declared(action, (ruling.target,))
    elif not (new and new.names_someone):
        new = old if action == (old.action or rules.default) else new or Declared(action)
    source = replace(new.source, post=old.source.post)
    turn.part(number).settle((_checked(replace(new, action=action, source=source), rules),))
    for later, step in enumerate(said.planned, number + 1):
        turn.part(later).settle((replace(step, action=step.action or rules.default),))


def _declare_among(part: Part, ruling: Declare, orders: Orders) -> None:
    """With no step named, words or an action replace the turn, and a target alone re-aims the step that needs one."""
    steps, rules = part.steps, orders.rules
    if ruling.step:
        start = min(ruling.step - 1, len(steps))
    else:
        part.changes = []
        if ruling.text or ruling.action:
            part.steps = _new_steps(None, ruling, orders) or steps
            return
        aimed = [index for index, step in enumerate(steps) if (step.action or rules.default) in rules.aimed]
        start = next((index for index in aimed if steps[index].fault), aimed[0] if aimed else len(steps))
    old = steps[start : start + 1]
    part.steps = (*steps[:start], *(_new_steps(Said(old).first, ruling, orders) or old), *steps[start + 1 :])


def _new_steps(old: Declared | None, ruling: Declare, orders: Orders) -> Steps:
    if ruling.text:
        return (orders.read(ruling.text, ruling.actor) or orders.unread(ruling.text, ruling.actor)).steps
    step = replace(old, fault=None, voided=False, entered=()) if old else Declared(None)
    step = _aimed(step, ruling.target, ruling.instead_of) if ruling.target else step
    step = replace(step, action=ruling.action or step.action or orders.rules.default, conditional=False)
    return (_checked(step, orders.rules),)


def _aimed(step: Declared, target: str, instead_of: str | None) -> Declared:
    step = replace(step, rolled_for=step.rolled_for or step.targets)
    if instead_of in step.targets and len(step.targets) > 1:
        targets = dict.fromkeys(target if name == instead_of else name for name in step.targets)
        return replace(step, targets=tuple(targets))
    return replace(step, targets=(target,), quotes=recast(step.quotes, "target", "unclear", to="replaced"))


def _checked(step: Declared, rules: Rules) -> Declared:
    return replace(step, fault=NO_TARGET) if step.action in rules.aimed and not step.names_someone else step
