"""A roster as a sheet of text cells, whether it lives in a CSV file or in the config."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from shutil import copy
from typing import Any

from roundkeeper.config.files import read_text, write_text
from roundkeeper.config.roster import columns_of, load_roster, parse_roster, table_rows
from roundkeeper.config.rules import AnyRuleset, load_rules
from roundkeeper.config.settings import Config
from roundkeeper.config.table import write_table
from roundkeeper.fights.beginning import is_untouched
from roundkeeper.fights.drafting import current_draft, open_round_file
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.log import effect_since
from roundkeeper.fights.roster import accepted_roster, plan_for, present_fighters
from roundkeeper.fights.standing import standing
from roundkeeper.operations.roster import accept_roster, can_accept_roster
from roundkeeper.rounds.roster_changes import SheetEdits
from roundkeeper.setup.cells import Cells, Line, Notation, as_cell, as_value
from roundkeeper.setup.changing import config_locked
from roundkeeper.setup.document import config_of, open_document
from roundkeeper.setup.forum_names import with_forum_names
from roundkeeper.setup.sheet import SheetLine, edits_of, sheet_lines
from roundkeeper_resolver.records.fighters import id_of
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_scraper.protocol import Character
from roundkeeper_templates.phrases import phrase


@dataclass(frozen=True)
class Sheet:
    lines: list[Line]
    stamp: str  # changes whenever the roster or the lines do
    of_the_fight: list[SheetLine] | None = None  # None: they are the roster's own lines
    file_differs: bool = False


@dataclass(frozen=True)
class Saved:
    backup: Path | None  # the old file's copy, if that held anything more
    old_names: dict[str, str]  # those that stay as aliases, by the new name


def usual_fields(ruleset: AnyRuleset) -> list[str]:
    return ["name", "side", *ruleset.columns, "player", "aliases", "gender"]


def fields_of(ruleset: AnyRuleset, lines: Sequence[Line]) -> list[str]:
    return list(dict.fromkeys([*usual_fields(ruleset), *(field for line in lines for field in line.cells)]))


def header_of(ruleset: AnyRuleset, language: str, field: str) -> str:
    headers = columns_of(ruleset).get(field)
    return field if headers is None else field.replace("_", " ").capitalize() if language == "en" else headers[0]


def roster_ruleset(fight: Fight) -> AnyRuleset:
    """The roster is written for the config's rules, or for the fight's own while those cannot be read."""
    try:
        return load_rules(fight.config, fight.name).ruleset
    except BadInputError:
        return fight.ruleset


def blank_roster(ruleset: AnyRuleset, language: str, characters: Sequence[Character]) -> str:
    lines = []
    for character in characters:
        cells = {"name": character.name, "player": "" if character.npc else character.player or ""}
        if character.npc and "npc" in ruleset.columns:
            cells["npc"] = phrase(language, "voice.value", value=True)
        lines.append(Line(cells))
    return _as_csv(ruleset, language, lines)


def roster_fault(config: Config, fight: str) -> BadInputError | None:
    try:
        load_roster(config, fight)
    except BadInputError as problem:
        return problem
    return None


def read_lines(fight: Fight) -> list[Line]:
    """They need not make valid fighters yet."""
    if fight.settings.roster is None:
        rows = [{field: as_cell(value) for field, value in row.items()} for row in fight.settings.fighters]
    else:
        rows = pasted_cells(fight, read_text(fight.config.path(fight.settings.roster)))
    return [Line(cells, place) for place, cells in enumerate(rows)]


def pasted_cells(fight: Fight, text: str) -> list[Cells]:
    return [row.cells for row in table_rows(text, roster_ruleset(fight))]


def read_sheet(fight: Fight) -> Sheet:
    """The fighters as the fight has them. The roster's own lines until it is under way, or if those are at fault."""
    written, row = read_lines(fight), fight.ledger.find()
    if row and not is_untouched(fight, row) and can_accept_roster(fight):
        with suppress(BadInputError):
            file = open_round_file(fight)
            plan = plan_for(fight, file, load_roster(fight.config, fight.name), SheetEdits())
            own = sheet_lines(_notation(fight), written, accepted_roster(fight), present_fighters(file), plan)
            lines = [Line(line.shown, place) for place, line in enumerate(own)]
            return Sheet(lines, roster_stamp(fight, lines), own, bool(plan.rulings or plan.questions))
    return Sheet(written, roster_stamp(fight))


def roster_stamp(fight: Fight, shown: Sequence[Line] = ()) -> str:
    content = repr(fight.settings.fighters).encode()
    if fight.settings.roster:
        with suppress(OSError):
            content = fight.config.path(fight.settings.roster).read_bytes()
    return sha256(content + repr(list(shown)).encode()).hexdigest()


def sheet_of(fight: Fight) -> Sheet:
    """With no lines if the roster cannot be read, so that it can still be replaced."""
    try:
        return read_sheet(fight)
    except BadInputError:
        return Sheet([], roster_stamp(fight))


def save_roster(fight: Fight, lines: Sequence[Line], stamp: str, *, is_pasted: bool = False) -> Saved:
    """Writes a valid roster and takes it into the fight."""
    with fight.locked():
        now, sheet, backup, edits = standing(fight), sheet_of(fight), None, SheetEdits()
        if now.state in ("approved", "published"):
            raise ProblemError("round.frozen", round=now.round)
        if stamp != sheet.stamp:
            raise ProblemError("setup.roster_moved_on")
        old_names: dict[str, str] = {}
        if sheet.of_the_fight and not is_pasted:
            lines, edits = edits_of(_notation(fight), sheet.of_the_fight, lines)
        else:
            lines, old_names = with_forum_names(sheet.lines, lines)
            ids = {one.shown.get("name"): id_of(one.fighters[0]) for one in sheet.of_the_fight or ()}
            edits = SheetEdits({new: ids[old] for new, old in old_names.items() if old in ids})
        saved, before = fight, fight.drafts.draft()
        if fight.settings.roster is None:
            with config_locked(fight.config.file):
                saved = Fight(_save_inline(fight, lines), fight.db, fight.name)
        else:
            backup = _save_csv(fight, fight.config.path(fight.settings.roster), lines, back_up=sheet.file_differs)
    # A fight in which nothing has happened yet just starts over from the new roster, and needs no rulings.
    current_draft(saved)
    if can_accept_roster(saved):
        accept_roster(saved, edits)
        with saved.locked():
            fight.effect = effect_since(saved, before) if before else None
    return Saved(backup, old_names)


def _notation(fight: Fight) -> Notation:
    return Notation(roster_ruleset(fight), fight.config.language, is_inline=fight.settings.roster is None)


def _save_csv(fight: Fight, file: Path, lines: Sequence[Line], *, back_up: bool) -> Path | None:
    ruleset = roster_ruleset(fight)
    text = _as_csv(ruleset, fight.config.language, lines)
    try:
        parse_roster(text, ruleset, file)
    except BadInputError as problem:
        number = problem.source.removeprefix(f"{file}:")
        # The first line is the header.
        raise _pointing(problem, int(number) - 2 if number.isdecimal() else None, lines) from None
    backup = _back_up(file) if file.exists() and (back_up or not _is_only_cells(fight, file)) else None
    write_text(file, text)
    return backup


def _save_inline(fight: Fight, lines: Sequence[Line]) -> Config:
    file = fight.config.file
    if not lines:
        raise BadInputError("roster.empty")
    document = open_document(file, fight.config.language)
    tables, old = document["fights"][fight.name]["fighters"], read_lines(fight)
    kept = {line.origin: line for line in lines if line.origin in range(len(old))}
    for place in reversed(range(len(old))):
        if place in kept:
            _update(tables[place], old[place].cells, kept[place].cells)
        else:
            del tables[place]
    for line in lines:
        if line.origin not in kept:
            tables.append({field: as_value(field, cell) for field, cell in line.cells.items()})
    config = config_of(document, file)
    if problem := roster_fault(config, fight.name):
        number, _, field = problem.place.partition("fighters[")[2].partition("]")
        problem.place = field.lstrip(".") if number else problem.place
        raise _pointing(problem, int(number) if number else None, lines)
    write_text(file, document.as_string())
    return config


def _update(table: Any, old: Cells, new: Cells) -> None:
    """A cell that the GM did not touch keeps its spelling and its comment."""
    for field in old.keys() - new.keys():
        del table[field]
    for field, cell in new.items():
        if cell != old.get(field):
            table[field] = as_value(field, cell)


def _pointing(problem: BadInputError, place: int | None, lines: Sequence[Line]) -> BadInputError:
    """Names the fighter at fault in place of a file that has not been written."""
    problem.source = "" if place is None else lines[place].cells.get("name", f"#{place + 1}")
    problem.params["row"] = place
    return problem


def _as_csv(ruleset: AnyRuleset, language: str, lines: Sequence[Line]) -> str:
    fields = fields_of(ruleset, lines)
    rows = [[line.cells.get(field, "") for field in fields] for line in lines]
    return write_table([header_of(ruleset, language, field) for field in fields], rows)


def _is_only_cells(fight: Fight, file: Path) -> bool:
    """False if the file holds a title, the GM's own notes, or anything else that writing it anew would lose."""
    try:
        return _as_csv(roster_ruleset(fight), fight.config.language, read_lines(fight)) == read_text(file)
    except BadInputError:
        return False


def _back_up(file: Path) -> Path:
    names = (file.with_name(f"{file.stem}.old-{number}{file.suffix}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    try:
        copy(file, backup)
    except OSError as error:
        raise BadInputError("file.unwritable", source=str(backup), reason=error.strerror) from None
    return backup
