"""Signs the GM in to a forum, and keeps what will let the worker in later."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sqlite_utils import Database

from roundkeeper import clock
from roundkeeper.config.credentials import keep_password, uses_keyring
from roundkeeper.config.settings import Config
from roundkeeper.config.sites import site_of
from roundkeeper.store.database import database_in_memory, transaction
from roundkeeper.store.health import Session, Wait
from roundkeeper.sync.connection import Connection
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.protocol import SessionLostError, Thread, Window
from roundkeeper_scraper.registry import connect

Kept = Literal["keyring", "session"]


@dataclass(frozen=True)
class Account:
    login: str = ""
    password: str = field(default="", repr=False)
    cookie: str = field(default="", repr=False)

    @property
    def has_secret(self) -> bool:
        return bool(self.password or self.cookie)


@dataclass(repr=False)
class Trial:
    """A sign-in that the forum has taken, and that is not yet kept anywhere."""

    account: Account
    connection: Connection  # it serves only inside `on_trial`
    session: dict[str, Any] | None = None  # None where the kept one served


@contextmanager
def on_trial(config: Config, db: Database, fight: str, account: Account, *, is_new: bool) -> Iterator[Trial]:
    """The way to the fight's forum, under this account. A new forum's or a new secret's session stays in memory."""
    settings = config.fights[fight]
    name, account = settings.forum, account if settings.polling else Account()
    if not is_new and not account.has_secret:
        yield Trial(account, Connection(config, db, name))
        return
    if account.has_secret and not config.forums[name].login:
        raise BadInputError("setup.no_login")
    with database_in_memory() as scratch:
        for wait in Wait.select(db, "forum = ?", [name]):
            wait.save(scratch)
        if account.cookie:
            Session(forum=name, state=_session_of_cookie(config, fight, account.cookie)).save(scratch)
        trial = Trial(account, Connection(config, scratch, name, account.password))
        if account.password and not account.cookie:
            trial.connection.call(trial.connection.forum.sign_in)
        yield trial
        trial.session = Session.of(scratch, name).state


def keep_account(config: Config, db: Database, name: str, trial: Trial) -> Kept | None:
    """A password is kept only in the keyring. The session is kept in any case."""
    forum, account = config.forums[name], trial.account
    if trial.session:
        with transaction(db):
            Session(forum=name, state=trial.session).save(db)
    if not account.has_secret:
        return None
    is_asked_of_keyring = not account.cookie and uses_keyring(forum)
    return "keyring" if is_asked_of_keyring and keep_password(forum, account.password) else "session"


def _session_of_cookie(config: Config, fight: str, cookie: str) -> dict[str, Any]:
    """The browser's session becomes the worker's own."""
    settings = config.fights[fight]
    site = site_of(config, settings.forum)
    forum = connect(replace(site, cookie=cookie), {})
    try:
        forum.read(Thread(settings.rooms[0], game=settings.game), Window(since=clock.now()))
        forum.confirm_session()
    except SessionLostError:
        raise BadInputError("forum.cookie_expired") from None
    return forum.state() | {"owner": connect(site, {}).state()["owner"]}
