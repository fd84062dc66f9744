"""The database as a backup holds it, and the way back."""

import sqlite3
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from sqlite_utils import Database

from roundkeeper import clock
from roundkeeper.store.database import database_in_memory, open_database, transaction
from roundkeeper.store.errors import StoreError
from roundkeeper.store.health import Delivery, Session, Wait

# A saved page may hold its reader's session, and the rest is of this machine and this hour.
_LEFT_OUT = (
    "DELETE FROM kept WHERE key = 'desk'",
    *(f"DELETE FROM {table}" for table in ("sessions", "first_imports", "waits", "cautions")),
    "UPDATE health SET failure = NULL, desk_failure = NULL, failures = 0, failing_since = NULL",
)
_COLUMNS = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
_TRIGGERS = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"


def take_snapshot(db: Database, target: Path, respelt: Mapping[str, str]) -> None:
    """A copy as of one moment, with no credential. `respelt` gives each address that has one a spelling without it."""
    with open_database(target) as copy:
        copy_whole(db, copy)
        with transaction(copy):
            for statement in _LEFT_OUT:
                copy.execute(statement)
            for old, new in respelt.items():
                _replace_everywhere(copy, old, new)
        # What was ever deleted stays in the free pages until the file is built anew.
        copy.execute("VACUUM")


def copy_whole(source: Database, target: Database) -> None:
    """In one transaction of the target, so its other connections see all of the old or all of the new."""

    def give_up_if_locked(status: int, _left: int, _pages: int) -> None:
        # Python would try again for ever.
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise StoreError("store.locked", path=target.execute("PRAGMA database_list").fetchone()[2])

    source.conn.backup(target.conn, progress=give_up_if_locked)


def is_damaged(path: Path) -> bool:
    try:
        with open_database(path) as db:
            return db.execute("PRAGMA quick_check").fetchall() != [("ok",)]
    except StoreError as problem:
        if problem.code != "store.damaged":
            raise
        return True


def is_sound(db: Database) -> bool:
    """Its pages are whole, and it has the tables and triggers of this format."""
    with database_in_memory() as new:
        has_columns = set(db.execute(_COLUMNS)) >= set(new.execute(_COLUMNS))
        has_triggers = set(db.execute(_TRIGGERS)) == set(new.execute(_TRIGGERS))
    return has_columns and has_triggers and db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def keep_own(restored: Database, own: Database, same_forums: Mapping[str, str]) -> None:
    """Brings over what belongs to this machine. `same_forums` has its name for each restored forum that it knows."""
    with transaction(restored):
        for statement in _LEFT_OUT:
            restored.execute(statement)
        restored.conn.executemany(
            "INSERT INTO kept VALUES (?, ?)", own.execute("SELECT * FROM kept WHERE key = 'desk'")
        )
        for name, own_name in same_forums.items():
            for row in (*Session.select(own, "forum = ?", [own_name]), *Wait.select(own, "forum = ?", [own_name])):
                row.save(restored, forum=name)
        for delivery in Delivery.select(own, "true", []):
            delivery.save(restored)
        # A secret that a summary has given since the backup must not serve again.
        renewed = own.execute(
            "SELECT round, later.secret, fights.secret FROM dice_secrets later JOIN fights ON fight = name"
        )
        restored.conn.executemany(
            "INSERT OR IGNORE INTO dice_secrets SELECT name, ?, ? FROM fights WHERE secret = ?", renewed
        )


def mark_restored(db: Database, restore: str) -> None:
    """The database does not know what was posted since it was copied, so nothing that it had in hand may be sent."""
    with transaction(db):
        marks = [("restore", restore), ("restored", clock.now().isoformat())]
        db.conn.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?)", marks)
        db.execute("UPDATE approvals SET restored = 1 WHERE state = 'approved' AND NOT manual")
        # It was another machine's uptime, perhaps. Such a send counts as made just now.
        db.execute("UPDATE copies SET intent = ? WHERE intent IS NOT NULL", [clock.uptime()])


def last_restore(db: Database) -> str | None:
    row = db.execute("SELECT value FROM kept WHERE key = 'restore'").fetchone()
    return str(row[0]) if row else None


def restored_at(db: Database) -> datetime | None:
    row = db.execute("SELECT value FROM kept WHERE key = 'restored'").fetchone()
    return datetime.fromisoformat(row[0]) if row else None


def _replace_everywhere(db: Database, old: str, new: str) -> None:
    for table in db.tables:
        for name in (column.name for column in table.columns if column.type == "TEXT"):
            db.execute(
                f"UPDATE [{table.name}] SET [{name}] = replace([{name}], ?1, ?2) WHERE instr([{name}], ?1)", [old, new]
            )
