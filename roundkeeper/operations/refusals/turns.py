"""Rulings on a turn: they need the step that they name, and words that say one thing."""

from roundkeeper.operations.refusals.trial import Trial, refused
from roundkeeper_resolver.reading.steps import OTHER
from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.rounds import Declaration
from roundkeeper_resolver.records.rulings import Announce, Declare, Enter, Void
from roundkeeper_resolver.turns.turn import Said

_OnAStep = Declare | Void | Enter
_FAULTS_OF_WORDS = frozenset(
    {"unknown_action", "unknown_target", "ambiguous_target", "multiple_actions", "conflicting_declaration"}
    | {"self_target", "target_out", "not_an_ally", "target_not_fallen"}
)


def with_step(trial: Trial, ruling: Declare) -> Declare:
    """While an extra action, such as a rage's, is in question, a new target is that one's.

    A ready fix has a `basis`, and means the step that it says.
    """
    if ruling.step or ruling.basis or len(trial.fighters) != 1 or not trial.table.rules.has_extra:
        return ruling
    rules, name = trial.table.rules, trial.fighters[0].name
    said, asked = _said(trial, ruling, name), _extra_in_question(trial, name)
    if said.is_extra:
        return ruling.model_copy(update={"step": asked or max(len(_made(trial.before, trial, ruling, name)), 2)})
    step, first = said.first, next(iter(_made(trial.before, trial, ruling, name)), None)
    target = next((one.name for one in trial.named(ruling.target)), step and step.target)
    is_repeated = (ruling.action or (step and step.action) or rules.default) == rules.default
    is_another = first is not None and target not in (None, first.target)
    return ruling.model_copy(update={"step": asked}) if is_repeated and is_another and not said.planned else ruling


def check_declare(trial: Trial, ruling: Declare) -> None:
    if all(fighter.out for fighter in trial.fighters):
        raise refused("out", actor=ruling.actor)
    _require_not_withdrawn(trial)
    _require_step(trial, ruling, can_add=trial.table.rules.several_steps)
    target = next((one.name for one in trial.named(ruling.target)), None)
    if ruling.text and len(trial.fighters) > 1 and trial.table.rules.several_steps:
        _require_an_order(trial, ruling.actor, ruling.text)
    if target and ruling.action == trial.table.rules.idle:
        raise refused("pass_with_target", target=target)
    for name in (fighter.name for fighter in trial.fighters if not fighter.out):
        _require_agreement(trial, ruling, _said(trial, ruling, name), target)
        for found in (one for one in trial.after.findings if one.actor == name and one.code in _FAULTS_OF_WORDS):
            is_of_words = bool(found.evidence) and found.evidence in " ".join((ruling.text or "").split())
            if is_of_words or (target and found.params.get("target") == target and found not in trial.before.findings):
                candidates = found.params.get("candidates", []) if found.code == "ambiguous_target" else []
                raise refused("words", actor=name, fault=found.code, words=ruling.text or target, names=candidates)


def check_void(trial: Trial, ruling: Void) -> None:
    _require_step(trial, ruling, can_add=False)
    if all(fighter.out for fighter in trial.fighters) and trial.changes_nothing:
        raise refused("out", actor=ruling.actor)


def check_outcome(trial: Trial, ruling: Enter) -> None:
    is_tactical = bool(trial.ruleset.entered)
    _require_step(trial, ruling, can_add=is_tactical)
    if ruling.success is not None and ruling.check is not None:
        raise refused("check_and_verdict")
    if is_tactical and ruling.success is False and (ruling.damage is not None or ruling.fields):
        raise refused("failure_with_effects")
    if ruling.damage is not None and any(target.out for target in trial.named(ruling.target)):
        raise refused("target_out", target=ruling.target)
    if not is_tactical and ruling.target and ruling.success is None and not (ruling.fields or ruling.text):
        raise refused("target_alone", target=ruling.target)
    if ruling.success is not None or ruling.check is not None or ruling.damage is not None:
        _require_not_withdrawn(trial)
    if not trial.changes_nothing or _is_repeated(trial, ruling):
        return
    if all(fighter.out for fighter in trial.fighters):
        raise refused("out", actor=ruling.actor)
    made = [one for fighter in trial.fighters for one in _made(trial.after, trial, ruling, fighter.name)]
    meant = made[ruling.step - 1 : ruling.step] if ruling.step and len(trial.fighters) == 1 else made
    if meant and all(one.result == "void" or (one.accepted and one.result != "awaits_roll") for one in meant):
        raise refused("no_outcome", actor=ruling.actor, action=meant[-1].action, result=meant[-1].result)


def check_announce(trial: Trial, ruling: Announce) -> None:
    standing = [fighter.name for fighter in trial.fighters if not (fighter.out or trial.withdrawal(fighter))]
    if not standing:
        raise refused("out", actor=ruling.actor)
    if not any(map(trial.table.orders.takes_orders, standing)):
        raise refused("not_an_npc", actor=ruling.actor)
    if ruling.text.strip():  # no words take an announcement back
        _require_an_order(trial, ruling.actor, ruling.text)


def _require_an_order(trial: Trial, actor: str, text: str) -> None:
    if not any(trial.table.orders.read(text, fighter.name) for fighter in trial.fighters):
        raise refused("no_order", actor=actor, words=text)


def _require_not_withdrawn(trial: Trial) -> None:
    """Where turns go by posts, the deeds of one who withdrew stand, and can be ruled on."""
    gone = [one for one in map(trial.withdrawal, trial.fighters) if one and one.when == "start"]
    if gone and len(gone) == len(trial.fighters) and not trial.ruleset.by_posts:
        raise refused("withdrew", actor=gone[0].actor, how=gone[0].how, ruling=gone[0].id)


def _said(trial: Trial, ruling: Declare, name: str) -> Said:
    table, text = trial.table, ruling.text or ""
    return table.orders.read(text, name) if table.rules.several_steps else table.texts.said(text, name)


def _made(outcome: Outcome, trial: Trial, ruling: _OnAStep, name: str) -> list[Declaration]:
    """The steps of the turn that the ruling is on."""
    own = [one for one in outcome.declarations if one.actor == name]
    post = ruling.post or (own[-1].post if own else None)
    return [one for one in own if not trial.ruleset.by_posts or one.post == post]


def _extra_in_question(trial: Trial, name: str) -> int | None:
    """The one that a finding asks about, or else the one that the GM declared last."""
    findings = [one for one in trial.before.findings if one.actor == name]
    if any(one.code == "friendly_fire" and not one.params.get("bonus") for one in findings):
        return None
    asking = (one for one in findings if one.code.endswith("_pending") or one.severity == "error")
    asked = [fix.step for one in asking for fix in one.fixes if isinstance(fix, Void)]
    declared = [one.step for one in trial.stage.scene.rulings_on(name) if isinstance(one, Declare)]
    step = next(iter([*asked, *declared[-1:]]), None)
    return step if step and step > 1 else None


def _require_step(trial: Trial, ruling: _OnAStep, *, can_add: bool) -> None:
    """The first may be ruled on ahead of the post. `can_add`: the one after the last is then a further step."""
    if ruling.step and ruling.step > 1:
        steps = max(_steps(trial, ruling, fighter.name) for fighter in trial.fighters)
        if ruling.step > steps + can_add:
            raise refused("no_step", actor=ruling.actor, step=ruling.step, steps=steps)


def _steps(trial: Trial, ruling: _OnAStep, name: str) -> int:
    """With an extra one that a roll has earned, or still may."""
    rules, turn, made = trial.table.rules, trial.table.ruled(name), _made(trial.before, trial, ruling, name)
    fixes = (fix for finding in trial.before.findings for fix in finding.fixes if isinstance(fix, _OnAStep))
    asked = [fix.step or 0 for fix in fixes if fix.actor == name and (not rules.by_posts or fix.post == ruling.post)]
    steps = len(made)
    if rules.has_extra and made and made[-1].action == rules.default and made[-1].result != "void":
        roll = turn.part(steps).roll
        steps += rules.earns_extra(roll) if roll else not made[-1].accepted
    read = (one for one in trial.before.steps if one.actor == name and one.turn in (None, ruling.post))
    return max(steps, *asked, *(one.number for one in read), 0 if rules.by_posts else len(turn.part().steps))


def _require_agreement(trial: Trial, ruling: Declare, said: Said, target: str | None) -> None:
    if not (said.steps and ruling.text):
        return
    named = [name for step in said.steps for name in (*step.targets, *step.candidates)]
    actions = [step.action for step in said.steps if step.action not in (None, OTHER)]
    # Where a turn has several steps, words stand alone, and a choice beside them must repeat them.
    words_decide = trial.table.rules.several_steps
    if target and target not in named and (named or words_decide):
        raise refused("other_target", words=ruling.text, target=target, names=list(dict.fromkeys(named)))
    if ruling.action and ruling.action not in (
        actions or [trial.table.rules.default if words_decide else ruling.action]
    ):
        raise refused("other_action", words=ruling.text, action=ruling.action)


def _is_repeated(trial: Trial, ruling: Enter) -> bool:
    """What it says holds already."""
    said = {"success", "check", "damage", "text"}
    earlier = (one for fighter in trial.fighters for one in trial.stage.scene.rulings_on(fighter.name))
    is_voided = any(one.result == "void" for one in _made(trial.after, trial, ruling, trial.fighters[0].name))
    return not is_voided and any(
        isinstance(one, Enter) and one.model_dump(include=said) == ruling.model_dump(include=said) for one in earlier
    )
