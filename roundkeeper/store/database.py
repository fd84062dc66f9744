"""Opens the database, and turns its failures into messages."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from roundkeeper.store import migrations
from roundkeeper.store.locks import exclusive
from roundkeeper_resolver.records.problems import ProblemError

BUSY_SECONDS = 15
_FAULTS = {
    "BUSY": "store.locked",
    "LOCKED": "store.locked",
    "FULL": "store.full",
    "IOERR": "store.full",
    "CORRUPT": "store.damaged",
    "NOTADB": "store.damaged",
    "READONLY": "store.unwritable",
    "CANTOPEN": "store.unwritable",
    "PERM": "store.unwritable",
}


class StoreError(ProblemError):
    """The database cannot be used, so not even this failure can be recorded."""


@contextmanager
def open_database(path: Path) -> Iterator[Database]:
    with explained(path), closing(_connect(path)) as connection:
        db = Database(connection, execute_plugins=False)
        db.execute("PRAGMA foreign_keys = ON")
        if _format(db, path) < migrations.FORMAT:
            with exclusive(path, "migration"):
                _migrate(db, path)
        yield db


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        kind = getattr(error, "sqlite_errorname", "_").split("_")[1]
        if kind not in _FAULTS:
            raise
        raise StoreError(_FAULTS[kind], path=str(path)) from None


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    with db.atomic():
        # SQLite waits for another writer only if the transaction has read nothing yet, so write first.
        db.execute("UPDATE kept SET value = value WHERE 0")
        yield


def kept_token(db: Database, key: str) -> str:
    """A random token that is made once and kept."""
    db.execute("INSERT OR IGNORE INTO kept VALUES (?, ?)", [key, secrets.token_urlsafe(24)])
    return str(db.execute("SELECT value FROM kept WHERE key = ?", [key]).fetchone()[0])


def _connect(path: Path) -> sqlite3.Connection:
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # It holds sessions and secret declarations. SQLite gives its journal the same mode.
            path.touch(mode=0o600)
        elif path.is_file() and path.stat().st_mode & 0o077:
            path.chmod(path.stat().st_mode & 0o700)
    except OSError:
        raise StoreError("store.unwritable", path=str(path)) from None
    return sqlite3.connect(path, timeout=BUSY_SECONDS)


def _format(db: Database, path: Path) -> int:
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found > migrations.FORMAT:
        raise StoreError("store.newer", path=str(path), found=found, known=migrations.FORMAT)
    return found


def _migrate(db: Database, path: Path) -> None:
    found = _format(db, path)
    if found == 0 and set(db.table_names()) - {migrations.migrations.migrations_table}:
        raise StoreError("store.foreign", path=str(path))
    if 0 < found < migrations.FORMAT:
        with closing(_connect(path.with_name(f"{path.name}.format-{found}.bak"))) as backup:
            db.conn.backup(backup)
    migrations.migrations.apply(db)
