"""Polls on the config's schedule, and follows the config as the GM edits it."""

import logging
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event, Lock, Thread
from time import monotonic

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from roundkeeper import clock
from roundkeeper.config.load import load_config
from roundkeeper.config.settings import Config
from roundkeeper.config.times import next_run
from roundkeeper.failures import as_problem, message_of
from roundkeeper.sync.notifying import Notifier
from roundkeeper.worker.alerts import CONFIG, RUN, alert, config_or_alert
from roundkeeper.worker.sweep import by_forum, sweep
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_templates.phrases import phrase

log = logging.getLogger("roundkeeper")
STOP_SECONDS = 2
LONGEST_PASS_SECONDS = 3600
_NEVER = timedelta(days=36500)


class CronSchedule(BaseTrigger):  # type: ignore[misc]  # APScheduler has no types
    """APScheduler's own cron trigger differs from cron in weekdays and around daylight saving."""

    def __init__(self, config: Config) -> None:
        self.schedule, self.zone = config.schedule, config.zone

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        # Counted from now, so that all the runs missed in a sleep come to one.
        fire_time = next_run(self.schedule, now.astimezone(self.zone))
        # With no next time the scheduler would drop the job, and no edit of the schedule could bring it back.
        return fire_time.astimezone(UTC) if fire_time else now + _NEVER


class Worker:
    def __init__(self, file: Path) -> None:
        """With no config yet, it waits for one."""
        self._file = file
        self._stamp = self._file_stamp()
        self._config = config_or_alert(file) if file.exists() else Config(file=file)
        self._config_problem: ProblemError | None = None
        self._stop = Event()
        self._began: dict[str, float] = {}
        self._passes: dict[str, Thread] = {}
        self._lock = Lock()
        self._scheduler = BackgroundScheduler(timezone=UTC)

    def config(self) -> Config:
        """The file as it is now; while that is broken, as it last was."""
        with self._lock:
            if (stamp := self._file_stamp()) != self._stamp:
                self._stamp = stamp
                try:
                    self._config, self._config_problem = load_config(self._file), None
                except Exception as error:
                    language = self._config.language
                    problem = self._config_problem = as_problem(error)
                    log.error(phrase(language, "run.config_kept", reason=message_of(language, problem)))
            return self._config

    def start(self) -> None:
        self._scheduler.add_job(
            self.poll, CronSchedule(self._config), id="poll", next_run_time=clock.now(), misfire_grace_time=None
        )
        self._scheduler.start()

    def keep_time(self) -> None:
        """Call it every few seconds: the scheduler's own wait notices neither a sleep nor a clock that was set."""
        job, trigger = self._scheduler.get_job("poll"), CronSchedule(self.config())
        due = trigger.get_next_fire_time(None, clock.now())
        if vars(job.trigger) != vars(trigger) or job.next_run_time > due:
            job.modify(trigger=trigger, next_run_time=min(due, job.next_run_time))
        self._scheduler.wakeup()

    def poll(self) -> None:
        """Starts a pass for each forum that is not still in its last one, so that a slow forum holds up no other."""
        config = self.config()
        for forum, names in by_forum(config, list(config.fights)).items():
            if forum not in self._passes or not self._passes[forum].is_alive():
                self._passes[forum] = Thread(target=self._sweep, args=(config, names), daemon=True)
                self._passes[forum].start()
                self._began[forum] = clock.uptime()
        ages = [clock.uptime() - self._began[forum] for forum, thread in self._passes.items() if thread.is_alive()]
        stuck = ProblemError("run.stuck") if max(ages, default=0) > LONGEST_PASS_SECONDS else None
        Thread(target=self._alert, args=(config, self._config_problem, stuck), daemon=True).start()

    def stop(self) -> None:
        """A pass that is still waiting for a forum is left behind, which is as safe as a crash."""
        self._stop.set()
        self._scheduler.shutdown(wait=False)
        give_up = monotonic() + STOP_SECONDS
        for thread in list(self._passes.values()):
            if thread.is_alive():
                thread.join(max(give_up - monotonic(), 0))

    def _sweep(self, config: Config, names: list[str]) -> None:
        try:
            for name, problem in sweep(config, names, stop=self._stop).items():
                log.error(": ".join(filter(None, (name, message_of(config.language, problem)))))
        except Exception as error:
            log.error(message_of(config.language, as_problem(error)))

    def _alert(self, config: Config, broken: ProblemError | None, stuck: ProblemError | None) -> None:
        try:
            undelivered = alert(Notifier(config), {CONFIG: {"": broken}, RUN: {"": stuck}})
        except Exception as error:
            undelivered = as_problem(error)
        for problem in filter(None, (stuck, undelivered)):
            log.error(message_of(config.language, problem))

    def _file_stamp(self) -> tuple[int, ...] | None:
        try:
            status = self._file.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino
