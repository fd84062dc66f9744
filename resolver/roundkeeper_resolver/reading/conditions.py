"""Drafts as steps. One under a condition becomes a fallback, a step that waits, or a question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from roundkeeper_resolver.reading.drafts import Draft
from roundkeeper_resolver.reading.manner import manner_of
from roundkeeper_resolver.reading.marks import as_fallback, marks_of
from roundkeeper_resolver.reading.steps import OTHER, Fault, Speaker, Step
from roundkeeper_resolver.reading.targets import suits
from roundkeeper_resolver.reading.terms import is_everyday, is_on_the_way
from roundkeeper_resolver.reading.vocabulary import Vocabulary

# chosen: one that the vocabulary has, «если десятка». felled: «если убью». fallen: «если он уже лежит». else: «иначе».
# moot: it only asks that the deed be possible, which the rules check anyway. other: only the GM can judge it.
_Kind = Literal["chosen", "felled", "fallen", "moot", "else", "other"]


def steps_of(drafts: Sequence[Draft], speaker: Speaker, vocabulary: Vocabulary) -> Iterator[Step]:
    last: Step | None = None
    for draft in drafts:
        step = _step(draft, speaker)
        kind = _kind_of(draft, vocabulary)
        named = [token.mention.name for token in draft.condition.names if token.mention] if draft.condition else []
        fallen = next((name for name in named if name and suits([name], draft.action, speaker)), None)
        is_alike = last is not None and bool(last.targets and step.targets) and step.action in (None, last.action)
        is_further = not step.choices.isdisjoint(vocabulary.further)
        if kind == "moot" and last and is_alike and step.targets != last.targets and draft.condition:
            is_leading = draft.condition.span < draft.clause.span
            kind = "fallen" if draft.condition.has("already") else "other" if is_leading else kind
        is_instead = is_alike and not is_further and kind in ("fallen", "else")
        if last and is_instead and fallen in (None, *last.targets, *last.fallbacks):
            is_of_one = len(last.targets) > 1 and fallen in last.targets
            last = replace(last, fallbacks=last.fallbacks + step.targets, fallback_for=fallen if is_of_one else None)
            last = replace(last, marks=(*last.marks, *as_fallback(step.marks)))
            continue
        if kind == "chosen" and draft.condition:
            step = replace(
                step, conditional=True, choices=step.choices | manner_of(draft.condition, vocabulary).choices
            )
        elif kind in ("fallen", "felled") and last and (fallen or last.targets):
            step = replace(step, only_if_fallen=fallen or last.targets[0])
        elif (
            last and (draft.clause.opens_with("or") or draft.clause.has("else")) and not (kind == "else" and is_further)
        ):
            last = in_doubt(last, step)
            continue
        elif kind not in (None, "moot", "else"):
            step = replace(step, conditional=True)
        yield from filter(None, [last])
        last = step
    yield from filter(None, [last])


def _kind_of(draft: Draft, vocabulary: Vocabulary) -> _Kind | None:
    condition = draft.condition
    if condition is None or (draft.action and draft.action.reactive):
        return "else" if draft.clause.has("else") else None
    if manner_of(condition, vocabulary).choices & vocabulary.conditions and not condition.has("not"):
        return "chosen"
    states = [token for token in condition.tokens if token.is_a("fallen_state", "alive_state", "killing")]
    if states and states[0].is_a("alive_state") == states[0].denied:
        return "felled" if states[0].tagged("1per") else "fallen"
    verb = condition.verb
    if condition.has("none") or (verb and verb.is_a("violent") and verb.tags >= {"plur", "futr"}):
        return "fallen"
    if (
        condition.has("already")
        and condition.has("pronoun")
        and not condition.has("not", "going", "leaving", "feasible")
    ):
        return "fallen"  # «если он уже развалился»
    is_possible = condition.has("feasible") or (bool(states) and not states[0].tagged("1per"))
    is_after = condition.span > draft.clause.span
    is_an_event = condition.has("person", "outcome", "to_me") if not is_after else condition.has("person")
    is_an_event |= verb is not None and verb.is_a("going") and verb.tagged("3per")
    is_an_event |= not is_after and verb is not None and not verb.is_a("idle")
    return "other" if is_an_event and not (is_possible and len(condition.names) <= 1) else "moot"


def _step(draft: Draft, speaker: Speaker) -> Step:
    aim, manner = draft.aim, draft.manner
    span = (
        min(each.opening.start if draft.is_other else each.span[0] for each in draft.clauses),
        max(each.span[1] for each in draft.clauses),
    )
    if draft.is_other:
        is_harmless = draft.clause.has("harmless", "going")
        victims = () if is_harmless else tuple(name for name in aim.targets if suits([name], None, speaker))
        clause = draft.clause
        deeds = [token for token in clause.tokens if token.is_a("whole_turn", "item")]
        is_colour = not victims and all(is_on_the_way(token, [token], clause) for token in deeds)
        fault = Fault("unknown_action", victims)
        return Step(OTHER, tuple(aim.targets), fault, in_passing=is_colour, choices=manner.choices, span=span)
    return Step(
        draft.action.name if draft.action else None,
        tuple(aim.targets),
        aim.fault,
        in_passing=_is_in_passing(draft),
        choices=manner.choices,
        amounts=manner.sure_amounts,
        things={kind: tuple(dict.fromkeys(names)) for kind, names in manner.things.items()},
        span=aim.doubted or span,
        marks=marks_of(draft),
    )


def _is_in_passing(draft: Draft) -> bool:
    verb, gap = draft.clause.verb, draft.clause.tokens[0].gap
    if draft.action and draft.action.loose and draft.head and is_everyday(draft.head, draft.action, draft.clause):
        return True
    if verb:
        return verb.tagged("GRND") and (verb.is_a("harmless") or not draft.aim.targets)
    is_a_modifier = draft.clause.tokens[0].is_a("plus") and any(token.owns for token in draft.clause.names)
    return draft.is_a_label and (
        is_a_modifier or "(" in gap or draft.clause.has("muted") or ("+" in gap and not draft.aim)
    )


def in_doubt(step: Step, rival: Step | None = None) -> Step:
    both = (step, rival or step)
    names = (name for each in both for name in (*each.targets, *(each.fault.candidates if each.fault else ())))
    is_of_targets = rival is not None and rival.action in (None, step.action)
    fault = Fault("ambiguous_target" if is_of_targets else "conflicting_declaration", tuple(dict.fromkeys(names)))
    span = step.span[0], max(each.span[1] for each in both)
    return replace(step, targets=(), fault=fault, span=span, marks=step.marks + (rival.marks if rival else ()))
