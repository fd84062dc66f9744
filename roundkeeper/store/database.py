"""Opens the database."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from roundkeeper.store import migrations
from roundkeeper.store.errors import StoreError, explained, unwritable
from roundkeeper.store.locks import exclusive

BUSY_SECONDS = 15


@contextmanager
def open_database(path: Path) -> Iterator[Database]:
    with explained(path), closing(_connect(path)) as connection:
        db = Database(connection, execute_plugins=False)
        # An intent to publish must outlast a power cut, which takes more than SQLite's default.
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
        if _format(db, path) < migrations.FORMAT:
            with exclusive(path, "migration"):
                _migrate(db, path)
        yield db


@contextmanager
def database_in_memory() -> Iterator[Database]:
    """An empty one, for what must leave no trace."""
    with closing(sqlite3.connect(":memory:")) as connection:
        db = Database(connection, execute_plugins=False)
        migrations.migrations.apply(db)
        yield db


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
    except OSError as error:
        raise unwritable(path, error) from None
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
