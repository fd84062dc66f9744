"""Rules changed in mid-fight: what becomes of the fighters, the options and the GM's rulings under the new ones."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_origin

from roundkeeper.config.roster import column_name
from roundkeeper.config.rules import AnyRuleset
from roundkeeper.config.table import field_by_header, folded
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rulings import Change, Enter, Join, Ruling, SetOptions

Fields = dict[str, Any]
Renamed = Mapping[str, Mapping[str, str]]  # for "fields" and "options": the new name by the old, or ""


def fields_in(ruleset: AnyRuleset, fighters: Iterable[Fields]) -> list[str]:
    """The rules' own fields, and those that the GM has made up."""
    known = ruleset.fighter.model_fields
    return list(dict.fromkeys([*ruleset.columns, *(key for row in fighters for key in row if key not in known)]))


def renames(
    old: AnyRuleset, new: AnyRuleset, fighters: list[Fields], roster: list[Fields]
) -> dict[str, dict[str, str]]:
    """A field or an option is the same one if a new one still answers to its name or its header."""
    had = {name: old.columns.get(name, ()) for name in fields_in(old, fighters)}
    has = {name: new.columns.get(name, ()) for name in fields_in(new, roster)}
    if new.own_fields:
        has |= {name: () for name in had if name not in old.columns and name not in has}
    fields = {
        was: name if _is_list(old, was) == _is_list(new, name) else "" for was, name in _matched(had, has).items()
    }
    return {"fields": fields, "options": _matched(_options(old), _options(new))}


def composed(first: Renamed, then: Renamed) -> dict[str, dict[str, str]]:
    return {
        kind: {was: later.get(name, name) for was, name in first.get(kind, {}).items()} | dict(later)
        for kind, later in then.items()
    }


def carried_fighters(
    fighters: Iterable[Fields], new: AnyRuleset, renamed: Renamed, roster: list[Fields]
) -> list[Fields]:
    """Each keeps what the new rules still have, and takes from the roster what they add."""
    listed, known, carried = {folded(row["name"]): row for row in roster}, new.fighter.model_fields, []
    names = renamed.get("fields", {})
    for fighter in fighters:
        called = map(folded, (fighter["name"], *reversed(fighter.get("former_names", ()))))
        row = next((listed[name] for name in called if name in listed), {})
        added = {key: value for key, value in row.items() if key in new.columns}
        kept = {
            key: value
            for key, value in _renamed(fighter, names, known).items()
            if (key in known or (new.own_fields and key not in names)) and (value is not None or key not in added)
        }
        carried.append(added | kept)
    return carried


def require_fit(fighters: Iterable[Fields], ruleset: AnyRuleset) -> None:
    for fighter in fighters:
        try:
            ruleset.fighter.parse(fighter)
        except BadInputError as problem:
            problem.source, problem.place = fighter["name"], column_name(ruleset, problem.place)
            if problem.code == "invalid.missing":
                problem.code = "rules.no_value"
            raise


def carried_options(options: Fields, new: AnyRuleset, renamed: Renamed) -> Fields:
    known = new.options.model_fields
    return {key: value for key, value in _renamed(options, renamed.get("options", {}), known).items() if key in known}


def carried_ruling(ruling: Ruling, new: AnyRuleset, renamed: Renamed, roster: list[Fields]) -> Ruling:
    """What it sets of a field or an option that is gone stays in it, for the resolver to refuse."""
    match ruling:
        case Join():
            return ruling.model_copy(update={"fighter": carried_fighters([ruling.fighter], new, renamed, roster)[0]})
        case Change() | Enter():
            fields = _renamed(ruling.fields, renamed.get("fields", {}), new.fighter.model_fields)
        case SetOptions():
            fields = _renamed(ruling.fields, renamed.get("options", {}), new.options.model_fields)
        case _:
            return ruling
    return ruling.model_copy(update={"fields": fields})


def _renamed(values: Fields, names: Mapping[str, str], known: Mapping[str, Any]) -> Fields:
    return {key if key in known else names.get(key) or key: value for key, value in values.items()}


def _is_list(ruleset: AnyRuleset, name: str) -> bool:
    """«Оружие» is a number under some rules, and a list of weapons under others."""
    field = ruleset.fighter.model_fields.get(name)
    return field is not None and get_origin(field.annotation) in (list, dict)


def _options(ruleset: AnyRuleset) -> dict[str, Sequence[str]]:
    return {name: [ruleset.labels.get(f"option.{name}", name)] for name in ruleset.options.model_fields}


def _matched(old: Mapping[str, Sequence[str]], new: Mapping[str, Sequence[str]]) -> dict[str, str]:
    fresh = field_by_header({name: headers for name, headers in new.items() if name not in old})
    matched: dict[str, str] = {}
    for name, headers in old.items():
        found = (fresh[key] for key in map(folded, (name, *headers)) if key in fresh)
        if name not in new:
            matched[name] = next((one for one in found if one not in matched.values()), "")
    return matched
