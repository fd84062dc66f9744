"""The course of a fight, for the GM's pictures."""

from roundkeeper.fights.fight import Fight
from roundkeeper.rounds.course import Passage, course_of, needs_the_past
from roundkeeper.store.drafts import Draft


def published_course(fight: Fight) -> list[Passage]:
    return course_of(fight.approvals.published_states())


def drafted_passage(fight: Fight, draft: Draft) -> Passage:
    drafted = draft.file, draft.outcome.fighters
    published = fight.approvals.published_states() if needs_the_past(*drafted) else []
    return course_of([*(played for played in published if played[0].round < draft.file.round), drafted])[-1]
