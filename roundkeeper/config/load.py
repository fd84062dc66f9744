"""Reads config.toml, and checks what its tables say of each other."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from roundkeeper.config.files import as_text, read_bytes, read_text
from roundkeeper.config.settings import Config, FightSettings, Settings
from roundkeeper.config.times import parse_moment
from roundkeeper_resolver.records.base import nearest
from roundkeeper_resolver.records.problems import BadInputError


def load_config(file: Path) -> Config:
    if not file.exists():
        raise BadInputError("config.missing", source=str(file))
    return parse_config(read_text(file), file)


def as_it_is_now(config: Config) -> Config:
    """For work that began a while ago. While the file is broken, the config that it began with."""
    try:
        return _parsed(read_bytes(config.file), config.file)
    except BadInputError:
        return config


@lru_cache(maxsize=1)
def _parsed(data: bytes, file: Path) -> Config:
    return parse_config(as_text(data, file), file)


def parse_config(text: str, file: Path) -> Config:
    with located(file):
        config = Config.model_construct(file=file, **dict(Settings.parse(_tables(text))))
    for name, fight in config.fights.items():
        with located(file, f"fights.{name}"):
            _check_fight(fight, config)
    return config


@contextmanager
def located(file: Path, table: str = "") -> Iterator[None]:
    """Tells bad input that does not know its file where it stands."""
    try:
        yield
    except BadInputError as problem:
        if not problem.source:
            problem.source = str(file)
            problem.place = ".".join(filter(None, (table, problem.place)))
        raise


def require_known(value: str, known: Collection[str], place: str = "") -> None:
    if value not in known:
        choices = ", ".join(list(known)[:20])
        raise BadInputError("config.unknown", place=place, value=value, nearest=nearest(value, known), choices=choices)


def _tables(text: str) -> dict[str, object]:
    try:
        tables = tomllib.loads(text)
        _check_values(tables, "")
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        number = int(found[1]) if found else text.rstrip().count("\n") + 1
        # The line itself is not shown, since it may hold a notification's token.
        line = text.split("\n")[number - 1]
        raise BadInputError(_syntax_fault(line, str(error)), line=number) from None
    except (RecursionError, ValueError):
        raise BadInputError("file.too_deep") from None
    return tables


def _check_values(value: object, place: str) -> None:
    """TOML can write what no key takes, and what neither a message, a path nor the database can hold."""
    if isinstance(value, dict):
        for key, inner in value.items():
            _check_values(inner, f"{place}.{key}" if place else key)
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            _check_values(inner, f"{place}[{index}]")
    elif isinstance(value, int | float) and not -(2**63) <= value < 2**63:
        raise BadInputError("config.number", place=place)
    elif isinstance(value, str) and "\0" in value:
        raise BadInputError("config.null", place=place)


def _syntax_fault(line: str, error: str) -> str:
    if "twice" in error or "overwrite" in error:
        return "config.twice"
    if "\\" in line:
        return "config.backslash"
    if re.search("=\\s*\\[?[«“„‘]|\xa0", line):
        return "config.typography"
    return "config.syntax"


def _check_fight(fight: FightSettings, config: Config) -> None:
    require_known(fight.forum, config.forums, "forum")
    for room in fight.summary_rooms:
        require_known(room, fight.rooms, "summary_rooms")
    threads = [*fight.rooms, *fight.private_rooms, *(fight.discussion or [])]
    if len(set(threads)) < len(threads):
        raise BadInputError("config.room_twice", place="rooms")
    if bool(fight.roster) == bool(fight.fighters):
        raise BadInputError("config.one_roster")
    looks_like_time = re.match(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]", fight.start)
    if looks_like_time and parse_moment(fight.start, config.zone) is None:
        raise BadInputError("config.start", place="start", value=fight.start)
