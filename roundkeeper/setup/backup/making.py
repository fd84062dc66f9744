"""Writes a backup."""

import re
import tomllib
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import tomlkit

from roundkeeper import __version__, clock
from roundkeeper.config.files import read_bytes, read_text
from roundkeeper.config.load import load_config
from roundkeeper.config.settings import Config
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
from roundkeeper.setup.changing import config_locked
from roundkeeper.setup.rules import rulebooks_in
from roundkeeper.store.database import open_database
from roundkeeper.store.snapshots import take_snapshot
from roundkeeper_scraper.addresses import origin, without_credentials

_FOLDERS = {"roster": "rosters", "ruleset": "rules", "templates": "templates"}


def backup_name(config: Config) -> str:
    return f"roundkeeper-{clock.now().astimezone(config.zone):%Y-%m-%d-%H%M}.zip"


def make_backup(file: Path, target: IO[bytes]) -> None:
    load_config(file)  # with no config, there may be no folder for the lock
    with config_locked(file):
        write_backup(load_config(file), target)


def write_backup(config: Config, target: IO[bytes]) -> None:
    """The caller holds the config's lock. The config is written anew, since a comment may hold a secret."""
    respelt: dict[str, str] = {}
    tables = _with_clean_links(tomllib.loads(read_text(config.file)), respelt)
    tables.pop("database", None)
    tables["notify"] = [entry for entry in config.notify if entry.startswith("env:")]
    files = _Files(config)
    for fight, key in named_paths(tables):
        fight[key] = files.add(config.path(str(fight[key]).strip()), key)
    for rulebook in rulebooks_in(config.file.parent):
        files.add(config.path(rulebook), "ruleset")
    manifest = Manifest(
        format=FORMAT,
        version=__version__,
        made=clock.now(),
        files=list(files.contents),
        moved=files.moved,
        addresses_left_out=len(config.notify) - len(tables["notify"]),
    )
    with TemporaryDirectory() as scratch, ZipFile(target, "w", ZIP_DEFLATED) as archive:
        with open_database(config.path(config.database)) as db:
            take_snapshot(db, Path(scratch, DATABASE), respelt)
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
        archive.writestr(CONFIG, tomlkit.dumps(tables))
        archive.write(Path(scratch, DATABASE), DATABASE)
        for name, data in files.contents.items():
            archive.writestr(name, data)


def _with_clean_links(value: Any, respelt: dict[str, str]) -> Any:
    """A link that was copied from the browser may carry a session's id or a password. Each is noted in `respelt`."""
    if isinstance(value, dict):
        return {key: _with_clean_links(inner, respelt) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_clean_links(inner, respelt) for inner in value]
    if isinstance(value, str) and origin(value) and without_credentials(value) != value:
        return respelt.setdefault(value.strip(), without_credentials(value.strip()))
    return value


class _Files:
    """The GM's own files. One that is outside the config's folder, or oddly named, gets a place inside."""

    def __init__(self, config: Config) -> None:
        self._folder = config.file.parent.resolve()
        self._names: dict[Path, str] = {}
        self.contents: dict[str, bytes] = {}
        self.moved = 0

    def add(self, path: Path, key: str) -> str:
        """Returns its name in the backup. One that does not exist is named all the same."""
        path = path.resolve()
        if path not in self._names:
            self._names[path] = self._name_for(path, key)
        name = self._names[path]
        if key == "templates":
            # Nothing else in that folder is read as a template, and it may be the config's own.
            templates = (one for one in sorted(path.glob("*.j2")) if one.is_file() and is_plain(one.name))
            self.contents |= {f"{name}/{one.name}".removeprefix("./"): read_bytes(one) for one in templates}
        elif path.is_file():
            self.contents[name] = read_bytes(path)
        return name

    def _name_for(self, path: Path, key: str) -> str:
        suffixes = SUFFIXES[key]
        if path.is_relative_to(self._folder):
            name = path.relative_to(self._folder).as_posix()
            if is_plain(name, suffixes) or (name, key) == (".", "templates"):
                return name
        self.moved += 1
        stem = "-".join(re.findall(r"\w+", path.stem))[:60] or key
        names = (f"{_FOLDERS[key]}/{stem}-{number}{''.join(suffixes[:1])}" for number in count(1))
        return next(name for name in names if name not in self._names.values() and not (self._folder / name).exists())
