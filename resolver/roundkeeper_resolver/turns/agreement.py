"""How two things that a fighter said combine: a message and a roll's comment (D2, D4), or a later post (D7)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from roundkeeper_resolver.reading.steps import MOST_STEPS, OTHER, Fault
from roundkeeper_resolver.records.readings import recast
from roundkeeper_resolver.turns.rules import TurnRules
from roundkeeper_resolver.turns.turn import NO_TARGET, Declared, PostedRoll, Said

Rules = TurnRules[Any, Any]
Steps = tuple[Declared, ...]


def agreed(message: Said, comment: Said) -> Said:
    """For a turn of one step. D2: either is enough to name the target. D4: they must agree."""
    ours, theirs = message.first, comment.first
    if ours and theirs and theirs.action == OTHER and ours.action and not (theirs.targets or theirs.candidates):
        theirs = None  # a remark on the roll, beside a deed that the rules know
    step = _agreed(ours, theirs) if ours and theirs else ours or theirs
    is_extra = (message.is_extra or comment.is_extra) and not (step and step.fault and step not in (ours, theirs))
    return Said((step,) if step else (), message.planned or comment.planned, is_extra)


def with_comments(steps: Sequence[Declared], rolls: Sequence[PostedRoll], rules: Rules, *, attacked: bool) -> Steps:
    """For a turn of several steps. A comment may name a step's target, or add a step, and must not contradict one."""
    result = list(steps)
    checks = [roll for roll in rolls if roll.is_check][: 2 * MOST_STEPS]
    others = [roll for roll in rolls if roll.for_own_turn and not roll.is_check][: 2 * MOST_STEPS]
    for place, roll in enumerate([*checks, *others]):
        says = roll.said.first
        if says and (roll.is_check or says.targets) and not is_covered(says, result, rules):
            _take_comment(says, result, rules, *((place, len(checks)) if roll.is_check else (0, 1)))
        elif says and not rules.added_by_comments.isdisjoint({*says.choices, *says.amounts}):
            _take_choices(says, result, rules)
    bare = next((roll for roll in checks if roll.purpose == rules.default or not attacked), None)
    if not result and bare:
        result.append(Declared(rules.default, fault=NO_TARGET, source=bare.source))
    return tuple(result[: MOST_STEPS + 1])


def is_covered(comment: Declared, steps: Sequence[Declared], rules: Rules) -> bool:
    """The comment says nothing that the steps do not."""
    deeds = [
        step for step in steps if step.action in rules.for_the_gm or _same_deed(comment, step, rules, loosely=True)
    ]
    if not comment.targets:
        # A bare «атака» is a label. With nothing else declared, its words are all that there is.
        return bool(deeds) or (bool(steps) and rules.is_default(comment))
    reached = {name for step in deeds for name in (*step.targets, *step.fallbacks)}
    return set(comment.targets) <= reached or any(
        step.action in rules.for_the_gm and not step.targets for step in deeds
    )


def following(earlier: Said, later: Said, rules: Rules) -> Said:
    """Before the roll a later declaration replaces an earlier one, and keeps of it what it leaves unsaid."""
    old, new = earlier.first, later.first
    kept = replace(earlier, planned=later.planned or earlier.planned)
    if not earlier:
        return later
    if later.is_extra:
        aimed = [step for step in earlier.planned if step.target]
        return replace(earlier, planned=(*aimed, *later.steps, *later.planned))
    if new is None or (later.tentative and old):
        return kept
    if later.adds and rules.several_steps:
        return replace(later, steps=(*earlier.steps, *later.steps)[: MOST_STEPS + 1])
    if old is None or len(later.steps) > 1:
        return later
    if new.action is None and (steps := supplied(earlier.steps, later.steps, rules)) != earlier.steps:
        return replace(kept, steps=steps) if rules.several_steps else _only(later, replace(new, action=old.action))
    if rules.several_steps or new.action not in (None, old.action or rules.default):
        return later
    if not new.names_someone or (new.target and (new.target, new.fallbacks) == (old.target, old.fallbacks)):
        return _only(kept, replace(old, action=new.action or old.action))
    return _only(later, replace(new, action=new.action or old.action)) if old.action in rules.aimed else later


def supplied(steps: Steps, later: Sequence[Declared], rules: Rules) -> Steps:
    """The steps, with the targets that they lacked taken from a later text."""
    result = list(steps)
    for place, step in enumerate(steps):
        if step.lacks_target and (offers := [one for one in later if one.target and _same_deed(one, step, rules)]):
            peers = [index for index, other in enumerate(steps) if _same_deed(offers[0], other, rules)]
            known = {result[index].targets for index in peers}
            spare = next((offer for offer in offers if offer.targets not in known), offers[0])
            result[place] = _aimed(step, offers[peers.index(place)] if len(offers) == len(peers) else spare)
    return tuple(result)


def restates(later: Sequence[Declared], steps: Sequence[Declared], rules: Rules) -> bool:
    """It says some of the same again, perhaps in fewer words."""
    return all(any(_is_within(again, step, rules) for step in steps) for again in later)


def _only(said: Said, step: Declared) -> Said:
    return replace(said, steps=(step,))


def _same_deed(again: Declared, step: Declared, rules: Rules, *, loosely: bool = False) -> bool:
    """«Атакую» fits any attack, and a bare name any step that needs one. `loosely`: so does any word for an attack."""
    action = step.action or rules.default
    if again.action is None:
        return action in (rules.attacks if loosely else rules.aimed)
    general = (again.action == rules.default and rules.retold_loosely) or (loosely and again.action not in rules.exact)
    return again.action == action or (general and action in rules.attacks)


def _is_within(again: Declared, step: Declared, rules: Rules) -> bool:
    if again.gist or not _same_deed(again, step, rules):
        return again == step
    if again.target and step.fault and not rules.several_steps:  # it would mend the turn: the GM may allow that
        return False
    names = ("targets", "fallbacks", "only_if_fallen")
    return (
        (again.fault in (None, NO_TARGET, step.fault) or (again.lacks_target and step.lacks_target))
        and all(getattr(again, name) in (None, (), getattr(step, name)) for name in names)
        and again.choices - rules.wording <= step.choices
        and again.amounts.items() <= step.amounts.items()
        and again.things.items() <= step.things.items()
    )


def _agreed(message: Declared, comment: Declared) -> Declared:
    for step in (message, comment):
        if step.fault and not step.lacks_target and (step is message or step.action != OTHER or not message.action):
            return step
    differ = message.action and comment.action and message.action != comment.action
    naming = None if differ else _naming(message, comment)
    if naming is None:
        return _in_conflict(message, comment)
    action, fallbacks = message.action or comment.action, message.fallbacks or comment.fallbacks
    return replace(naming, action=action, fallbacks=fallbacks, quotes=message.quotes + comment.quotes)


def _naming(message: Declared, comment: Declared) -> Declared | None:
    """The one that names the target best, or None if they may mean different fighters."""
    if not (message.names_someone and comment.names_someone):
        return comment if comment.names_someone else message
    clear, other = (comment, message) if comment.target else (message, comment)
    if other.fault is None:
        return message if comment.target in (message.target, *message.fallbacks) else None
    if clear.target is None:
        return comment if other is comment and comment.candidates and not message.candidates else message
    # A description («жирную») adds nothing, but an unknown name may be another fighter's.
    # A long list of candidates is cut short, so any of a numbered group fits it.
    fitting = {name.rstrip("0123456789") for name in other.candidates}
    fits = other.fault.described or other.fault.wish or clear.target.rstrip("0123456789") in fitting
    return clear if fits else None


def _take_comment(says: Declared, steps: list[Declared], rules: Rules, place: int, rolls: int) -> None:
    """`says` is on the check at this `place` among so many `rolls`."""
    kin = {says.action} if says.action in rules.standalone else rules.attacks
    attacks = [index for index, step in enumerate(steps) if (step.action or rules.default) in kin]
    checked = [index for index in attacks if steps[index].action not in rules.unchecked]
    idle = [index for index, step in enumerate(steps) if step.action == rules.idle]
    for index in attacks if says.targets else ():
        step = steps[index]
        if step.lacks_target and _same_deed(says, step, rules, loosely=True) and _naming(step, says):
            steps[index] = _aimed(step, says)
            return
    if attacks and (place < len(checked) or rolls <= len(attacks)):
        index = (checked or attacks)[min(place, len(checked or attacks) - 1)]
        steps[index] = _in_conflict(steps[index], says)
    elif idle and not says.choices & rules.out_of_turn:
        steps[idle[0]] = _in_conflict(replace(says, source=steps[idle[0]].source), says)
    else:
        steps.append(says)


def _take_choices(says: Declared, steps: list[Declared], rules: Rules) -> None:
    """«Бью Глеба» in the message, and «трачу волю» on the roll."""
    for index, step in enumerate(steps):
        if _same_deed(says, step, rules) and says.targets in ((), step.targets):
            choices, amounts = step.choices | says.choices, {**says.amounts, **step.amounts}
            steps[index] = replace(step, choices=choices, amounts=amounts, quotes=step.quotes + says.quotes)
            return


def _aimed(step: Declared, offer: Declared) -> Declared:
    quotes = (*recast(step.quotes, "unclear", to="replaced"), *offer.quotes)
    return replace(step, targets=offer.targets, fallbacks=step.fallbacks or offer.fallbacks, fault=None, quotes=quotes)


def _in_conflict(step: Declared, comment: Declared) -> Declared:
    names = tuple(dict.fromkeys(name for each in (step, comment) for name in (*each.targets, *each.candidates)))
    words = " / ".join(dict.fromkeys((step.source.words, comment.source.words)))
    source = replace(step.source, words=words, text=f"{step.source.text} / {comment.source.text}")
    fault = Fault("conflicting_declaration", names)
    quotes = step.quotes + comment.quotes
    return replace(step, action=step.action or comment.action, fault=fault, source=source, quotes=quotes)
