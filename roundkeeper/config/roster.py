"""A fight's fighters, from its inline tables or its roster file."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import Field

from roundkeeper.config.files import read_text
from roundkeeper.config.load import located
from roundkeeper.config.rules import AnyRuleset, load_rules
from roundkeeper.config.settings import Config
from roundkeeper.config.table import Columns, Row, folded, read_table
from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.records.fighters import COMMON_COLUMNS
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import MOST_FIGHTERS

Fields = dict[str, Any]
_COUNT_COLUMN = {"count": ("Количество", "Count", "Кол-во")}


class _Group(Record):
    count: int = Field(default=1, ge=1, le=MOST_FIGHTERS)


def columns_of(ruleset: AnyRuleset) -> Columns:
    return {**COMMON_COLUMNS, **ruleset.columns, **_COUNT_COLUMN}


def table_rows(text: str, ruleset: AnyRuleset) -> list[Row]:
    return read_table(text, columns_of(ruleset), own_fields=ruleset.own_fields)


def column_name(ruleset: AnyRuleset, field: str) -> str:
    """A field as a message names it."""
    columns = columns_of(ruleset)
    return f"{columns[field][0]} ({field})" if field in columns else field


def load_roster(config: Config, fight: str, ruleset: "AnyRuleset | None" = None) -> list[Fields]:
    """Also checks the fight's rules and options, which the config alone does not."""
    settings, ruleset = config.fights[fight], ruleset or load_rules(config, fight).ruleset
    with located(config.file, f"fights.{fight}"):
        ruleset.options.parse(settings.options, place="options")
        if settings.roster is None:
            return parse_inline(settings.fighters, ruleset)
    file = config.path(settings.roster)
    return parse_roster(read_text(file), ruleset, file)


def parse_inline(tables: list[Fields], ruleset: AnyRuleset) -> list[Fields]:
    return _fighters({f"fighters[{index}]": fields for index, fields in enumerate(tables)}, ruleset)


def parse_roster(text: str, ruleset: AnyRuleset, file: Path) -> list[Fields]:
    with located(file):
        rows = {str(row.line): row.cells for row in table_rows(text, ruleset)}
    try:
        return _fighters(rows, ruleset)
    except BadInputError as problem:
        # In a table, a GM looks for a line and a header.
        line, _, field = problem.place.partition(".")
        field = field.partition(".")[0].partition("[")[0]
        problem.source = f"{file}:{line}" if line else str(file)
        problem.place = column_name(ruleset, field)
        if problem.code == "invalid.missing":
            problem.code = "invalid.blank_cell"
        raise


def _fighters(rows: dict[str, Fields], ruleset: AnyRuleset) -> list[Fields]:
    fighters: dict[str, Fields] = {}
    for place, fields in rows.items():
        for member in members_of(fields, place):
            fighter = ruleset.fighter.parse(member, place=place)
            if folded(fighter.name) in fighters:
                raise BadInputError("roster.name_twice", place=f"{place}.name", name=fighter.name)
            fighters[folded(fighter.name)] = fighter.model_dump(mode="json", exclude_defaults=True)
        if len(fighters) > MOST_FIGHTERS:
            raise BadInputError("roster.too_many", most=MOST_FIGHTERS)
    if not fighters:
        raise BadInputError("roster.empty")
    return _with_one_spelling_of_each_side(list(fighters.values()))


def members_of(fields: Fields, place: str = "") -> Iterator[Fields]:
    """A row with a count stands for that many numbered fighters."""
    member = {key: value for key, value in fields.items() if key != "count"}
    count = _Group.parse({"count": fields.get("count", 1)}, place=place).count
    if count == 1 or "name" not in member:
        yield member
    else:
        yield from (member | {"name": f"{member['name']} {number}"} for number in range(1, count + 1))


def _with_one_spelling_of_each_side(fighters: list[Fields]) -> list[Fields]:
    spellings = Counter(fighter["side"] for fighter in fighters if "side" in fighter)
    usual: dict[str, str] = {}
    for side in sorted(spellings, key=lambda side: (-spellings[side], side.isupper() or side.islower())):
        usual.setdefault(folded(side), side)
    return [
        fighter | {"side": usual[folded(fighter["side"])]} if "side" in fighter else fighter for fighter in fighters
    ]
