"""Replaces files so that they can be put back, even after a crash.

A note beside the config lists them before any is touched. The database is replaced last, in one transaction, and then
names the restore. So wherever the note is found and the database does not name it, the files are put back.
"""

import shutil
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from roundkeeper.config.files import write_bytes, write_text
from roundkeeper.setup.changing import config_locked
from roundkeeper.store.database import open_database
from roundkeeper.store.snapshots import is_damaged, last_restore
from roundkeeper_resolver.records.problems import BadInputError


class _Note(BaseModel):
    folder: Path  # its name is the restore's
    database: Path
    copies: dict[Path, Path | None]  # by file; None for one that was not there


def replace_files(file: Path, database: Path, folder: Path, contents: Mapping[Path, bytes | None]) -> None:
    """Each one that exists is first copied into `folder`. None deletes it. `file` is the config's."""
    top, copies = file.parent.resolve(), dict[Path, Path | None].fromkeys(contents)
    for path in filter(Path.exists, contents):
        copies[path] = copy = folder / "files" / (path.relative_to(top) if path.is_relative_to(top) else path.name)
        try:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy)
        except OSError as error:
            raise BadInputError("file.unwritable", source=str(copy), reason=error.strerror) from None
    write_text(_note_of(file), _Note(folder=folder, database=database, copies=copies).model_dump_json())
    for path, data in contents.items():
        if data is None:
            path.unlink(missing_ok=True)
        else:
            write_bytes(path, data)


def settle(file: Path) -> None:
    """Ends a restore one way or the other. The caller holds the config's lock."""
    if not _note_of(file).exists():
        return
    note = _Note.model_validate_json(_note_of(file).read_bytes())
    if not _is_done(note):
        for path, copy in note.copies.items():
            if copy is None:
                if path.is_file():
                    path.unlink()
            elif not path.is_file() or path.read_bytes() != copy.read_bytes():
                write_bytes(path, copy.read_bytes())
    _note_of(file).unlink()


def settle_after_crash(file: Path) -> None:
    with config_locked(file):
        settle(file)


def _is_done(note: _Note) -> bool:
    if not note.database.exists() or is_damaged(note.database):
        return False
    with open_database(note.database) as db:
        return last_restore(db) == note.folder.name


def _note_of(file: Path) -> Path:
    return Path(f"{file}.restoring")
