"""Turns the database's failures into messages."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roundkeeper_resolver.records.problems import ProblemError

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


class _DamagedValueError(sqlite3.DatabaseError):
    sqlite_errorname = "SQLITE_CORRUPT"


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        # Stored text that is not UTF-8 is the one operational error with no name.
        unnamed = "SQLITE_CORRUPT" if isinstance(error, sqlite3.OperationalError) else "SQLITE_MISUSE"
        kind = getattr(error, "sqlite_errorname", unnamed).split("_")[1]
        if kind not in _FAULTS:
            raise
        raise StoreError(_FAULTS[kind], path=str(path)) from None


@contextmanager
def decoding() -> Iterator[None]:
    """SQLite notices damage to its own structure, and not to what the values hold."""
    try:
        yield
    except (ValueError, TypeError) as error:
        raise _DamagedValueError from error


def unwritable(path: Path, error: OSError) -> StoreError:
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
    return StoreError("store.full" if is_full else "store.unwritable", path=str(path))
