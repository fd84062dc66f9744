"""What the GM tries on the odds page. The changes travel in its address, and nothing is stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import ValidationError
from werkzeug.datastructures import MultiDict

from roundkeeper.desk.context import words
from roundkeeper.operations.odds import Trial, with_trial
from roundkeeper.operations.typed import value_in
from roundkeeper.setup.options import Option, described_options
from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.records.fighters import Options
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.rulesets.registry import ruleset_of

MOST_CHANGES = 40
# How the form's list tells a whole side from a fighter of the same name.
SIDE, FIGHTER = "side:", "fighter:"


class Change(Record):
    kind: Literal["figure", "option", "more", "less"]
    who: str = ""
    field: str = ""
    value: str = ""


class _Tried(Record):
    changes: list[Change]


def as_query(changes: Sequence[Change]) -> str | None:
    return _Tried(changes=list(changes)).model_dump_json(exclude_defaults=True) if changes else None


def kept_in(query: MultiDict[str, str]) -> list[Change]:
    try:
        return _Tried.model_validate_json(query["tried"]).changes if query.get("tried") else []
    except ValidationError:
        raise BadInputError("odds_page.bad_link") from None


def with_added(kept: list[Change], query: MultiDict[str, str], file: RoundFile) -> list[Change]:
    """With what the pressed button adds. It replaces an earlier change of the same thing."""
    who, do = query.get("who", ""), query.get("do")
    if do == "figure":
        new = Change(kind="figure", who=who, field=query.get("field", ""), value=query.get("value", "").strip())
        return [*(one for one in kept if (one.kind, one.who, one.field) != (new.kind, new.who, new.field)), new]
    if do == "options":
        typed = ((one, query.get(f"option.{one.name}", text_of(one)).strip()) for one in options_to_try(file))
        changed = (Change(kind="option", field=one.name, value=text) for one, text in typed if text != text_of(one))
        return [*(one for one in kept if one.kind != "option"), *changed]
    if do in ("more", "less"):
        more, less = Change(kind="more", who=who), Change(kind="less", who=who)
        new, opposite = (more, less) if do == "more" else (less, more)
        if opposite in kept:
            return without(kept, kept.index(opposite))
        return kept if new == less and less in kept else [*kept, new]
    return kept


def without(changes: list[Change], place: int) -> list[Change]:
    return changes[:place] + changes[place + 1 :]


def tried_on(file: RoundFile, changes: Sequence[Change]) -> RoundFile:
    """Raises BadInputError."""
    if len(changes) > MOST_CHANGES:
        raise BadInputError("odds_page.too_many", most=MOST_CHANGES)
    figures: dict[str, dict[str, Any]] = {}
    for one in (one for one in changes if one.kind == "figure"):
        for name in _names(file, one.who):
            figures.setdefault(name, {})[one.field] = _figure(file, one)
    options = {one.field: one.value for one in changes if one.kind == "option"}
    if options.keys() - {one.name for one in options_to_try(file)}:
        raise BadInputError("odds_page.bad_link")
    left_out = [name for one in changes if one.kind == "less" for name in _names(file, one.who)]
    copies = Counter(name for one in changes if one.kind == "more" for name in _names(file, one.who))
    try:
        return with_trial(file, Trial(figures, options, left_out, copies))
    except BadInputError as problem:
        if problem.place in options:
            problem.place = words(f"option.{problem.place}")
        raise


def told_changes(file: RoundFile, changes: Sequence[Change]) -> Iterator[str]:
    for one in changes:
        name, was = one.who.partition(":")[2], None
        if one.kind == "figure" and one.who.startswith(FIGHTER):
            was = next((figure_text(one.field, row.get(one.field)) for row in file.fighters if row["name"] == name), "")
        value = {"true": True, "false": False}.get(one.value, one.value) if one.kind == "option" else one.value
        is_side = one.who.startswith(SIDE)
        yield words(f"odds_change.{one.kind}", name=name, is_side=is_side, field=one.field, was=was, value=value)


def fields_to_try(file: RoundFile) -> list[str]:
    return [*ruleset_of(file).columns, "side"]


def options_to_try(file: RoundFile) -> list[Option]:
    """Not those that only say how posts are read, or what players are shown."""
    return [
        one
        for one in described_options(ruleset_of(file), file.options)
        if one.kind not in ("list", "table") and one.name not in Options.model_fields and "show_" not in one.name
    ]


def text_of(option: Option) -> str:
    return str(option.value).lower() if option.kind == "flag" else str(option.value)


def figure_text(field: str, value: Any) -> str:
    return words("voice.field_value", field=field, value=value)


def _names(file: RoundFile, who: str) -> list[str]:
    key, name = "side" if who.startswith(SIDE) else "name", who.partition(":")[2]
    if not name:
        raise BadInputError("odds_page.pick_fighter")
    if not (names := [row["name"] for row in file.fighters if row[key] == name]):
        raise BadInputError("odds_page.gone", name=name[:200])
    return names


def _figure(file: RoundFile, change: Change) -> Any:
    if change.field not in fields_to_try(file):
        raise BadInputError("odds_page.pick_field")
    if not change.value:
        raise BadInputError("odds_page.type_value")
    return value_in(change.field, change.value)[1]
