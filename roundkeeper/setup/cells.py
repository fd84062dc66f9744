"""A roster's lines as text."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_args

import tomlkit

from roundkeeper.config.rules import AnyRuleset
from roundkeeper_resolver.records.fighters import Case
from roundkeeper_resolver.rulesets.tactical.sheet.cells import weapon_cell
from roundkeeper_templates.phrases import catalogue, phrase

Cells = dict[str, str]  # by field; empty ones are left out


@dataclass(frozen=True)
class Line:
    cells: Cells
    origin: int | None = None  # its place in the roster or the sheet as it was read


@dataclass(frozen=True)
class Notation:
    """How one roster's cells are read and written."""

    ruleset: AnyRuleset
    language: str
    is_inline: bool

    def fighter(self, cells: Cells) -> dict[str, Any]:
        fields = {key: as_value(key, cell) if self.is_inline else cell for key, cell in cells.items() if cell}
        return dict(self.ruleset.fighter.parse(fields).as_json())

    def cell(self, field: str, value: Any) -> str:
        labels = self.ruleset.labels
        if value is None:
            return ""
        if isinstance(value, bool):
            return phrase(self.language, "voice.value", value=value)
        if isinstance(value, list):
            return "; ".join(weapon_cell(item, self.language) if isinstance(item, dict) else item for item in value)
        if field == "forms":
            return ", ".join(value[case] for case in get_args(Case)) if len(value) == len(get_args(Case)) else ""
        if isinstance(value, dict):
            return ", ".join(f"{labels.get(f'status.{key}', key)} {count}" for key, count in value.items())
        key = f"field_value.{field}_{value}"
        is_built_in = key in catalogue(self.language) and f"field.{field}" not in labels
        return phrase(self.language, key) if is_built_in else labels.get(key, str(value))


def as_cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str) and "," not in item for item in value):
        return "; ".join(value)
    holder = tomlkit.array()
    holder.append(value)
    return holder.as_string()[1:-1]


def as_value(field: str, cell: str) -> Any:
    """A fighter takes text for any field, so only what `as_cell` writes as TOML is read as TOML."""
    is_toml = cell.startswith(("[", "{")) or cell.isdecimal() or cell in ("true", "false")
    if is_toml and field not in ("name", "side", "player", "aliases", "authors"):
        with suppress(RecursionError, ValueError):
            return tomllib.loads(f"value = {cell}")["value"]
    return cell
