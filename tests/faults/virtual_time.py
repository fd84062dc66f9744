"""Virtual time that forked processes share: the forum's true time, and the two clocks of the GM's machine."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from multiprocessing.sharedctypes import RawValue
from types import SimpleNamespace
from unittest.mock import patch

START = datetime(2026, 3, 2, 9, 0, 7, tzinfo=UTC)  # the phpBB stand-in knows only March


class VirtualTime:
    def __init__(self):
        self._elapsed = RawValue("d")
        self._wall_error = 0.0
        self._booted = -86400.0

    @property
    def elapsed(self):
        return self._elapsed.value

    def __call__(self):
        """The true time."""
        return START + timedelta(seconds=self.elapsed)

    def advance(self, seconds):
        self._elapsed.value += seconds

    def set_wall_clock(self, error):
        self._wall_error = error

    def reboot(self):
        self._booted = self.elapsed

    @contextmanager
    def in_force(self):
        with (
            patch("roundkeeper.clock.now", self.wall),
            patch("roundkeeper_scraper.engines.profiled.zones.datetime", _datetime_by(self.wall)),
            patch("tests.standins.threads.datetime", _datetime_by(self)),
            patch("http.server.BaseHTTPRequestHandler.date_time_string", lambda _: format_datetime(self(), True)),
            patch("roundkeeper.clock.uptime", lambda: self.elapsed - self._booted),
            patch("roundkeeper_scraper.transport.time", SimpleNamespace(monotonic=lambda: self.elapsed)),
        ):
            yield self

    def wall(self):
        return self() + timedelta(seconds=self._wall_error)


def _datetime_by(clock):
    class Virtual(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock().astimezone(tz)

    return Virtual
