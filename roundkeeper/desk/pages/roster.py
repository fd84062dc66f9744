"""The roster as a sheet to edit."""

from itertools import zip_longest

from flask import g, request

from roundkeeper.config.load import load_config
from roundkeeper.config.roster import columns_of
from roundkeeper.config.rules import AnyRuleset
from roundkeeper.config.table import field_by_header, folded
from roundkeeper.desk.context import language, speak_of, told, word_for
from roundkeeper.desk.forms import LINES_TOLD, Page, Shown, done, given, not_done, page_url
from roundkeeper.desk.site import is_polled
from roundkeeper.fights.drafting import latest_draft
from roundkeeper.fights.fight import Fight
from roundkeeper.operations.importing import import_first
from roundkeeper.setup.cells import Line
from roundkeeper.setup.roster import (
    fields_of,
    header_of,
    pasted_cells,
    read_sheet,
    roster_ruleset,
    save_roster,
    sheet_of,
)
from roundkeeper.worker.sweep import sweep
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.rulesets.registry import RULESETS

SPARE_LINES = 3
_NARROW = 5  # characters


def show(fight: Fight) -> Shown:
    speak_of(ruleset := roster_ruleset(fight))
    try:
        sheet = read_sheet(fight)
    except BadInputError as problem:
        g.setdefault("problem", problem)
        sheet = sheet_of(fight)
    lines = _typed_lines(fight) if given("form") == "sheet" else sheet.lines
    if given("form") == "sheet" and given("stamp") != sheet.stamp:
        places = {line.cells.get("name"): line.origin for line in sheet.lines}
        lines = [Line(line.cells, places.get(line.cells.get("name"), line.origin)) for line in lines]
    fields = dict.fromkeys([*fields_of(ruleset, lines), "count"])
    model = ruleset.fighter.model_fields
    return {
        "lines": lines + [Line({})] * (SPARE_LINES if lines else 2 * SPARE_LINES),
        "headers": {field: header_of(ruleset, language(), field) for field in fields},
        "meanings": {field: meaning for field in fields if (meaning := _meaning(ruleset, field))},
        "other_headers": columns_of(ruleset),
        "required": [field for field in fields if field in model and model[field].is_required()],
        "ruleset": ruleset,
        "choices": {field: values for field in fields if (values := _listed_values(ruleset, field))},
        "wide": {field for line in lines for field, cell in line.cells.items() if len(cell) > _NARROW},
        "new_cells": [] if given("new_header") else request.form.getlist("new_cell"),
        "stamp": sheet.stamp,
        "file_differs": sheet.file_differs,
        "faulty": g.problem.params.get("row") if "problem" in g and given("form") == "sheet" else None,
        "begun": sheet.of_the_fight is not None,
    }


def save(fight: Fight) -> str:
    if any(map(str.strip, request.form.getlist("new_cell"))) and not given("new_header"):
        raise BadInputError("desk.unnamed_column")
    return _save(fight, _typed_lines(fight))


def replace(fight: Fight) -> str:
    lines = [Line(cells) for cells in pasted_cells(fight, request.form["table"].replace("\r\n", "\n"))]
    return _save(fight, lines, is_pasted=True)


def _save(fight: Fight, lines: list[Line], *, is_pasted: bool = False) -> str:
    is_first = fight.ledger.find() is None
    saved = save_roster(fight, lines, given("stamp"), is_pasted=is_pasted)
    done("desk.roster_saved", backup=saved.backup and saved.backup.name)
    if saved.old_names:
        done("desk.old_names_kept", names=list(saved.old_names.items())[:LINES_TOLD])
    if not is_first:
        if any(one.code == "roster_unclear" for one in latest_draft(fight).outcome.findings):
            not_done("desk.roster_asks")
        return page_url(fight, "round")
    sweep(load_config(fight.config.file), [fight.name], back_off=False)
    return page_url(fight, "round" if _take_first_posts(fight) or is_polled(fight) else "import")


def _take_first_posts(fight: Fight) -> bool:
    try:
        return import_first(fight) is not None
    except BadInputError as problem:
        not_done("setup.not_imported", reason=told(problem))
        return False


def _meaning(ruleset: AnyRuleset, field: str) -> str | None:
    """A rulebook's own field may share its name with a shipped one, and mean something else."""
    owners = (name for name in ("skirmish", "tactical") if RULESETS[name].columns.keys() <= ruleset.columns.keys())
    listed = ", ".join(_listed_values(ruleset, field))
    return word_for(f"column.{field}") or word_for(f"column_{next(owners, '')}.{field}") or (listed and f"{listed}.")


def _listed_values(ruleset: AnyRuleset, field: str) -> list[str]:
    return [word for key, word in ruleset.labels.items() if key.startswith(f"field_value.{field}_")]


def _typed_lines(fight: Fight) -> list[Line]:
    form, lines = request.form, []
    ruleset, sent = roster_ruleset(fight), [name.removeprefix("cell.") for name in form if name.startswith("cell.")]
    fields = [field for field in sent if ruleset.own_fields or field in columns_of(ruleset)]
    columns = [form.getlist(f"cell.{field}") for field in fields]
    if ruleset.own_fields and (header := " ".join(given("new_header").split())):
        fields.append(field_by_header(columns_of(ruleset)).get(folded(header), header))
        columns.append(form.getlist("new_cell"))
    removed = set(form.getlist("remove"))
    for origin, *texts in zip_longest(form.getlist("origin"), *columns, fillvalue=""):
        cells = {field: " ".join(text.split()) for field, text in zip(fields, texts, strict=True) if text.strip()}
        if cells and origin not in removed:
            lines.append(Line(cells, int(origin) if origin.isdecimal() else None))
    return lines


Page("roster", "/roster", show, save, replace)
