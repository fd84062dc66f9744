"""Opens a backup, and checks all of it before anything is told or replaced."""

import errno
import json
import shutil
import sqlite3
import tomllib
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from sqlite_utils import Database

from roundkeeper import __version__, clock
from roundkeeper.config.files import LARGEST_FILE, as_text
from roundkeeper.config.load import parse_config
from roundkeeper.config.settings import Config
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import standing
from roundkeeper.setup.backup.layout import (
    CONFIG,
    DATABASE,
    FORMAT,
    MANIFEST,
    SUFFIXES,
    Manifest,
    is_plain,
    named_paths,
)
from roundkeeper.store.database import open_database
from roundkeeper.store.snapshots import is_sound
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_scraper.encoding import decode

LARGEST_DATABASE = 2 * 2**30
_LARGEST_FILES = 4 * LARGEST_FILE  # together, since they are read into memory
_ALLOWED = (*SUFFIXES["roster"], *SUFFIXES["ruleset"], ".j2")
_UTF8_NAME = 0x800
# What `zipfile`, the parsers and SQLite raise for bytes that are not what they should be.
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError, TypeError, sqlite3.Error)


@dataclass(frozen=True)
class Backup:
    manifest: Manifest
    tables: dict[str, Any]  # of its config
    config: Config
    files: dict[str, bytes]
    db: Database  # a scratch copy, in this release's format


@contextmanager
def open_backup(stream: IO[bytes]) -> Iterator[Backup]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with _refusing(stream):
            manifest, text, files = _unpacked(stream, folder / DATABASE)
            config, tables = _config(manifest, text, folder), tomllib.loads(text)
            _check_database(config, folder / DATABASE)
        with open_database(folder / DATABASE) as db:
            yield Backup(manifest, tables, config, files, db)


@contextmanager
def _refusing(stream: IO[bytes]) -> Iterator[None]:
    stream.seek(0)
    is_zip = stream.read(4) == b"PK\x03\x04"
    try:
        yield
    except ProblemError as problem:
        if problem.code.startswith("backup.") or problem.code == "store.full":
            raise
        raise BadInputError("backup.newer" if problem.code == "store.newer" else "backup.damaged") from None
    except _DAMAGE:
        raise BadInputError("backup.damaged" if is_zip else "backup.foreign") from None
    except OSError as error:
        # An offset in a damaged zip may lie before the file's start.
        raise BadInputError("backup.no_room" if error.errno == errno.ENOSPC else "backup.damaged") from None


def _unpacked(stream: IO[bytes], database: Path) -> tuple[Manifest, str, dict[str, bytes]]:
    with ZipFile(stream) as archive:
        members = _members(archive)
        manifest = _manifest(archive, members[MANIFEST])
        if not all(is_plain(name, _ALLOWED) for name in manifest.files):
            raise BadInputError("backup.unsafe")
        sizes = sum(members[name].file_size for name in (CONFIG, *manifest.files))
        if sizes > _LARGEST_FILES or members[DATABASE].file_size > LARGEST_DATABASE:
            raise BadInputError("backup.too_large")
        with archive.open(members[DATABASE]) as packed, database.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        files = {name: _read(archive, members[name]) for name in manifest.files}
        return manifest, as_text(_read(archive, members[CONFIG]), Path(CONFIG)), files


def _members(archive: ZipFile) -> dict[str, ZipInfo]:
    """A browser may unpack a download by itself. Packed again, it has a folder around it and its names respelt."""
    members = {}
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & _UTF8_NAME:
            name = decode(name.encode("cp437"))
        members[unicodedata.normalize("NFC", name)] = member
    tops = [name.removesuffix(MANIFEST) for name in members if name.rpartition("/")[2] == MANIFEST]
    if not tops:
        raise BadInputError("backup.foreign")
    return {name.removeprefix(min(tops, key=len)): member for name, member in members.items()}


def _read(archive: ZipFile, member: ZipInfo) -> bytes:
    """No more is unpacked than the zip has declared."""
    with archive.open(member) as packed:
        return packed.read(min(member.file_size, LARGEST_FILE) + 1)


def _manifest(archive: ZipFile, member: ZipInfo) -> Manifest:
    data = json.loads(_read(archive, member))
    if not isinstance(data, dict) or not isinstance(data.get("format"), int):
        raise BadInputError("backup.foreign")
    if data["format"] > FORMAT:
        raise BadInputError("backup.newer")
    manifest = Manifest.model_validate(data)
    if not clock.is_plausible(manifest.made):
        raise BadInputError("backup.damaged")
    return manifest.model_copy(update={"files": [unicodedata.normalize("NFC", name) for name in manifest.files]})


def _config(manifest: Manifest, text: str, folder: Path) -> Config:
    try:
        config = parse_config(text, folder / CONFIG)
    except BadInputError as problem:
        is_newer = problem.code == "invalid.unknown_key" and manifest.version != __version__
        raise BadInputError("backup.newer" if is_newer else "backup.damaged") from None
    # The desk writes rosters and rulebooks, so these paths must not lead out of the folder either.
    for fight, key in named_paths(tomllib.loads(text)):
        if not is_plain(str(fight[key]), SUFFIXES[key]) and (fight[key], key) != (".", "templates"):
            raise BadInputError("backup.unsafe")
    return config


def _check_database(config: Config, path: Path) -> None:
    with open_database(path) as db:
        if not is_sound(db):
            raise BadInputError("backup.damaged")
        for name in config.fights:
            standing(Fight(config, db, name))
