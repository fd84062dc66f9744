"""Posts the reminder that is due, after a fight's poll. The caller holds the fight's lock."""

from functools import partial

from roundkeeper import clock
from roundkeeper.failures import DESK, message_of
from roundkeeper.fights.announcements import announce, announcement
from roundkeeper.fights.drafting import redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.reminders import goes_by_day, made_in, night_of, timetable
from roundkeeper.rounds.reminders import Due
from roundkeeper.store.approvals import Approval
from roundkeeper.store.errors import StoreError
from roundkeeper.sync.connection import Connection
from roundkeeper.sync.poll import catch_up, publish_pending
from roundkeeper.sync.publishing import drop_if_untrue, is_manual, is_no_longer_true
from roundkeeper_resolver.records.problems import ProblemError


def remind(fight: Fight, connection: Connection) -> ProblemError | None:
    """A failure is kept for the desk and returned. It is not the poll's, which would then rest and delay the round."""
    failure = None
    try:
        if _has_work(fight, connection):
            _post(fight, connection)
        elif not fight.health().reminder_failure or _still_tells(fight):
            return None
    except StoreError:
        raise
    except ProblemError as problem:
        failure = problem
    message = message_of(fight.config.language, failure, DESK) if failure else None
    if message != fight.health().reminder_failure:
        fight.health().save(fight.db, reminder_failure=message)
    return failure


def _has_work(fight: Fight, connection: Connection) -> bool:
    if waiting := _waiting(fight):
        return not night_of(fight).covers(clock.now()) or any(is_no_longer_true(fight, one) for one in waiting)
    return _due(fight, connection) is not None


def _post(fight: Fight, connection: Connection) -> None:
    # Only a thorough read made just now can tell who has not posted.
    read_began = catch_up(fight, connection)
    try:
        for approval in _waiting(fight):
            drop_if_untrue(fight, connection, approval, read_began)
        if all(one.private for one in _waiting(fight)) and (due := _due(fight, connection)):
            announce(fight, "reminder", announcement(fight, "reminder", due.time), due.time)
        publish_pending(fight, connection, read_began, partial(_may_go, fight))
    finally:
        redraft(fight)


def _due(fight: Fight, connection: Connection) -> Due | None:
    if not fight.settings.reminders or is_manual(fight, connection):
        return None
    return next((due for due in timetable(fight, redraft(fight)).coming if due.goes <= clock.now()), None)


def _waiting(fight: Fight) -> list[Approval]:
    return [one for one in fight.approvals.pending() if goes_by_day(fight, one)]


def _still_tells(fight: Fight) -> bool:
    """The last failure tells why a reminder waits for the morning, or why the forum would not take the last one."""
    return bool(_waiting(fight)) or any(one.manual for one in made_in(fight, fight.ledger.open_round().number)[-1:])


def _may_go(fight: Fight, approval: Approval) -> bool:
    return goes_by_day(fight, approval) and not night_of(fight).covers(clock.now())
