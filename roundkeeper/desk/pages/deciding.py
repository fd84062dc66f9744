"""The actions that the round's page and a fighter's page share: each turns a form into rulings."""

from typing import Any

from flask import request

from roundkeeper.config.files import parse_json
from roundkeeper.desk.context import speak_of, words
from roundkeeper.desk.fighters import settable_fields
from roundkeeper.desk.forms import Shown, done, given, require_same_round
from roundkeeper.desk.steps import Controls
from roundkeeper.fights.drafting import latest_draft
from roundkeeper.fights.fight import Fight
from roundkeeper.operations import decisions, undoing
from roundkeeper.operations.aiming import Aiming
from roundkeeper.operations.listing import decisions_of
from roundkeeper.operations.typed import parse_ruling
from roundkeeper.setup.rule_sources import put_back
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_resolver.records.rulings import Dismiss
from roundkeeper_resolver.rulesets.registry import ruleset_of

Given = dict[str, Any]
_FIELDS = (
    *("kind", "actor", "post", "basis", "step", "text", "action", "target"),
    *("success", "check", "word", "author", "name", "when", "how", "winner"),
)


def for_rulings(draft: Draft) -> Shown:
    """What the forms of rulings need."""
    speak_of(ruleset := ruleset_of(draft.file))
    shown = {"draft": draft, "ruleset": ruleset, "rulings": draft.rulings, "settable": settable_fields(draft)}
    aiming = Aiming(draft)
    return shown | {"aiming": aiming, "controls": Controls(draft, aiming)}


def fix(fight: Fight) -> None:
    """A ruling that the page had ready."""
    ready = parse_json(given("ruling"))
    _decide(fight, [ready if isinstance(ready, dict) else {}])


def rule(fight: Fight) -> None:
    """A ruling that the GM filled in."""
    ruling: Given = {name: value for name in _FIELDS if (value := given(name))}
    if damage := given("damage"):
        ruling["damage"] = int(damage) if damage.isdecimal() and len(damage) < 10 else damage
    if field := given("field"):
        ruling["fields"] = [f"{field}={given('value')}"]
    _decide(fight, [ruling])


def order(fight: Fight) -> None:
    """The NPCs' turns, for this round and for the next."""
    orders = [{"kind": kind, "actor": actor, "text": text} for (kind, actor), text in typed_orders().items()]
    if not orders:
        raise BadInputError("desk.no_orders")
    _decide(fight, orders)


def typed_orders() -> dict[tuple[str, str], str]:
    """By the ruling's kind and the NPC's name."""
    return {
        (kind, actor): text.strip()
        for kind in ("declare", "announce")
        for actor, text in zip(request.form.getlist("actor"), request.form.getlist(kind), strict=False)
        if text.strip()
    }


def enter(fight: Fight) -> None:
    """The outcomes of many fighters at once, where the rules leave them to the GM."""
    outcomes: list[Given] = [
        {"kind": "outcome", "actor": actor, "text": row["text"]}
        | ({"fields": [f"{row['field']}={row['value']}"]} if row["field"] else {})
        for actor, row in typed_outcomes().items()
        if row["text"] or row["field"]
    ]
    if not outcomes:
        raise BadInputError("desk.no_outcomes")
    _decide(fight, outcomes)


def typed_outcomes() -> dict[str, dict[str, str]]:
    """By the fighter's name."""
    names = ("actor", "text", "field", "value")
    rows = zip(*map(request.form.getlist, names), strict=False) if given("form") == "outcomes" else ()
    return {row[0]: dict(zip(names, map(str.strip, row), strict=True)) for row in rows}


def undo(fight: Fight) -> None:
    require_same_round(fight)
    try:
        done("desk.undone", decision=undoing.undo(fight, request.form["ruling"], put_back).message[:300])
    except ProblemError as problem:
        if later := problem.params.get("later"):  # ids, which the page shows only for rulings
            told = {one.id: one.message[:300] for one in decisions_of(fight, latest_draft(fight))}
            problem.params["later"] = [words("desk.quoted", text=told.get(one, one)) for one in later]
        raise


def _decide(fight: Fight, entered: list[Given]) -> None:
    require_same_round(fight)
    parsed = [parse_ruling(fight, decision) for decision in entered]
    decisions.rule(fight, parsed)
    told = "desk.dismissed" if isinstance(parsed[0], Dismiss) else "desk.ruled"
    done(told, ruling=fight.voice.ruling(parsed[0])[:300], count=len(parsed))
