"""Each version of each post that was seen."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count, groupby
from operator import itemgetter
from typing import Any

from sqlite_utils import Database

from roundkeeper import clock
from roundkeeper.store.errors import decoding
from roundkeeper_resolver.records.posts import Post, Version

_NOT_HEADER = {*Version.model_fields, "versions", "id"}


@dataclass(frozen=True)
class StoredPost:
    serial: int  # with `at`, its place in its thread
    thread: str
    forum_id: str  # `post.id` differs only where two threads use the same id
    at: float
    round: int
    taken: bool  # the GM moved it into its round
    unseen: bool
    post: Post

    @property
    def moment(self) -> datetime:
        return datetime.fromtimestamp(self.at, UTC)


class PostLog:
    def __init__(self, db: Database, fight: str) -> None:
        self._db = db
        self._fight = fight

    def of_round(self, number: int) -> list[StoredPost]:
        return self._select("round = ?", [number])

    def since_round(self, number: int) -> list[StoredPost]:
        return self._select("round >= ?", [number])

    def of_thread(self, thread: str, since: float) -> list[StoredPost]:
        return self._select("thread = ? AND at >= ?", [thread, since])

    def by_serial(self, serial: int) -> StoredPost:
        return self._select("serial = ?", [serial])[0]

    def add(self, thread: str, post: Post, at: float, number: int) -> None:
        """A post that is already stored, outside the part of the thread that was compared, is left as it is."""
        added = self._db.execute(
            "INSERT OR IGNORE INTO posts (fight, id, thread, forum_id, at, round, header) VALUES (?, ?, ?, ?, ?, ?, ?)",
            [self._fight, self._free_id(post.id), thread, post.id, at, number, _header(post)],
        )
        if added.rowcount and added.lastrowid:
            self._add_version(added.lastrowid, 1, post)

    def update(self, stored: StoredPost, post: Post) -> None:
        self._db.execute("UPDATE posts SET header = ? WHERE serial = ?", [_header(post), stored.serial])
        if post.version() != stored.post.version():
            self._add_version(stored.serial, len(stored.post.versions) + 2, post)
            self._db.execute("UPDATE posts SET unseen = 1 WHERE serial = ?", [stored.serial])

    def move(self, stored: StoredPost, number: int, *, taken: bool = False) -> None:
        self._db.execute("UPDATE posts SET round = ?, taken = ? WHERE serial = ?", [number, taken, stored.serial])

    def mark_seen(self, ids: Sequence[str]) -> None:
        self._db.execute(
            "UPDATE posts SET unseen = 0 WHERE fight = ? AND id IN (SELECT value FROM json_each(?))",
            [self._fight, json.dumps(list(ids))],
        )

    def _free_id(self, forum_id: str) -> str:
        ids = (forum_id if attempt == 1 else f"{forum_id}~{attempt}" for attempt in count(1))
        query = "SELECT 1 FROM posts WHERE fight = ? AND id = ?"
        return next(post_id for post_id in ids if not self._db.execute(query, [self._fight, post_id]).fetchone())

    def _add_version(self, serial: int, number: int, post: Post) -> None:
        row = [serial, number, clock.now().isoformat(), post.version().model_dump_json()]
        self._db.execute("INSERT INTO versions VALUES (?, ?, ?, ?)", row)

    def _select(self, condition: str, values: Sequence[Any]) -> list[StoredPost]:
        rows = self._db.query(
            "SELECT posts.*, content FROM posts JOIN versions ON post = serial"
            f" WHERE fight = ? AND {condition} ORDER BY at, serial, number",
            [self._fight, *values],
        )
        with decoding():
            return [_stored(list(versions)) for _, versions in groupby(rows, itemgetter("serial"))]


def _header(post: Post) -> str:
    return post.model_dump_json(exclude=_NOT_HEADER)


def _stored(rows: list[dict[str, Any]]) -> StoredPost:
    row = rows[0]
    *earlier, latest = (json.loads(version["content"]) for version in rows)
    post = Post(id=row["id"], versions=earlier, **json.loads(row["header"]), **latest)
    place = (row["serial"], row["thread"], row["forum_id"], row["at"], row["round"])
    return StoredPost(*place, taken=bool(row["taken"]), unseen=bool(row["unseen"]), post=post)
