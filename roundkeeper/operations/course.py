"""The course of a fight, for the GM's pictures."""

from roundkeeper.fights.fight import Fight
from roundkeeper.rounds.course import Passage, course_of
from roundkeeper.store.drafts import Draft


def published_course(fight: Fight) -> list[Passage]:
    return course_of(fight.approvals.published_states())


def drafted_passage(fight: Fight, draft: Draft) -> Passage:
    """The earlier rounds tell what a fighter's full health is, where the rules do not."""
    earlier = [played for played in fight.approvals.published_states() if played[0].round < draft.file.round]
    return course_of([*earlier, (draft.file, draft.outcome.fighters)])[-1]
