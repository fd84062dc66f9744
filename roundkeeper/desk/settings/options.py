"""The options of the fight's rules, each as its own kind of control."""

from dataclasses import dataclass
from typing import Any

from flask import g, request

from roundkeeper.desk.context import language, words
from roundkeeper.desk.forms import Shown, done, given
from roundkeeper.desk.settings.section import Section, saved
from roundkeeper.fights.fight import Fight
from roundkeeper.operations import undoing
from roundkeeper.operations.listing import decisions_of
from roundkeeper.operations.rulebooks import lines_about
from roundkeeper.setup.options import FightOptions, Option, change_options, options_of, own_columns
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_templates.phrases import catalogue, phrase

SPARE_ENTRIES = 2


@dataclass(frozen=True)
class Control:
    option: Option
    label: str
    meaning: list[str]
    value: Any  # as typed, if the form was refused


def show(fight: Fight) -> Shown:
    present = options_of(fight)
    g.labels = present.rules.ruleset.labels
    draft = fight.drafts.draft() if present.is_ruled else None
    typed = _typed(present) if given("form") == "options" else {}
    return {
        "controls": [_control(present, one, typed.get(one.name, one.value)) for one in present.options],
        "columns": own_columns(fight, present),
        "spare": SPARE_ENTRIES,
        "present": present,
        "decisions": [one for one in decisions_of(fight, draft) if one.kind == "options"] if draft else [],
    }


def save_options(fight: Fight) -> None:
    present = options_of(fight)
    g.labels = present.rules.ruleset.labels
    typed = {name: value for name, value in _typed(present).items() if value is not None}
    try:
        is_changed = change_options(fight, typed, given("stamp"))
    except BadInputError as problem:
        if "option" in problem.params:
            problem.source = words(f"option.{problem.params['option']}")
        raise
    saved("settings.saved" if is_changed else "settings.unchanged")


def undo_options(fight: Fight) -> None:
    done("desk.undone", decision=undoing.undo(fight, request.form["ruling"]).message[:300])


def _typed(present: FightOptions) -> dict[str, Any]:
    return {one.name: _value(one, f"option.{one.name}") for one in present.options}


def _value(option: Option, field: str) -> Any:
    form = request.form
    match option.kind:
        case "flag":
            return bool(given(field))
        case "table":
            entries = zip(form.getlist(f"{field}.name"), form.getlist(field), strict=False)
            return {name.strip(): value for name, value in entries if name.strip()}
        case "list":
            # Ticked boxes come whole, since a column's name may hold a comma.
            typed = (part.strip() for part in given(field).replace(";", ",").split(","))
            ticked = form.getlist(f"{field}.ticked")
            return list(dict.fromkeys(filter(None, (*ticked, *typed))))
        case "text" if option.default is not None:
            return given(field)
    return given(field) or None


def _control(present: FightOptions, option: Option, value: Any) -> Control:
    """A rulebook's own option is explained by the rules that name it."""
    label, key = words(f"option.{option.name}"), f"option.{option.name}"
    own = present.rules.ruleset.labels.get(key)
    if key in catalogue("ru") and own in (None, phrase("ru", key)):
        return Control(option, label, [words(f"option_meaning.{option.name}")], value)
    return Control(option, label, lines_about(present.rules.text, label, language()), value)


SECTION = Section("options", show, (save_options, undo_options))
