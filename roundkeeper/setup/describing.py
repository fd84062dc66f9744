"""A new fight as the config will tell it. Nothing is written here."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from sqlite_utils import Database
from tomlkit import TOMLDocument

from roundkeeper.config.settings import Config
from roundkeeper.setup.answers import Answers
from roundkeeper.setup.document import config_of, open_document, with_table
from roundkeeper.store.fights import Ledger
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.sources import Recognised

# For copied text, which names neither its forum nor its room. Such a fight is not polled.
NO_FORUM, _NO_ROOM = "https://forum.invalid", "imported"
_LONGEST_NAME = 40


def described(
    file: Path, db: Database, answers: Answers, rooms: Sequence[Recognised], start: datetime | str
) -> tuple[TOMLDocument, str]:
    """The config with the fight, and the fight's name. Its files get names that are free."""
    document, found = open_document(file, answers.language), rooms[0]
    config = config_of(document, file)
    if answers.notify and answers.notify not in config.notify:
        document["notify"] = [*config.notify, answers.notify]
    variables = {"password_env": answers.password_env or None, "cookie_env": answers.cookie_env or None}
    document, forum = with_forum(document, file, found, answers.account.login, variables)
    name, account = _fight_name(config, db, answers), config_of(document, file).forums[forum]
    is_polled = answers.link or (found.url and found.address and (account.login or account.cookie_env))
    table = {
        "forum": forum,
        "ruleset": _free_file(config, Path(answers.ruleset).stem, ".toml") if answers.rulebook else answers.ruleset,
        "title": answers.title or answers.spare_title or None,
        "game": found.game,
        "rooms": [room.address or _NO_ROOM for room in rooms],
        "start": start,
        "deadline": answers.deadline or None,
        "publish": answers.publish or "manual",
        "polling": None if is_polled else False,
        "roster": answers.roster or _free_file(config, name, ".csv", "roster-"),
    }
    return with_table(document, "fights", name, table, config.language), name


def with_forum(
    document: TOMLDocument, file: Path, found: Recognised, login: str, more: dict[str, str | None]
) -> tuple[TOMLDocument, str]:
    """The config with the room's forum, and that forum's name. One that it has, under this login, is used again."""
    config, url = config_of(document, file), found.url or NO_FORUM
    for name, forum in config.forums.items():
        is_same_engine = bool(found.url) or forum.engine == found.engine
        if forum.url.rstrip("/").lower() == url.rstrip("/").lower() and is_same_engine and login in ("", forum.login):
            return document, name
    name = _free(_slug(urlsplit(found.url or "").hostname or found.engine), lambda name: name in config.forums)
    table = {"engine": found.engine, "url": url, "login": login or None, **more}
    return with_table(document, "forums", name, table, config.language), name


def _fight_name(config: Config, db: Database, answers: Answers) -> str:
    def is_taken(name: str) -> bool:
        # A fight that was taken out of the config would hand its rounds down to a namesake.
        return name in config.fights or Ledger(db, name).find() is not None

    if answers.name and is_taken(answers.name):
        raise BadInputError("setup.name_taken", name=answers.name)
    return answers.name or _free(_slug(answers.title), is_taken)


def _free_file(config: Config, wanted: str, suffix: str, prefix: str = "") -> str:
    def is_taken(stem: str) -> bool:
        return config.path(stem + suffix).exists() or stem + suffix == config.file.name.lower()

    return _free(prefix + _slug(wanted), is_taken) + suffix


def _slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:_LONGEST_NAME].strip("-") or "fight"


def _free(wanted: str, is_taken: Callable[[str], bool]) -> str:
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if not is_taken(name))
