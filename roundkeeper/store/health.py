"""How reading the forums and reaching the GM are going."""

from datetime import datetime
from typing import Any

from sqlite_utils import Database

from roundkeeper import clock
from roundkeeper.store.rows import Row


class Health(Row):
    table = "health"
    key_columns = ("fight",)

    fight: str
    last_read: datetime | None = None
    last_tried: datetime | None = None
    failure: str | None = None  # the message, while polls fail
    failures: int = 0  # in a row
    failing_since: datetime | None = None  # outlives the failure, so that the recovery can be told

    @classmethod
    def of(cls, db: Database, fight: str) -> "Health":
        return cls.first(db, "fight = ?", [fight]) or cls(fight=fight)

    def succeed(self, db: Database) -> "Health":
        return self.save(db, last_tried=clock.now(), failure=None, failures=0)

    def fail(self, db: Database, message: str) -> "Health":
        since = self.failing_since if self.failures else clock.now()
        return self.save(db, last_tried=clock.now(), failure=message, failures=self.failures + 1, failing_since=since)


class Session(Row):
    table = "sessions"
    key_columns = ("forum",)
    json_columns = ("state",)

    forum: str
    state: dict[str, Any] = {}
    not_before: datetime | None = None  # the forum's Retry-After
    refused: str | None = None  # a salted hash of the credentials that it turned down

    @classmethod
    def of(cls, db: Database, forum: str) -> "Session":
        return cls.first(db, "forum = ?", [forum]) or cls(forum=forum)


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
