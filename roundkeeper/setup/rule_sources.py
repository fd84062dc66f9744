"""Where a fight's rules are written: the config, the rulebook's file, and the roster that goes with them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from roundkeeper.config.files import read_text, write_bytes, write_text
from roundkeeper.config.rules import is_file
from roundkeeper.config.settings import Config
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.changing import change_config, of_fight
from roundkeeper.store.decisions import Entry
from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.records.problems import BadInputError

_CONFIG_KEYS = ("ruleset", "options", "fighters")


class Sources(Record):
    ruleset: str
    options: dict[str, Any]
    fighters: list[dict[str, Any]]
    book: str | None  # the text of the file that `ruleset` names, if there is one to read
    table: str | None  # and that of the roster's file


def sources_of(fight: Fight) -> Sources:
    settings = fight.settings
    book = text_of(fight.config, settings.ruleset) if is_file(settings.ruleset) else None
    table = text_of(fight.config, settings.roster) if settings.roster else None
    return Sources(**settings.model_dump(mode="json", include=set(_CONFIG_KEYS)), book=book, table=table)


def text_of(config: Config, named: str) -> str | None:
    with suppress(BadInputError):
        return read_text(config.path(named)) if config.path(named).is_file() else None
    return None


def sharing(fight: Fight, named: str, key: str = "ruleset") -> list[str]:
    """The titles of the other fights whose `key` names this file."""
    file = fight.config.path(named).resolve()
    return [
        settings.title or name
        for name, settings in fight.config.fights.items()
        if name != fight.name and (theirs := getattr(settings, key)) and (key != "ruleset" or is_file(theirs))
        if fight.config.path(theirs).resolve() == file
    ]


@contextmanager
def rewritten(fight: Fight, new: Sources) -> Iterator[None]:
    """Writes what differs, and puts it back if the block fails. The caller holds the fight's lock.

    The config goes last, so that it never names a file that is not there yet.
    """
    old, written = sources_of(fight), dict[Path, bytes | None]()
    try:
        for named, text in ((new.ruleset, new.book), (fight.settings.roster, new.table)):
            if named and text is not None and text != text_of(fight.config, named):
                file = fight.config.path(named).resolve()
                before = file.read_bytes() if file.is_file() else None
                write_text(file, text)
                written[file] = before
        _configure(fight, new)
        yield
    except Exception:
        _configure(fight, old)
        for file, data in written.items():
            if data is None:
                file.unlink()
            else:
                write_bytes(file, data)
        raise


def differences(was: Sources, now: Sources) -> dict[str, Any]:
    """For the entry of the log, which `put_back` reads."""
    keys = {key for key, value in was if value != getattr(now, key)}
    keys |= {"ruleset", "book"} if keys & {"ruleset", "book"} else set()
    return {"was": was.model_dump(include=keys), "now": now.model_dump(include=keys)}


@contextmanager
def put_back(fight: Fight, entry: Entry) -> Iterator[None]:
    """For `undo`. Files that were changed again since are left, and the round then warns that they differ."""
    written, present = entry.params.get("sources"), sources_of(fight)
    if not written or present.model_dump(include=set(written["now"])) != written["now"]:
        yield
        return
    was = present.model_copy(update=written["was"])
    is_shared = bool(sharing(fight, present.ruleset))
    # Only a file that the entry itself wrote is written back.
    book = None if is_shared or was.ruleset != present.ruleset else was.book
    with rewritten(fight, was.model_copy(update={"book": book})):
        yield
    if entry.params["is_new_file"] and was.ruleset != present.ruleset and not is_shared:
        fight.config.path(present.ruleset).unlink(missing_ok=True)


def _configure(fight: Fight, new: Sources) -> None:
    old = sources_of(fight)
    if keys := {key: getattr(new, key) or None for key in _CONFIG_KEYS if getattr(new, key) != getattr(old, key)}:
        fight.follow(change_config(fight.config.file, of_fight(fight.name, **keys)))
