"""A ruling as the GM types it, on the command line or into a form."""

import re
import tomllib
from difflib import get_close_matches
from typing import Any

from roundkeeper.config.load import require_known
from roundkeeper.config.roster import columns_of
from roundkeeper.config.table import field_by_header, folded
from roundkeeper.fights.drafting import current_draft
from roundkeeper.fights.fight import Fight
from roundkeeper.rounds.rule_changes import fields_in
from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rulings import Change, Rename, Ruling
from roundkeeper_resolver.rulesets.amounts import ADD


class _Given(Record):
    ruling: Ruling


def parse_ruling(fight: Fight, given: dict[str, Any]) -> Ruling:
    """`fields` and `fighter` may be lists of "field=value", where a field may go by its roster header.

    "hp+=7" and "hp-=7" add to a field, and so does a form's value "+=7".
    """
    for key in ("fields", "fighter"):
        if isinstance(pairs := given.get(key), list):
            texts = list(map(pair_in, pairs))
            if given.get("kind") == "options":
                given = given | {key: options_in(dict(texts))}
            else:  # a newcomer has nothing to add to
                given = given | {key: _fields([value_in(*pair) for pair in texts] if key == "fields" else texts, fight)}
    try:
        return _as_renaming(_Given.parse({"ruling": given}).ruling)
    except BadInputError as problem:
        problem.place = ".".join(problem.place.split(".")[2:])
        raise


def _as_renaming(ruling: Ruling) -> Ruling:
    """A new name set as a field would make another fighter of them."""
    if not isinstance(ruling, Change) or "name" not in ruling.fields:
        return ruling
    if len(ruling.fields) > 1:
        raise BadInputError("roster.rename_alone")
    return Rename.parse({"actor": ruling.actor, "name": ruling.fields["name"]})


def pair_in(text: object) -> tuple[str, str]:
    key, equals, value = str(text).partition("=")
    if not equals or not key.strip():
        raise BadInputError("round.pair", value=text)
    return key.strip(), value.strip()


def value_in(key: str, text: str) -> tuple[str, Any]:
    relative = re.fullmatch(r"(.+?)\s*=?\s*([-+−–])\s*=\s*([^=]*)", f"{key}={text}", re.DOTALL)
    if not relative or "=" in relative[1]:
        return key, text
    if not re.fullmatch(r"[0-9]{1,9}", relative[3]):
        raise BadInputError("refused.amount", value=relative[3][:60])
    return relative[1], {ADD: int(relative[3]) * (1 if relative[2] == "+" else -1)}


def _fields(values: list[tuple[str, Any]], fight: Fight) -> dict[str, Any]:
    """A fighter takes a spreadsheet's text for each field. Nothing after the `=` clears it."""
    ruleset = fight.ruleset
    fields = {header: field for header, field in field_by_header(columns_of(ruleset)).items() if field != "count"}
    if ruleset.own_fields:
        fighters = (fight.drafts.draft() or current_draft(fight)).outcome.fighters
        fields = {folded(field): field for field in fields_in(ruleset, fighters)} | fields
        # A new field is public, so a slip in a secret one's name must not make one.
        fields |= {folded(key): key for key, _ in values if not get_close_matches(folded(key), fields, cutoff=0.8)}
    given: dict[str, Any] = {}
    for key, value in values:
        require_known(folded(key), fields)
        if fields[folded(key)] in given:
            raise BadInputError("refused.twice", field=key)
        given[fields[folded(key)]] = value
    return given


def options_in(texts: dict[str, str]) -> dict[str, Any]:
    """Values are as in the config, but a bare word needs no quotes. `covers.ящики=half` sets one key of a table."""
    options: dict[str, Any] = {}
    for key, text in texts.items():
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            value = text
        name, _, inner = key.partition(".")
        options[name] = options.get(name, {}) | {inner: value} if inner else value
    return options
