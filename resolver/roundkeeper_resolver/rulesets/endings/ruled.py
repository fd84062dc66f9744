"""What the GM's rulings `withdraw` and `finish` make of an outcome."""

from typing import Any

from roundkeeper_resolver.records.outcomes import Event, Outcome
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import Declaration
from roundkeeper_resolver.records.rulings import Finish
from roundkeeper_resolver.turns.groups import folded
from roundkeeper_resolver.turns.scene import Scene


def with_endings(outcome: Outcome, scene: Scene[Any, Any], *, by_posts: bool) -> Outcome:
    outcome = _with_withdrawals(outcome, scene, by_posts) if scene.withdrawals else outcome
    finishes = [ruling for ruling in scene.rulings if isinstance(ruling, Finish)]
    return _finished(outcome, _winner(finishes[-1], outcome, scene)) if finishes else outcome


def _with_withdrawals(outcome: Outcome, scene: Scene[Any, Any], by_posts: bool) -> Outcome:
    """The ruleset has put them out. Players are told of those whom they see, unless the GM brought them back."""
    ruled = scene.withdrawals
    told = [
        Event(
            code="withdraw",
            actor=name,
            params={"how": row["withdrew"], "when": "end" if by_posts else ruled[name].when},
        )
        for row in outcome.public.fighters
        if (name := row["name"]) in ruled and "withdrew" in row
    ]

    def as_ended(step: Declaration) -> Declaration:
        is_withdrawn = step.actor in ruled and step.result == "void"
        return step.model_copy(update={"result": ruled[step.actor].how}) if is_withdrawn else step

    ended = {"declarations": list(map(as_ended, outcome.declarations)), "steps": list(map(as_ended, outcome.steps))}
    public = outcome.public.model_copy(update={"rulings": [*outcome.public.rulings, *told]})
    return outcome.model_copy(update={**ended, "public": public})


def _finished(outcome: Outcome, winner: str | None) -> Outcome:
    """Nothing is left for a next round."""
    end, public = {"finished": True, "winner": winner}, outcome.public
    events = [event for event in public.events if event.code != "unanswered"]
    told = {"events": events, "announced": [], "rulings": [*public.rulings, Event(code="finish")]}
    return outcome.model_copy(update={**end, "next_orders": [], "public": public.model_copy(update=end | told)})


def _winner(ruling: Finish, outcome: Outcome, scene: Scene[Any, Any]) -> str | None:
    """The side as it is spelled after the round. One that was renamed in the round is known by its members."""
    if ruling.winner is None:
        return None
    after = {row["name"]: row["side"] or row["name"] for row in outcome.fighters}
    before = {row["name"]: row.get("side") or row["name"] for row in scene.file.fighters}
    sides = {folded(str(side)): after[name] for name, side in before.items() if name in after}
    sides |= {folded(side): side for side in after.values()}
    if winner := sides.get(folded(ruling.winner)):
        return str(winner)
    named = scene.fighters.get(scene.roster.find(ruling.winner).name or "")
    if named and not named.side and named.name in after:
        return str(after[named.name])
    raise BadInputError(
        "invalid.unknown_side", place="rulings", name=ruling.winner, sides=[*dict.fromkeys(after.values())]
    )
