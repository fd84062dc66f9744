"""Fits a fight's roster and options to other rules. Nothing is written here."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from roundkeeper.config.roster import Fields, columns_of, members_of, parse_inline, parse_roster, table_rows
from roundkeeper.config.rules import AnyRuleset, load_rules
from roundkeeper.config.table import field_by_header, header_key, is_note, read_grid, write_table
from roundkeeper.fights.fight import Fight
from roundkeeper.rounds.rule_changes import carried_options, renames
from roundkeeper.setup.cells import as_cell, as_value
from roundkeeper.setup.roster import header_of
from roundkeeper.setup.rule_sources import Sources
from roundkeeper_resolver.records.problems import BadInputError

Values = Mapping[tuple[str, str], str]  # what the GM typed, by field and fighter; the fighter "" stands for all


@dataclass
class Refit:
    sources: Sources
    roster: list[Fields] = field(default_factory=list)  # empty if there is a `fault`
    fault: BadInputError | None = None
    set_aside: list[str] = field(default_factory=list)  # the headers of columns that the rules no longer read
    dropped_options: list[str] = field(default_factory=list)
    # Where the roster does not fit as it is: the fields to fill in, and each row's cells.
    asked: list[str] = field(default_factory=list)
    rows: list[dict[str, str]] = field(default_factory=list)
    faulty: set[tuple[str, str]] = field(default_factory=set)  # cells, by field and fighter


def refit(fight: Fight, sources: Sources, new: AnyRuleset, values: Values) -> Refit:
    olds = _written_for(fight)
    result = Refit(sources)
    _fit_options(result, olds, new)
    try:
        if fight.settings.roster is None:
            _fit_inline(result, olds, new, values, fight.config.language)
            result.roster = parse_inline(result.sources.fighters, new)
        elif sources.table is None:
            raise BadInputError("file.missing", source=fight.settings.roster)
        else:
            _fit_table(result, olds, new, values, fight.config.language)
            result.roster = parse_roster(result.sources.table or "", new, fight.config.path(fight.settings.roster))
    except BadInputError as problem:
        result.fault = result.fault or problem
    return result


def _written_for(fight: Fight) -> list[AnyRuleset]:
    """The rules in force, and those that the config names."""
    found = [fight.ruleset] if fight.ledger.find() else []
    with suppress(BadInputError):
        found.append(load_rules(fight.config, fight.name).ruleset)
    return found


def _fit_options(result: Refit, olds: list[AnyRuleset], new: AnyRuleset) -> None:
    renamed = {was: name for old in olds for was, name in renames(old, new, [], [])["options"].items()}
    kept: Fields = {}
    for key, value in result.sources.options.items():
        carried = carried_options({key: value}, new, {"options": renamed})
        try:
            new.options.parse(carried)
        except BadInputError as problem:
            carried = carried if problem.code == "invalid.missing" else {}
        kept |= carried
        if not carried:
            result.dropped_options.append(key)
    result.sources = result.sources.model_copy(update={"options": kept})


def _field_now(header: str, olds: list[AnyRuleset], new: AnyRuleset) -> str | None:
    """The field of the new rules that a column holds, "" for one that they drop, and None for one that none had."""
    found = field_by_header(columns_of(new)).get(header_key(header))
    for old in reversed(olds):
        if was := field_by_header(old.columns).get(header_key(header)):
            becomes = was if was in new.columns else renames(old, new, [], [])["fields"].get(was, "")
            return becomes and (found or becomes)
    return found


def _is_set_aside(header: str, now: str | None, olds: list[AnyRuleset], new: AnyRuleset) -> bool:
    """Rules that take any column for a field would show players the GM's notes, and figures that were secret."""
    if now or not header.strip() or header.startswith(("#", "№")):
        return False
    if new.own_fields:
        return now == "" or (bool(olds) and not any(old.own_fields for old in olds))
    return not is_note(header)


def _fit_table(result: Refit, olds: list[AnyRuleset], new: AnyRuleset, values: Values, language: str) -> None:
    columns = {name: headers for rules in (*olds, new) for name, headers in columns_of(rules).items()}
    grid, place = read_grid(result.sources.table or "", columns)
    as_read, known = [list(line) for line in grid], field_by_header(columns_of(new))
    header, fields = [], [_field_now(cell, olds, new) for cell in grid[place]]
    for column, (cell, now) in enumerate(zip(grid[place], fields, strict=True)):
        back = known.get(header_key(cell[1:])) if cell.startswith("#") else None
        if back in new.columns and back not in fields and not any(back in old.columns for old in olds):
            fields[column], cell = back, cell[1:]
        elif now and header_key(cell) not in known:
            cell = header_of(new, language, now)
        elif _is_set_aside(cell, now, olds, new):
            result.set_aside += [cell] if any(any(line[column : column + 1]) for line in grid[place + 1 :]) else []
            cell = f"#{cell}"
        header.append(cell)
    grid = [header if line == as_read[place] else line for line in grid]
    rows = table_rows(write_table(grid[0], grid[1:]), new)
    _ask(result, [row.cells for row in rows], olds, new)
    for row in rows:
        for name, cell in _typed(result, row.cells, values).items():
            if name not in fields:
                header += [""] * (max(map(len, grid)) - len(header)) + [header_of(new, language, name)]
                fields += [None] * (len(header) - len(fields) - 1) + [name]
            line = grid[row.line - 1]
            line += [""] * (len(header) - len(line))
            line[fields.index(name)] = cell
    _find_fault(result, [row.cells | _typed(result, row.cells, values) for row in rows], new, language)
    if grid != as_read:
        result.sources = result.sources.model_copy(update={"table": write_table(grid[0], grid[1:])})


def _fit_inline(result: Refit, olds: list[AnyRuleset], new: AnyRuleset, values: Values, language: str) -> None:
    fighters, names = [], {}
    for key in dict.fromkeys(key for fighter in result.sources.fighters for key in fighter):
        now = key if key in new.fighter.model_fields else _field_now(key, olds, new)
        if now or (new.own_fields and not _is_set_aside(key, now, olds, new)):
            names[key] = now or key
        else:
            result.set_aside.append(next((header_of(old, language, key) for old in olds if key in old.columns), key))
    rows = [{names[key]: value for key, value in one.items() if key in names} for one in result.sources.fighters]
    _ask(result, rows, olds, new)
    for row, cells in zip(rows, result.rows or [{}] * len(rows), strict=True):
        fighters.append(row | {name: as_value(name, cell) for name, cell in _typed(result, cells, values).items()})
    _find_fault(result, fighters, new, language)
    result.sources = result.sources.model_copy(update={"fighters": fighters})


def _ask(result: Refit, rows: list[Fields], olds: list[AnyRuleset], new: AnyRuleset) -> None:
    """For the fields at fault, and then for all that the rules add."""
    faults = [(fault.first_key, row.get("name", "")) for row in rows if (fault := _fault(row, new))]
    at_fault, result.faulty = [name for name, _ in faults if name in new.columns], set(faults)
    added = [name for name in new.columns if not (olds and name in olds[0].columns) and name != "statuses"]
    needed = [name for name in added if new.fighter.model_fields[name].is_required()]
    if at_fault or (added and any(not name for name, _ in faults)):
        result.asked = list(dict.fromkeys([*at_fault, *needed, *added]))
        result.rows = [{key: as_cell(value) for key, value in row.items()} for row in rows]


def _typed(result: Refit, cells: Mapping[str, str], values: Values) -> dict[str, str]:
    """A value for all fills only the cells that are empty or at fault."""
    typed, fighter = {}, cells.get("name", "")
    for name in result.asked:
        is_open = name not in cells or (name, fighter) in result.faulty
        if cell := values.get((name, fighter)) or (is_open and values.get((name, ""))):
            typed[name] = " ".join(cell.split())
    return typed


def _find_fault(result: Refit, rows: list[Fields], new: AnyRuleset, language: str) -> None:
    for row in rows:
        if fault := _fault(row, new):
            fault.source, fault.place = str(row.get("name", "")), header_of(new, language, fault.first_key)
            result.fault = fault
            return


def _fault(row: Fields, ruleset: AnyRuleset) -> BadInputError | None:
    try:
        ruleset.fighter.parse(next(members_of(row)))
    except BadInputError as problem:
        return problem
    return None
