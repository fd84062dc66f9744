"""Changes that reach every row of a fight, in whatever table. The caller holds a transaction."""

from typing import Any

from sqlite_utils import Database

from roundkeeper.store.decisions import Entry
from roundkeeper.store.journal import RowChange, Values

_ROUND_COLUMNS = ("round", "first_round", "changed_in", "made_in")
# Further than any round's number, so that no row meets another on its way.
_ASIDE = 10**9


def erase(db: Database, fight: str) -> None:
    db.execute("PRAGMA defer_foreign_keys = ON")
    db.execute("DELETE FROM versions WHERE post IN (SELECT serial FROM posts WHERE fight = ?)", [fight])
    db.execute("DELETE FROM copies WHERE approval IN (SELECT id FROM approvals WHERE fight = ?)", [fight])
    for table, owner in _owners(db).items():
        db.execute(f"DELETE FROM {table} WHERE {owner} = ?", [fight])


def renumber(db: Database, fight: str, by: int) -> None:
    """Adds to the number of every round, also where the log has noted one."""
    for table, owner in _owners(db).items():
        for column in (one for one in db.table(table).columns_dict if _is_round(table, one)):
            for step in (_ASIDE, by - _ASIDE):
                db.execute(f"UPDATE {table} SET {column} = {column} + ? WHERE {owner} = ?", [step, fight])
    for entry in Entry.select(db, "fight = ?", [fight]):
        entry.save(db, changes=[_renumbered(change, by) for change in entry.changes])


def _owners(db: Database) -> dict[str, str]:
    """The column that names the fight, by table."""
    return {table.name: "fight" for table in db.tables if "fight" in table.columns_dict} | {"fights": "name"}


def _is_round(table: str, column: str) -> bool:
    return column in _ROUND_COLUMNS or (table, column) == ("rounds", "number")


def _renumbered(change: RowChange, by: int) -> RowChange:
    def moved(values: Values | None) -> Any:
        if values is None:
            return None
        rounds = [column for column, value in values.items() if _is_round(change.table, column) and value is not None]
        return values | {column: values[column] + by for column in rounds}

    return RowChange(table=change.table, key=moved(change.key), before=moved(change.before), after=moved(change.after))
