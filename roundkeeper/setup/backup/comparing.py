"""What a backup holds, what it would replace here, and what the GM would have to enter again."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlite_utils import Database

from roundkeeper.config.credentials import password_of
from roundkeeper.config.files import read_bytes
from roundkeeper.config.settings import Config, ForumSettings
from roundkeeper.digests import digest
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import standing
from roundkeeper.setup.backup.reading import Backup
from roundkeeper.store.database import database_in_memory, open_database
from roundkeeper.store.health import Session
from roundkeeper.store.snapshots import is_damaged
from roundkeeper_scraper.addresses import host


@dataclass(frozen=True)
class Change:
    """Of one fight. A round is None where the fight is not there."""

    fight: str
    title: str
    round_now: int | None
    round_then: int | None
    is_over: bool  # in the backup
    is_other: bool  # the one here has only its name in common with it
    published_since: list[int]  # rounds whose summaries the backup does not know
    was_publishing: bool  # the backup has an approval that had not yet landed


@dataclass(frozen=True)
class SignIn:
    """A forum that this machine has not been using under this login."""

    host: str
    login: str
    fight: str  # one of those on it
    by: Literal["gm", "variable"]  # the GM must sign in, or a variable that the backup names is set here


@dataclass(frozen=True)
class Comparison:
    made: datetime
    fights: list[Change]
    files: list[str]
    overwritten: list[str]  # those of them that are here with other contents
    moved: int
    sign_ins: list[SignIn]
    notify: Literal["kept", "again", "none"]  # this machine's addresses stay, or those left out must be entered again
    replaces: bool  # anything at all
    stamp: str  # of what is replaced


@contextmanager
def own_database(own: Config) -> Iterator[Database]:
    """An empty one stands in for one that is absent or damaged, which is when a backup is needed most."""
    path = own.path(own.database)
    with open_database(path) if path.exists() and not is_damaged(path) else database_in_memory() as db:
        yield db


def compare(backup: Backup, own: Config, db: Database) -> Comparison:
    fights = [_change(name, backup, own, db) for name in {**backup.config.fights, **own.fights}]
    here = {name: read_bytes(own.path(name)) for name in backup.files if own.path(name).is_file()}
    overwritten = [name for name, data in here.items() if data != backup.files[name]]
    is_left_out = backup.manifest.addresses_left_out or tables_here(backup, own)["notify"] != backup.config.notify
    return Comparison(
        made=backup.manifest.made,
        fights=fights,
        files=list(backup.files),
        overwritten=overwritten,
        moved=backup.manifest.moved,
        sign_ins=list(_sign_ins(backup, own, db)),
        notify="kept" if own.notify else "again" if is_left_out else "none",
        replaces=own.file.exists() or bool(overwritten),
        stamp=digest(fights, overwritten),
    )


def same_forums(backup: Backup, own: Config) -> dict[str, str]:
    """This machine's name for each of the backup's forums that it has, under the same login."""

    def account(forum: ForumSettings) -> tuple[str, str | None]:
        return forum.url.rstrip("/").lower(), forum.login

    names = {account(forum): name for name, forum in own.forums.items()}
    return {name: names[account(forum)] for name, forum in backup.config.forums.items() if account(forum) in names}


def tables_here(backup: Backup, own: Config) -> dict[str, Any]:
    """The backup's config, with this machine's database, desk, addresses for notifications and ways to sign in."""
    tables = {key: deepcopy(value) for key, value in backup.tables.items() if key not in ("database", "desk")}
    tables |= own.model_dump(include={"database", "desk"}, exclude_defaults=True)
    tables["notify"] = own.notify or [one for one in backup.config.notify if os.environ.get(one.removeprefix("env:"))]
    for name, own_name in same_forums(backup, own).items():
        table = {key: value for key, value in tables["forums"][name].items() if not key.endswith("_env")}
        variables = own.forums[own_name].model_dump(include={"password_env", "cookie_env"}, exclude_none=True)
        tables["forums"][name] = table | variables
    return tables


def _change(name: str, backup: Backup, own: Config, db: Database) -> Change:
    then = Fight(backup.config, backup.db, name) if name in backup.config.fights else None
    now = Fight(own, db, name) if name in own.fights else None
    secrets = {fight.ledger.secret() for fight in (then, now) if fight and fight.ledger.find()}
    known = {(one.id, one.marker) for one in then.approvals.all_published_summaries()} if then else set()
    published = now.approvals.all_published_summaries() if then and now and len(secrets) == 1 else []
    pending = then.approvals.pending_summary() if then else None
    return Change(
        fight=name,
        title=next(fight.title for fight in (then, now) if fight),
        round_now=standing(now).round if now else None,
        round_then=standing(then).round if then else None,
        is_over=then is not None and standing(then).state == "published",
        is_other=len(secrets) > 1,
        published_since=sorted({one.round for one in published if (one.id, one.marker) not in known}),
        was_publishing=pending is not None,
    )


def _sign_ins(backup: Backup, own: Config, db: Database) -> Iterator[SignIn]:
    known = same_forums(backup, own)
    polled = {fight.forum: name for name, fight in reversed(backup.config.fights.items()) if fight.polling}
    for name, fight in polled.items():
        forum = own.forums[known[name]] if name in known else backup.config.forums[name]
        has_variable = any(os.environ.get(variable or "") for variable in (forum.password_env, forum.cookie_env))
        has_session = name in known and Session.of(db, known[name]).state.get("cookies")
        if has_variable and name not in known:
            yield SignIn(host(forum.url), forum.login or "", fight, "variable")
        elif (forum.login or forum.cookie_env) and not (has_variable or has_session or password_of(forum)):
            yield SignIn(host(forum.url), forum.login or "", fight, "gm")
