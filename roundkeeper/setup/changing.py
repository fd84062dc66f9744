"""Changes keys of config.toml: checked whole, written in one step, and never over a change that the GM has not seen.

    change_config(file, {("fights", name, "deadline"): "48h", ("timezone",): None}, seen=stamp)

None takes a key out. `stamp` is what `stamp_of` gave for the same keys, in the same order, when the form was made.
"""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import tomlkit
from pydantic import BaseModel
from tomlkit import TOMLDocument

from roundkeeper.config.files import read_text, write_text
from roundkeeper.config.load import parse_config
from roundkeeper.config.settings import Config
from roundkeeper.digests import digest
from roundkeeper.store.locks import exclusive
from roundkeeper_resolver.records.problems import BadInputError, ProblemError

T = TypeVar("T")
Key = tuple[str, ...]
Changes = Mapping[Key, Any]


@contextmanager
def config_locked(file: Path) -> Iterator[None]:
    """Whatever rewrites the config holds this from its read to its write. A fight's lock is taken before it."""
    with exclusive(file, "config"):
        yield


def fight_keys(fight: str, names: Iterable[str]) -> list[Key]:
    return [("fights", fight, name) for name in names]


def of_fight(fight: str, **values: Any) -> dict[Key, Any]:
    return {("fights", fight, name): value for name, value in values.items()}


def stamp_of(config: Config, keys: Iterable[Key]) -> str:
    return ".".join(_digest(config, key) for key in keys)


def change_config(
    file: Path,
    changes: Changes,
    *,
    seen: str | None = None,
    check: Callable[[Config], object] | None = None,
    also: Callable[[Config, Config], Changes] = lambda *_: {},
) -> Config:
    """`check` is given the config as it would be, and may refuse it. `also` gives what follows from old and new."""
    with config_locked(file):
        text = read_text(file)
        before, wanted = parse_config(text, file), parse_config(_changed(text, changes), file)
        keys = touched({key: (_digest(before, key), _digest(wanted, key)) for key in changes}, seen)
        text = _changed(text, {key: changes[key] for key in keys})
        text = _changed(text, also(before, parse_config(text, file)))
        config = parse_config(text, file)
        if check:
            check(config)
        if keys:
            write_text(file.resolve(), text)
    return config


def touched(digests: Mapping[T, tuple[str, str]], seen: str | None) -> list[T]:
    """Those that a form changes, of the fields whose present and wanted values are given.

    A field that the GM left alone changes nothing, whatever has become of it since.
    """
    shown = [now for now, _ in digests.values()] if seen is None else seen.split(".")
    if len(shown) != len(digests):
        raise ProblemError("settings.changed_since")
    fields = []
    for (field, (now, wanted)), was in zip(digests.items(), shown, strict=True):
        if wanted not in (was, now):
            if now != was:
                raise ProblemError("settings.changed_since")
            fields.append(field)
    return fields


def _digest(config: Config, key: Key) -> str:
    value: Any = config
    for name in key:
        value = (dict(value) if isinstance(value, BaseModel) else value or {}).get(name)
    return digest(value)


def _changed(text: str, changes: Changes) -> str:
    expected = tomllib.loads(text)
    for key, value in changes.items():
        _put(expected, key, value)
        # tomlkit loses track of a table that stands in several places once it has been edited.
        document = tomlkit.parse(text)
        _put(document, key, value)
        text = document.as_string()
    if not _reads_as(text, expected):
        raise BadInputError("settings.unusual_layout")
    return text


def _put(table: TOMLDocument | dict[str, Any], key: Key, value: Any) -> None:
    *path, name = key
    inner: Any = table
    for part in path:
        if part not in inner:
            if value is None:
                return
            inner[part] = {} if type(inner) is dict else tomlkit.inline_table()
        inner = inner[part]
    if value is not None:
        inner[name] = value
    elif name in inner:
        del inner[name]


def _reads_as(text: str, expected: dict[str, Any]) -> bool:
    try:
        return _filled(tomllib.loads(text)) == _filled(expected)
    except tomllib.TOMLDecodeError:
        return False


def _filled(table: dict[str, Any]) -> dict[str, Any]:
    """A table that has lost its last key may or may not stay in the text."""
    inner = {name: _filled(value) if isinstance(value, dict) else value for name, value in table.items()}
    return {name: value for name, value in inner.items() if value != {}}
