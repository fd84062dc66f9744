"""How reading the forums and reaching the GM are going."""

from datetime import datetime, timedelta
from typing import Any

from sqlite_utils import Database

from roundkeeper import clock
from roundkeeper.store.rows import Row

LONGEST_WAIT = timedelta(days=1)


class Health(Row):
    table = "health"
    key_columns = ("fight",)

    fight: str
    last_read: datetime | None = None
    forum_time: float | None = None  # of that read, by the clock that dates the posts, where a forum may merge them
    last_tried: datetime | None = None
    failure: str | None = None  # the message, while polls fail
    desk_failure: str | None = None  # the same in the desk's words, which format 1 did not keep
    failures: int = 0  # in a row
    failing_since: datetime | None = None  # outlives the failure, so that the recovery can be told
    reminder_failure: str | None = None  # the message, while a reminder that is due cannot go

    @classmethod
    def of(cls, db: Database, fight: str) -> "Health":
        return cls.first(db, "fight = ?", [fight]) or cls(fight=fight)

    @property
    def failure_at_desk(self) -> str | None:
        return self.failure and (self.desk_failure or self.failure)

    def succeed(self, db: Database) -> "Health":
        return self.save(db, last_tried=clock.now(), failure=None, desk_failure=None, failures=0)

    def fail(self, db: Database, message: str, at_desk: str, *, tried: bool = True) -> "Health":
        """A fight whose turn never came keeps its place in the queue."""
        since = self.failing_since if self.failures else clock.now()
        last_tried = clock.now() if tried else self.last_tried
        return self.save(
            db,
            last_tried=last_tried,
            failure=message,
            desk_failure=at_desk,
            failures=self.failures + 1,
            failing_since=since,
        )


class Session(Row):
    table = "sessions"
    key_columns = ("forum",)
    json_columns = ("state",)

    forum: str
    state: dict[str, Any] = {}
    refused: str | None = None  # a salted hash of the credentials that it turned down
    second_try: datetime | None = None  # when they may be tried for the last time

    @classmethod
    def of(cls, db: Database, forum: str) -> "Session":
        return cls.first(db, "forum = ?", [forum]) or cls(forum=forum)


class Wait(Row):
    """A forum's Retry-After. Either clock ends it: one stands still in a sleep, and the other can be set back."""

    table = "waits"
    key_columns = ("forum",)

    forum: str
    until: datetime
    until_uptime: float

    @classmethod
    def begin(cls, db: Database, forum: str, seconds: float) -> None:
        seconds = min(seconds, LONGEST_WAIT.total_seconds())
        cls(forum=forum, until=clock.now() + timedelta(seconds=seconds), until_uptime=clock.uptime() + seconds).save(db)

    @classmethod
    def left(cls, db: Database, forum: str) -> timedelta | None:
        """One that is over is forgotten, so that no restart or change of the clock brings it back."""
        if (wait := cls.first(db, "forum = ?", [forum])) is None:
            return None
        left = min(wait.until - clock.now(), timedelta(seconds=wait.until_uptime - clock.uptime()))
        if timedelta(0) < left <= LONGEST_WAIT:
            return left
        db.execute("DELETE FROM waits WHERE forum = ? AND until_uptime = ?", [forum, wait.until_uptime])
        return None


class Delivery(Row):
    table = "deliveries"
    key_columns = ("fight", "event", "destination")

    fight: str
    event: str
    destination: str  # a hash: the URL holds a token
    delivered: datetime

    @classmethod
    def exists(cls, db: Database, fight: str, event: str, destination: str) -> bool:
        return cls.first(db, "fight = ? AND event = ? AND destination = ?", [fight, event, destination]) is not None
