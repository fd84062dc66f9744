"""From a rulebook's text to its records, or to one message about its first mistake."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from roundkeeper_resolver.records.base import nearest
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.rulesets.rulebook.book import PASS, Book
from roundkeeper_resolver.rulesets.rulebook.checks.clashes import check_clashes
from roundkeeper_resolver.rulesets.rulebook.checks.conditions import check_conditions
from roundkeeper_resolver.rulesets.rulebook.checks.extension import check_extension
from roundkeeper_resolver.rulesets.rulebook.checks.formulas import check_formulas
from roundkeeper_resolver.rulesets.rulebook.checks.gaps import check_gaps
from roundkeeper_resolver.rulesets.rulebook.checks.keys import as_book, check_headers
from roundkeeper_resolver.rulesets.rulebook.checks.lines import Lines
from roundkeeper_resolver.rulesets.rulebook.checks.mistake import MistakeError, Path
from roundkeeper_resolver.rulesets.rulebook.checks.reports import check_reports
from roundkeeper_resolver.rulesets.rulebook.checks.settings import check_settings
from roundkeeper_resolver.rulesets.rulebook.checks.structure import check_structure
from roundkeeper_resolver.rulesets.rulebook.checks.table_keys import check_table_keys
from roundkeeper_resolver.rulesets.rulebook.checks.tables import check_tables
from roundkeeper_resolver.rulesets.rulebook.checks.toml_syntax import parsed
from roundkeeper_resolver.rulesets.rulebook.extending import Data, marked, merged, own_path, unmarked

SHIPPED = ("skirmish", "brawl", "duel", "pool", "d20", "freeform")
TACTICAL = "tactical"
# Each relies on those before it.
_CHECKS = (
    check_extension,
    check_clashes,
    check_structure,
    check_tables,
    check_formulas,
    check_table_keys,
    check_conditions,
    check_settings,
    check_reports,
    check_gaps,
)


@cache
def shipped_text(name: str) -> str:
    return files("roundkeeper_resolver.rulesets").joinpath("books", f"{name}.toml").read_text(encoding="utf-8")


@lru_cache(maxsize=8)
def load(text: str, source: str = "") -> Book:
    """Raises BadInputError. `source` names the file."""
    if shipped := next((name for name in SHIPPED if text == shipped_text(name)), None):
        return _shipped(shipped)
    return checked(text, source)


def checked(text: str, source: str = "") -> Book:
    """As `load`, which spares a shipped book the checks that the tests have run on it."""
    try:
        own = marked(parsed(_cleaned(text)))
        check_headers(Lines(_cleaned(text)).headers)
        data = _whole(own)
    except MistakeError as mistake:
        raise _located(mistake, text, source, None) from None
    try:
        book = as_book(data)
        for check in _CHECKS:
            check(book)
    except MistakeError as mistake:
        raise _located(mistake, text, source, data) from None
    return book


def located(mistake: MistakeError, text: str, source: str) -> BadInputError:
    """For a mistake at a place in the book that `text` loads as."""
    return _located(mistake, text, source, _whole(marked(parsed(_cleaned(text)))))


def _cleaned(text: str) -> str:
    """A Markdown fence that was copied with the book leaves empty lines, so the others keep their numbers."""
    text = unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text.lstrip("\ufeff")))
    return re.sub(r"(?m)^```\w*[ \t]*$", "", text) if text.lstrip().startswith("```") else text


def _located(mistake: MistakeError, text: str, source: str, data: Data | None) -> BadInputError:
    """With no merged `data`, the path is one in the text. What the GM inherited is blamed on their `extends`."""
    line, is_inherited = mistake.line, False
    if mistake.path and line is None:
        lines = Lines(_cleaned(text))
        line = lines.nearest(own_path(data, mistake.path) if data else mistake.path)
        if line is None and ("extends",) in lines.of:
            line, is_inherited = lines.of["extends",], True
    return BadInputError(
        "rulebook.mistake",
        source=source,
        line=line,
        trail=_trail(data, mistake.path),
        is_inherited=is_inherited,
        fault=mistake.code,
        details=mistake.params,
    )


def _trail(data: Any, path: Path) -> list[str]:
    """The way to a place in the GM's own terms: `action «attack»`, `outcome 2`, `when`."""
    trail: list[str] = []
    for step in path:
        if isinstance(step, str):
            trail.append(step[:60])
            data = data.get(step) if isinstance(data, dict) else None
        elif isinstance(data, list) and step < len(data) and isinstance(data := data[step], dict):
            trail[-1] += f" «{str(data['name'])[:60]}»" if data.get("name") else f" {step + 1}"
    return trail


@cache
def _shipped(name: str) -> Book:
    return as_book(_whole(marked(tomllib.loads(shipped_text(name)))))


def _whole(own: Data) -> Data:
    """The GM's data over that of the rules which it extends."""
    name = own.get("extends", "")
    if name == TACTICAL:
        book = merged({"title": "Тактический бой"}, own)
        book["summary"] = TACTICAL
        return book
    base = tomllib.loads(files(__package__).joinpath("common.toml").read_text(encoding="utf-8"))
    if name in SHIPPED:
        base = unmarked(merged(base, marked(tomllib.loads(shipped_text(name)))))
    elif name != "":
        known, name = (*SHIPPED, TACTICAL), str(name)[:60]
        raise MistakeError("unknown_base", ("extends",), name=name, nearest=nearest(name, known), known=known)
    book = merged(base, own)
    book["extends"] = ""
    if isinstance(book["action"], list):  # of two actions that fit a player's words, the earlier is read
        book["action"].sort(key=lambda action: isinstance(action, dict) and action.get("name") == PASS)
    return book
