"""Puts a backup in the place of all that is here: all of it, or nothing."""

import secrets
import shutil
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path

import tomlkit
from sqlite_utils import Database

from roundkeeper import clock
from roundkeeper.config.load import load_config, parse_config
from roundkeeper.config.settings import Config
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.backup.comparing import Comparison, compare, own_database, same_forums, tables_here
from roundkeeper.setup.backup.layout import REPLACED
from roundkeeper.setup.backup.making import write_backup
from roundkeeper.setup.backup.reading import Backup
from roundkeeper.setup.backup.replacing import replace_files, settle
from roundkeeper.setup.changing import config_locked
from roundkeeper.store.database import open_database
from roundkeeper.store.errors import unwritable
from roundkeeper.store.locks import fight_lock
from roundkeeper.store.snapshots import copy_whole, is_damaged, keep_own, mark_restored
from roundkeeper.sync.publishing import may_still_land
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_templates.phrases import phrase

_KEPT_BACKUP = "backup.zip"
_MOMENT = "%Y-%m-%d-%H%M%S"


def foresee(backup: Backup, own: Config) -> Comparison:
    """What `restore` would do, or its refusal. `own` is this machine's config, or the defaults where it has none."""
    _require_inside(backup, own)
    with own_database(own) as db:
        _require_nothing_on_its_way(backup, own, db)
        return compare(backup, own, db)


def restore(backup: Backup, own: Config, seen: str) -> Path | None:
    """`seen` is the stamp of the comparison that the GM agreed to. Returns the folder with what was replaced."""
    file, database = own.file, own.path(own.database).resolve()
    for folder in (file.parent, database.parent):
        _make_folder(folder)
    with ExitStack() as locks:
        # No poll is under way, and none begins until it can see the new config.
        for name in sorted({*own.fights, *backup.config.fights}):
            locks.enter_context(fight_lock(database, name))
        locks.enter_context(config_locked(file))
        settle(file)
        own = _readable(file) or own
        if foresee(backup, own).stamp != seen:
            raise ProblemError("backup.changed_since")
        # Two restores may fall in one second.
        folder = file.parent.resolve() / REPLACED / f"{clock.now():{_MOMENT}}-{secrets.token_hex(2)}"
        try:
            _replace(backup, own, database, folder)
        except BaseException:
            settle(file)
            shutil.rmtree(folder, ignore_errors=True)
            raise
        settle(file)
    return folder if folder.exists() else None


def replaced_states(own: Config) -> dict[datetime, Path]:
    """The backups that restores made of what they replaced, the latest first."""
    found = {}
    for path in sorted(own.path(REPLACED).glob(f"*/{_KEPT_BACKUP}"), key=lambda path: path.stat().st_mtime_ns):
        with suppress(ValueError):
            found[datetime.strptime(path.parent.name.rpartition("-")[0], _MOMENT).replace(tzinfo=UTC)] = path
    return dict(reversed(found.items()))


def _replace(backup: Backup, own: Config, database: Path, folder: Path) -> None:
    file, top = own.file, own.file.parent.resolve()
    with own_database(own) as db:
        keep_own(backup.db, db, same_forums(backup, own))
    mark_restored(backup.db, folder.name)
    contents: dict[Path, bytes | None] = {top / name: data for name, data in backup.files.items()}
    text = f"# {phrase(backup.config.language, 'config_comment.file')}\n{tomlkit.dumps(tables_here(backup, own))}"
    if parse_config(text, file) != _readable(file):  # otherwise it keeps its comments
        contents[file.resolve()] = text.encode()
    if database.exists() and is_damaged(database):
        contents[database] = None
    elif file.exists():
        _keep_backup(own, folder)
    if any(path.exists() for path in contents):
        _make_folder(folder, mode=0o700)
    replace_files(file, database, folder, contents)
    for templates in filter(None, (fight.templates for fight in backup.config.fights.values())):
        _make_folder(top / templates)
    with open_database(database) as db:
        copy_whole(backup.db, db)


def _readable(file: Path) -> Config | None:
    try:
        return load_config(file)
    except BadInputError:
        return None


def _keep_backup(own: Config, folder: Path) -> None:
    """Of a broken config no backup can be made, so the database is copied as it is."""
    _make_folder(folder, mode=0o700)
    try:
        if _readable(own.file):
            with (folder / _KEPT_BACKUP).open("wb") as kept:
                write_backup(own, kept)
        else:
            with open_database(own.path(own.database)) as db, open_database(folder / Path(own.database).name) as copy:
                copy_whole(db, copy)
    except OSError as error:
        raise unwritable(folder, error) from None


def _make_folder(folder: Path, mode: int = 0o777) -> None:
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from None


def _require_inside(backup: Backup, own: Config) -> None:
    """A name that is harmless in itself may meet a link, a folder or one of roundkeeper's own files here."""
    top, ours = own.file.parent.resolve(), (own.file.resolve(), own.path(own.database).resolve())
    folders = [fight.templates for fight in backup.config.fights.values() if fight.templates]
    for name in (*backup.files, *folders):
        path = (top / name).resolve()
        if not path.is_relative_to(top) or path in ours or (name in backup.files and path.is_dir()):
            raise BadInputError("backup.in_the_way", name=name)


def _require_nothing_on_its_way(backup: Backup, own: Config, db: Database) -> None:
    """A post that is sent and not yet visible is known only to this database. Forgotten, it could be sent again."""
    for fight in (Fight(own, db, name) for name in own.fights if name in backup.config.fights):
        copies = fight.approvals.pending_copies()
        if any(copy.post is None and (copy.held or may_still_land(fight, copy, clock.uptime())) for copy in copies):
            raise ProblemError("backup.on_its_way", title=fight.title)
