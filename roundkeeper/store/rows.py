"""A table's rows as records."""

import json
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from sqlite_utils import Database

from roundkeeper.store.errors import decoding
from roundkeeper_resolver.records.base import Record


class Row(Record):
    table: ClassVar[str]
    key_columns: ClassVar[tuple[str, ...]]
    json_columns: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def select(cls, db: Database, clause: str, values: Sequence[Any]) -> list[Self]:
        """`clause` is all that follows WHERE."""
        columns = list(cls.model_fields)
        # Not `db.query`, whose savepoint takes longer than such a statement.
        found = db.execute(f"SELECT {', '.join(columns)} FROM {cls.table} WHERE {clause}", values)
        rows = [dict(zip(columns, row, strict=True)) for row in found]
        with decoding():
            return [cls(**row | {column: json.loads(row[column]) for column in cls.json_columns}) for row in rows]

    @classmethod
    def first(cls, db: Database, clause: str, values: Sequence[Any]) -> Self | None:
        return next(iter(cls.select(db, clause + " LIMIT 1", values)), None)

    def save(self, db: Database, **changes: Any) -> Self:
        """Stores the row with these changes, and returns it as stored."""
        row = self.model_copy(update=changes)
        values = row.as_json()
        values |= {column: json.dumps(values[column], ensure_ascii=False) for column in self.json_columns}
        updates = ", ".join(f"{column} = :{column}" for column in values if column not in self.key_columns)
        # Not `Table.upsert`: it tries the syntax on a table that it makes in our file, where a crash leaves it.
        db.execute(
            f"INSERT INTO {self.table} ({', '.join(values)}) VALUES (:{', :'.join(values)})"
            f" ON CONFLICT ({', '.join(self.key_columns)}) DO UPDATE SET {updates}",
            values,
        )
        return row
