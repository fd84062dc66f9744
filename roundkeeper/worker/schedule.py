"""Polls on the config's schedule, and follows the config as the GM edits it."""

import logging
from datetime import UTC, datetime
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
from roundkeeper.worker.sweep import by_forum, sweep_forum
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_templates.phrases import phrase

log = logging.getLogger("roundkeeper")
STOP_SECONDS = 2


class CronSchedule(BaseTrigger):  # type: ignore[misc]  # APScheduler has no types
    """APScheduler's own cron trigger differs from cron in weekdays and around daylight saving."""

    def __init__(self, config: Config) -> None:
        self.schedule, self.zone = config.schedule, config.zone

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime | None:
        # Counted from now, so that all the runs missed in a sleep come to one.
        fire_time = next_run(self.schedule, now.astimezone(self.zone))
        return fire_time.astimezone(UTC) if fire_time else None


class Worker:
    def __init__(self, file: Path) -> None:
        """With no config yet, it waits for one."""
        self._file = file
        self._config = load_config(file) if file.exists() else Config(file=file)
        self._stamp = self._file_stamp()
        self._stop = Event()
        self._passes: dict[str, Thread] = {}
        self._lock = Lock()
        self._scheduler = BackgroundScheduler(timezone=UTC)

    def config(self) -> Config:
        """The file as it is now; while that is broken, as it last was."""
        with self._lock:
            if (stamp := self._file_stamp()) != self._stamp:
                self._stamp = stamp
                try:
                    self._config = load_config(self._file)
                except ProblemError as problem:
                    language = self._config.language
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
        if vars(job.trigger) != vars(trigger) or (due and job.next_run_time > due):
            job.modify(trigger=trigger, next_run_time=min(due, job.next_run_time) if due else job.next_run_time)
        self._scheduler.wakeup()

    def poll(self) -> None:
        """Starts a pass for each forum that is not still in its last one, so that a slow forum holds up no other."""
        config = self.config()
        for forum, names in by_forum(config, list(config.fights)).items():
            if forum not in self._passes or not self._passes[forum].is_alive():
                self._passes[forum] = Thread(target=self._sweep, args=(config, names), daemon=True)
                self._passes[forum].start()

    def stop(self) -> None:
        """A pass that is still waiting for a forum is left behind, which is as safe as a crash."""
        self._stop.set()
        self._scheduler.shutdown()
        give_up = monotonic() + STOP_SECONDS
        for thread in self._passes.values():
            thread.join(max(give_up - monotonic(), 0))

    def _sweep(self, config: Config, names: list[str]) -> None:
        try:
            for name, problem in sweep_forum(config, names, self._stop).items():
                log.error("%s: %s", name, message_of(config.language, problem))
        except Exception as error:
            log.error(message_of(config.language, as_problem(error)))

    def _file_stamp(self) -> tuple[int, int] | None:
        try:
            status = self._file.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size
