"""Moves the open round's deadline."""

import re
from datetime import UTC, datetime

from roundkeeper import clock
from roundkeeper.config.times import LONGEST_DURATION, parse_duration
from roundkeeper.config.worded_times import read_deadline
from roundkeeper.fights.drafting import redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.log import recorded
from roundkeeper.fights.standing import standing
from roundkeeper.operations.decisions import require_unapproved
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.problems import BadInputError, ProblemError


def set_deadline(fight: Fight, when: str) -> Draft:
    """`when` is a moment, a day, a duration from now, or `+` and a duration to add."""
    with fight.locked(), recorded(fight, "deadline"):
        require_unapproved(fight)
        now = standing(fight)
        if now.state == "published" or now.correction:
            raise ProblemError("round.takes_no_deadline", round=now.round, correction=now.correction)
        fight.ledger.open_round().save(fight.db, deadline=_meant(fight, when.strip(), now.deadline))
        return redraft(fight)


def _meant(fight: Fight, when: str, present: datetime | None) -> datetime:
    now = clock.now()
    if (duration := parse_duration(re.sub(r"(?i)^(?:\+|через |in )", "", when))) is not None:
        # Time that is added to a deadline long past would be gone already.
        deadline = (max(now, present.astimezone(UTC)) if present and when.startswith("+") else now) + duration
    elif moment := read_deadline(when, fight.config.zone):
        deadline = moment
    else:
        raise BadInputError("round.deadline", value=when[:60])
    if deadline < now.replace(second=0, microsecond=0):
        raise BadInputError("round.deadline_past", value=when[:60], now=fight.config.shown(now))
    if deadline - now > LONGEST_DURATION:
        raise BadInputError("round.deadline_far", value=when[:60])
    return deadline
