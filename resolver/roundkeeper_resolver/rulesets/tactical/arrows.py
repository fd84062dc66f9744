"""Tells a hit from a miss under the tactical rules."""

from collections.abc import Iterator

from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.rounds import Declaration
from roundkeeper_resolver.rulesets.portrayal import Arrow, Kind, arrows_of, unplayed
from roundkeeper_resolver.rulesets.tactical.steps import ATTACKS, FOR_THE_GM, HOSTILE, ORDERING

_KINDS: dict[str | None, Kind] = {
    "hit": "hit",
    "succeeded": "hit",
    "miss": "miss",
    "blocked": "miss",
    "dodged": "miss",
    "failed": "miss",
}


def arrows_for(declaration: Declaration, outcome: Outcome) -> Iterator[Arrow]:
    action, actor = declaration.action, declaration.actor
    if action in ORDERING:
        return
    arrows = list(arrows_of(declaration, unplayed(declaration) or _kind(declaration, outcome)))
    if action not in ATTACKS or len(arrows) == 1 or declaration.result not in ("hit", "thrown"):
        yield from arrows
        return
    # An attack on several has one result, the best. The sums tell whom it reached.
    hurt = {line.params["target"] for line in outcome.trace if line.code == "damage" and line.actor == actor}
    for arrow in arrows:
        yield arrow if arrow.target in hurt else Arrow(actor, arrow.target, action, "miss")


def _kind(declaration: Declaration, outcome: Outcome) -> Kind:
    if declaration.action == "coordinate":
        return "help"
    if declaration.action in FOR_THE_GM:
        sides = {one["name"]: one["side"] or one["name"] for one in outcome.fighters}
        if sides.get(declaration.target) == sides.get(declaration.actor):
            return "help" if declaration.result == "succeeded" else "aimed"
    return _KINDS.get(declaration.result, "aimed") if declaration.action in HOSTILE | FOR_THE_GM else "aimed"
