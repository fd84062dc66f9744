"""Each version of each post that was seen."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count, groupby
from math import inf
from operator import itemgetter
from typing import Any

from sqlite_utils import Database

from roundkeeper import clock
from roundkeeper.store.errors import decoding
from roundkeeper.store.rows import Row
from roundkeeper_resolver.records.posts import Post, Version

_NOT_HEADER = {*Version.model_fields, "versions", "id"}


@dataclass(frozen=True)
class StoredPost:
    serial: int  # with `at`, its place in its thread
    thread: str
    forum_id: str  # `post.id` differs only where two threads use the same id
    at: float
    round: int
    changed_in: int | None  # the round that was open when it appeared or last changed; None for history
    taken: bool  # the GM moved it into its round
    unseen: bool
    post: Post

    @property
    def time(self) -> datetime:
        return self.post.posted or datetime.fromtimestamp(self.at, UTC)


class Span(Row):
    """The times between which an imported file held every post of a thread."""

    table = "spans"
    key_columns = ("fight", "thread", "since")

    fight: str
    thread: str
    since: float
    until: float


class PostLog:
    def __init__(self, db: Database, fight: str) -> None:
        self._db = db
        self._fight = fight

    def of_round(self, number: int) -> list[StoredPost]:
        return self._select("round = ?", [number])

    def since_round(self, number: int) -> list[StoredPost]:
        return self._select("round >= ?", [number])

    def touched_in(self, number: int) -> list[StoredPost]:
        """Those from that round on, and older ones that have appeared or changed since it opened."""
        return self._select("(round >= ? OR changed_in >= ?)", [number, number])

    def of_thread(self, thread: str, since: float, forum_ids: Sequence[str] = ()) -> list[StoredPost]:
        """Those from `since` on, the thread's last, and any with one of these ids, or a part of one that has."""
        last = "SELECT max(at) FROM posts WHERE fight = ?1 AND thread = ?2"
        hosts = "SELECT value FROM json_each(?4)"
        host = "substr(forum_id, 1, instr(replace(forum_id, '+', '_') || '_', '_') - 1)"
        condition = f"thread = ?2 AND (at >= min(?3, ({last})) OR {host} IN ({hosts}))"
        return self._select(condition, [thread, since, json.dumps(list(forum_ids))])

    def by_serial(self, serial: int) -> StoredPost:
        return self._select("serial = ?", [serial])[0]

    def last_serial(self) -> int:
        """Of this fight's, since the serials of a fight that is removed may be given again."""
        return int(self._db.execute("SELECT max(serial) FROM posts WHERE fight = ?", [self._fight]).fetchone()[0] or 0)

    def last_version(self) -> int:
        """Of this fight's, for the same reason."""
        query = "SELECT max(versions.rowid) FROM versions JOIN posts ON post = serial WHERE fight = ?"
        return int(self._db.execute(query, [self._fight]).fetchone()[0] or 0)

    def written_since(self, last_version: int) -> set[str]:
        """The ids of the posts that have appeared or been edited."""
        query = "SELECT id FROM versions JOIN posts ON post = serial WHERE versions.rowid > ? AND fight = ?"
        return {post_id for (post_id,) in self._db.execute(query, [last_version, self._fight])}

    def latest_time(self) -> float:
        latest = self._db.execute("SELECT max(at) FROM posts WHERE fight = ?", [self._fight]).fetchone()[0]
        return -inf if latest is None else float(latest)

    def threads(self) -> list[str]:
        rows = self._db.execute("SELECT DISTINCT thread FROM posts WHERE fight = ?", [self._fight])
        return [thread for (thread,) in rows]

    def count_by_thread(self) -> dict[str, int]:
        query = "SELECT thread, count(*) FROM posts WHERE fight = ? GROUP BY thread"
        return dict(self._db.execute(query, [self._fight]).fetchall())

    def rename_thread(self, old: str, new: str) -> None:
        values = {"fight": self._fight, "old": old, "new": new}
        for table in ("posts", "boundaries", "spans"):
            self._db.execute(
                f"UPDATE OR IGNORE {table} SET thread = :new WHERE fight = :fight AND thread = :old", values
            )
        approvals = "SELECT id FROM approvals WHERE fight = :fight"
        self._db.execute(
            f"UPDATE OR IGNORE copies SET room = :new WHERE room = :old AND approval IN ({approvals})", values
        )

    def spans(self, thread: str) -> list[Span]:
        return Span.select(self._db, "fight = ? AND thread = ?", [self._fight, thread])

    def add(self, thread: str, post: Post, at: float, number: int, changed_in: int | None) -> None:
        row = [self._fight, self._free_id(post.id), thread, post.id, at, number, changed_in, _header(post)]
        added = self._db.execute(
            "INSERT OR IGNORE INTO posts (fight, id, thread, forum_id, at, round, changed_in, header)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            row,
        )
        if added.rowcount and added.lastrowid:
            self._add_version(added.lastrowid, 1, post)

    def update(self, stored: StoredPost, post: Post, open_round: int) -> None:
        is_rewritten = post.version() != stored.post.version()
        changed_in = open_round if is_rewritten or post.deleted != stored.post.deleted else stored.changed_in
        self._db.execute(
            "UPDATE posts SET header = ?, changed_in = ?, unseen = unseen OR ? WHERE serial = ?",
            [_header(post), changed_in, is_rewritten, stored.serial],
        )
        if is_rewritten:
            self._add_version(stored.serial, len(stored.post.versions) + 2, post)

    def move(self, stored: StoredPost, number: int, *, taken: bool = False) -> None:
        self._db.execute("UPDATE posts SET round = ?, taken = ? WHERE serial = ?", [number, taken, stored.serial])

    def gather_into(self, number: int) -> None:
        """There is no later round any more, so that one has all that came or changed since it opened."""
        self._db.execute(
            "UPDATE posts SET round = min(round, ?2), changed_in = min(changed_in, ?2)"
            " WHERE fight = ?1 AND (round > ?2 OR changed_in > ?2)",
            [self._fight, number],
        )

    def make_history(self, number: int, but: Sequence[StoredPost]) -> None:
        """That round's posts are no news, whenever they were first seen."""
        self._db.execute(
            "UPDATE posts SET changed_in = NULL"
            " WHERE fight = ? AND round = ? AND serial NOT IN (SELECT value FROM json_each(?))",
            [self._fight, number, json.dumps([stored.serial for stored in but])],
        )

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
    place = (row["serial"], row["thread"], row["forum_id"], row["at"], row["round"], row["changed_in"])
    return StoredPost(*place, taken=bool(row["taken"]), unseen=bool(row["unseen"]), post=post)
