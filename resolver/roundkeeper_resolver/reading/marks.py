"""Which words of a text a step rests on."""

from collections.abc import Iterable, Iterator, Sequence

from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.drafts import Draft
from roundkeeper_resolver.reading.steps import Speaker, Step
from roundkeeper_resolver.reading.tokens import Token
from roundkeeper_resolver.records.readings import Mark, Role

_MOST_POINTED_AT = 2  # «бью обоих»


def marks_of(draft: Draft) -> tuple[Mark, ...]:
    aim = draft.aim
    known = {*aim.targets, *(aim.fault.beside if aim.fault else ())}
    marks = [*marked("action", draft.words), *marked("manner", draft.manner.words)]
    for token in aim.words:
        is_known = not known.isdisjoint(token.mention.fits) if token.mention else bool(aim.targets)
        if aim.fault or is_known or (token is aim.pointer and draft.needs_target):
            marks += marked("target" if is_known else "unclear", [token])
    if draft.condition:
        marks.append(Mark("condition", *draft.condition.span))
    return tuple(marks)


def marked(role: Role, tokens: Iterable[Token]) -> Iterator[Mark]:
    return (Mark(role, token.start, token.end) for token in tokens)


def as_fallback(marks: Iterable[Mark]) -> Iterator[Mark]:
    return (mark._replace(role="condition" if mark.role != "target" else "fallback") for mark in marks)


def with_names(step: Step, clauses: Sequence[Clause], speaker: Speaker) -> tuple[Mark, ...]:
    """Its marks, and the name that «его» or a neighbouring deed stands for."""
    marks = list(step.marks)
    if not marks and (step.action or step.fault):
        marks.append(Mark("unclear" if step.fault else "action", *step.span))
    starts = {mark.start for mark in marks if mark.role == "target"}
    for name in step.targets if len(step.targets) <= _MOST_POINTED_AT else ():
        named = [token for clause in clauses for token in clause.names if token.mention and name in token.mention.fits]
        if named and name != speaker.fighter.name and all(token.start not in starts for token in named):
            marks += marked("target", [token for token in named if token.start < step.span[1]][-1:] or named[:1])
    return tuple(marks)
