"""Notes every row that a piece of work changes, and puts those rows back."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlite_utils import Database

from roundkeeper_resolver.records.base import Record

Values = dict[str, Any]
# Derived, or no part of what was decided. Any other table is journalled, with no need to name it here.
_UNNOTED = {
    "_sqlite_migrations",
    "cautions",
    "deliveries",
    "dice_secrets",  # no undo makes a secret that was given a secret again
    "drafts",
    "first_imports",
    "kept",
    "outlines",
    "rule_texts",
    "sessions",
    "waits",
}
# Polling, reading and editing the draft change these, which must not stand in the way of an undo.
_PASSING_TABLES, _PASSING_COLUMNS = {"health"}, {"unseen", "lines"}


class RowChange(Record):
    """Of an updated row, only the columns that changed."""

    table: str
    key: Values
    before: Values | None  # None: it was added
    after: Values | None  # None: it was deleted

    @property
    def is_passing(self) -> bool:
        return self.table in _PASSING_TABLES

    def overlaps(self, other: "RowChange") -> bool:
        if self.is_passing or (self.table, self.key) != (other.table, other.key):
            return False
        return not (self.before and self.after and other.before and other.after) or bool({*self.after} & {*other.after})


class ChangedSinceError(Exception):
    """A row is no longer as the work left it, or others now depend on it."""


def is_noting(db: Database) -> bool:
    return db.execute("SELECT 1 FROM sqlite_temp_master WHERE name GLOB 'note_*'").fetchone() is not None


@contextmanager
def noting(db: Database) -> Iterator[list[RowChange]]:
    """The list is filled when the block ends. The caller holds a transaction, whose rollback removes the triggers."""
    layouts = {table: _layout(db, table) for table in db.table_names() if table not in _UNNOTED}
    first_seen: dict[tuple[str, tuple[Any, ...]], Values | None] = {}

    def note(table: str, existed: int, *values: Any) -> None:
        columns, key = layouts[table]
        row = dict(zip(columns, values, strict=True))
        first_seen.setdefault((table, tuple(row[column] for column in key)), row if existed else None)

    db.conn.create_function("note_row", -1, note)
    triggers = []
    for table, (columns, _) in layouts.items():
        old, new = (
            f"SELECT note_row('{table}', {int(row == 'OLD')}, {', '.join(f'{row}.[{one}]' for one in columns)});"
            for row in ("OLD", "NEW")
        )
        for event, body in (("INSERT", new), ("UPDATE", old + new), ("DELETE", old)):
            triggers.append(f"note_{table}_{event}")
            db.execute(f"CREATE TEMP TRIGGER {triggers[-1]} AFTER {event} ON main.{table} BEGIN {body} END")
    changes: list[RowChange] = []
    yield changes
    for trigger in triggers:
        db.execute(f"DROP TRIGGER {trigger}")
    for (table, values), before in first_seen.items():
        key = dict(zip(layouts[table][1], values, strict=True))
        if (after := _row(db, table, key)) != before:
            if before and after:
                changed = [column for column in before if before[column] != after[column]]
                before, after = {one: before[one] for one in changed}, {one: after[one] for one in changed}
            changes.append(RowChange(table=table, key=key, before=before, after=after))


def put_back(db: Database, changes: Sequence[RowChange]) -> None:
    """The caller holds a transaction, and rolls it back on `ChangedSinceError`."""
    if not all(change.is_passing or _is_as_left(db, change) for change in changes):
        raise ChangedSinceError
    due = [change for change in changes if not change.is_passing or _is_as_left(db, change)]
    try:
        # In this order no row is ever left pointing at one that is absent.
        for change in reversed(due):
            if change.before and change.after is None:
                db.table(change.table).insert(change.before)
        for change in due:
            if change.before and change.after:
                columns = ", ".join(f"[{column}] = ?" for column in change.before)
                values = [*change.before.values(), *change.key.values()]
                db.execute(f"UPDATE {change.table} SET {columns} WHERE {_where(change.key)}", values)
        for change in reversed(due):
            if change.before is None:
                db.execute(f"DELETE FROM {change.table} WHERE {_where(change.key)}", list(change.key.values()))
    except sqlite3.IntegrityError:
        raise ChangedSinceError from None


def _is_as_left(db: Database, change: RowChange) -> bool:
    row = _row(db, change.table, change.key)
    if row is None or change.after is None:
        return row is None and change.after is None
    return all(row.get(column) == value for column, value in change.after.items() if column not in _PASSING_COLUMNS)


def _layout(db: Database, table: str) -> tuple[list[str], list[str]]:
    """Its columns, and those of its key."""
    columns = db.execute("SELECT name, pk FROM pragma_table_info(?)", [table]).fetchall()
    return [name for name, _ in columns], [name for name, in_key in columns if in_key or not any(k for _, k in columns)]


def _row(db: Database, table: str, key: Values) -> Values | None:
    found = db.execute(f"SELECT * FROM {table} WHERE {_where(key)}", list(key.values()))
    rows = found.fetchall()
    return dict(zip((column[0] for column in found.description), rows[0], strict=True)) if rows else None


def _where(key: Values) -> str:
    return " AND ".join(f"[{column}] IS ?" for column in key)
