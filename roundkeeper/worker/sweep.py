"""One pass over many fights. Each forum has its own thread, and one fight's failure stops no other."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cached_property
from threading import Event, Thread

from sqlite_utils import Database

from roundkeeper import clock
from roundkeeper.config.load import as_it_is_now
from roundkeeper.config.roster import load_roster
from roundkeeper.config.settings import Config
from roundkeeper.config.sites import site_of
from roundkeeper.failures import DESK, as_problem, message_of
from roundkeeper.fights.beginning import has_other_rules
from roundkeeper.fights.drafting import is_drafted, redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.reminders import goes_by_day
from roundkeeper.fights.standing import is_watched
from roundkeeper.operations.approval import approve_through, approves_itself
from roundkeeper.rounds.news import News
from roundkeeper.store.database import open_database
from roundkeeper.store.errors import StoreError, explained
from roundkeeper.store.health import Health
from roundkeeper.store.outages import POLLS
from roundkeeper.sync.connection import Connection, NoTurnError
from roundkeeper.sync.notices import round_notices
from roundkeeper.sync.notifying import Notifier
from roundkeeper.sync.poll import absorb, catch_up, glance, prepare, publish_pending
from roundkeeper.sync.reminding import remind
from roundkeeper.worker.alerts import alert
from roundkeeper_resolver.records.problems import ProblemError

Failures = dict[str, ProblemError]
PATIENT_FOR = timedelta(minutes=15)
LONGEST_BACKOFF = timedelta(hours=1)


def by_forum(config: Config, fights: Sequence[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for name in fights:
        grouped[config.fights[name].forum].append(name)
    return grouped


def sweep(config: Config, fights: Sequence[str], *, back_off: bool = True, stop: Event | None = None) -> Failures:
    """Polls, and notifies. Once `stop` is set, no further fight is begun. Raises if the database cannot be used."""
    notifier, stop = Notifier(config), stop or Event()
    failures: Failures = {}
    unrecorded: Failures = {}
    fatal: list[ProblemError] = []

    def sweep_forum(names: list[str]) -> None:
        try:
            broken = _misconfigured(config, names)
            if len(broken) == len(names) and not config.notify and not config.path(config.database).exists():
                # A config that has never worked leaves no database behind.
                unrecorded.update(broken)
                return
            with open_database(config.path(config.database)) as db:
                one_pass = _Pass(config, db, config.fights[names[0]].forum, stop, notifier)
                failures.update(one_pass.run(names, broken, back_off=back_off))
        except Exception as error:
            fatal.append(problem := as_problem(error))
            unrecorded.update(dict.fromkeys(names, problem))

    active = [name for name in fights if not config.fights[name].is_suspended]
    _each_in_its_thread(sweep_forum, list(by_forum(config, active).values()), stop)
    undelivered = None if stop.is_set() else alert(notifier, {POLLS: {name: unrecorded.get(name) for name in fights}})
    if fatal:
        raise fatal[0]
    failures |= unrecorded
    if undelivered:
        failures[next((name for name in fights if name not in failures), "")] = undelivered
    return failures


def _each_in_its_thread(work: Callable[[list[str]], None], groups: list[list[str]], stop: Event) -> None:
    if len(groups) == 1:
        work(groups[0])
        return
    # Not a pool, whose threads are waited for at exit however long a forum takes.
    threads = [Thread(target=work, args=(names,), daemon=True) for names in groups]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    except BaseException:
        stop.set()
        raise


def _misconfigured(config: Config, names: Sequence[str]) -> Failures:
    broken = {}
    for name in names:
        try:
            load_roster(config, name)
            site_of(config, config.fights[name].forum)
        except Exception as error:
            broken[name] = as_problem(error)
    return broken


def _is_resting(health: Health) -> bool:
    """The longer a fight has been failing, the longer it is left between tries."""
    if not health.failures or health.failing_since is None or health.last_tried is None:
        return False
    failing_for = health.last_tried - health.failing_since
    rest = min(failing_for / 2, LONGEST_BACKOFF) if failing_for > PATIENT_FOR else timedelta(0)
    return timedelta(0) <= clock.now() - health.last_tried < rest


class _Pass:
    def __init__(self, config: Config, db: Database, forum: str, stop: Event, notifier: Notifier) -> None:
        self._config, self._db, self._forum, self._stop = config, db, forum, stop
        self._notifier = notifier
        self._failures: Failures = {}
        # Fights in which a read found nothing new, with the sign-ins made by then. One check of the session serves all.
        self._quiet: dict[str, int] = {}

    @cached_property
    def _connection(self) -> Connection:
        return Connection(self._config, self._db, self._forum)

    def run(self, names: Sequence[str], broken: Failures, *, back_off: bool) -> Failures:
        health = {name: Health.of(self._db, name) for name in names}
        for name in sorted(names, key=lambda name: tried.timestamp() if (tried := health[name].last_tried) else 0):
            if name in broken and not has_other_rules(Fight(self._config, self._db, name)):
                # It asks nothing of the forum, so it earns no rest, and is polled as soon as it is mended.
                self._fail(Fight(self._config, self._db, name), broken[name], tried=False)
            elif back_off and _is_resting(health[name]):
                self._notifier.tell(Fight(self._config, self._db, name))
            else:
                self._attempt(name, self._glance)
        quiet, self._quiet = self._quiet, {}
        is_confirmed = bool(quiet) and not self._stop.is_set() and self._session_lives()
        for name, sign_ins in quiet.items():
            was_gm_view = is_confirmed and sign_ins == self._connection.sign_ins
            self._attempt(name, self._take_in if was_gm_view else self._poll)
        return self._failures

    def _glance(self, fight: Fight) -> None:
        prepare(fight)
        if not is_watched(fight):
            return
        connection = self._connection
        must_send = any(not (one.manual or goes_by_day(fight, one)) for one in fight.approvals.pending())
        if must_send or not connection.can_read(fight.settings):
            self._poll(fight)
        elif any(news := glance(fight, connection)):
            self._take_in(fight, news)
        else:
            self._quiet[fight.name] = connection.sign_ins

    def _poll(self, fight: Fight) -> None:
        read_began = catch_up(fight, self._connection)
        publish_pending(fight, self._connection, read_began, lambda one: not goes_by_day(fight, one))
        self._draft(fight)
        self._remind(fight)

    def _take_in(self, fight: Fight, news: Sequence[News] = ()) -> None:
        absorb(fight, news)
        self._draft(fight)
        self._remind(fight)

    def _remind(self, fight: Fight) -> None:
        if failure := remind(fight, self._connection):
            self._failures[fight.name] = failure

    def _draft(self, fight: Fight) -> None:
        if is_drafted(fight) and not fight.settings.auto_approve:
            return
        draft = redraft(fight)
        if approves_itself(fight, draft):
            try:
                approve_through(fight, self._connection, draft.id)
            except ProblemError as refusal:
                # A post that came just now is for the next poll to weigh.
                if refusal.code != "approve.changed":
                    raise
            redraft(fight)

    def _session_lives(self) -> bool:
        try:
            self._connection.call(self._connection.forum.confirm_session)
        except Exception:
            # Each fight's own poll will meet it again, and record it.
            return False
        return True

    def _attempt(self, name: str, step: Callable[[Fight], None]) -> None:
        if self._stop.is_set():
            return
        fight = Fight(self._config, self._db, name)
        try:
            with explained(self._config.path(self._config.database)):
                with fight.locked():
                    if fight.is_suspended():
                        return
                    # The GM may have changed its settings since the pass began.
                    config = as_it_is_now(self._config)
                    if config.forums.get(self._forum) != self._config.forums[self._forum]:
                        return
                    if config.fights.get(name, fight.settings) != fight.settings:
                        if config.fights[name].forum != self._forum:
                            return
                        fight = Fight(config, self._db, name)
                    step(fight)
                    if name in self._quiet:
                        return
                    notices = list(round_notices(fight)) if self._config.notify else []
                    fight.health().succeed(self._db)
                self._notifier.tell(fight, notices)
        except StoreError:
            raise
        except Exception as error:
            problem = as_problem(error)
            had_no_turn = problem.code == "store.busy" or (step == self._glance and isinstance(error, NoTurnError))
            self._fail(fight, problem, tried=not had_no_turn)

    def _fail(self, fight: Fight, problem: ProblemError, *, tried: bool) -> None:
        """It needs no lock of the fight's, which may be the very trouble."""
        if fight.is_suspended():
            return
        self._failures[fight.name] = problem
        with fight.transaction():
            messages = (message_of(self._config.language, problem, face) for face in ("", DESK))
            fight.health().fail(self._db, *messages, tried=tried)
        self._notifier.tell(fight)
