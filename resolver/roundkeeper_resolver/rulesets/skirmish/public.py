"""What everyone may know of a skirmish round: all of it is listed here."""

from collections.abc import Iterable, Iterator
from typing import Any

from roundkeeper_resolver.records.outcomes import Event, PublicView
from roundkeeper_resolver.records.rulings import Declare, Draw, Leave, Ruling, Void
from roundkeeper_resolver.rulesets.skirmish.ledger import Ledger
from roundkeeper_resolver.rulesets.skirmish.sheet import Skirmisher, SkirmishScene
from roundkeeper_resolver.rulesets.views import ending, name_forms, public_rulings

_SHOWN = {"name", "side", "coolness", "weapon", "armor", "out"}


def shown_fighters(fighters: Iterable[Skirmisher]) -> list[dict[str, Any]]:
    return [fighter.model_dump(include=_SHOWN) | {"side": fighter.side or ""} for fighter in fighters]


def public_view(scene: SkirmishScene, ledger: Ledger) -> PublicView:
    finished, winner = ending(ledger.fighters.values())
    rulings = [each for each in scene.rulings if _worth_telling(each, ledger)]
    visible = {*scene.fighters, *(each.actor for each in rulings if isinstance(each, Leave))}
    rejected = {event.actor for event in ledger.rejected}
    silent = [Event(code="silent", actor=name) for name in ledger.undeclared if name not in rejected]
    return PublicView(
        round=scene.file.round,
        names=name_forms(ledger.fighters.values()),
        fighters=shown_fighters(ledger.fighters.values()),
        events=[*_attacks(ledger), *ledger.events, *silent, *_losses(scene, ledger)],
        rejected=ledger.rejected,
        sums=[line.model_copy(update={"post": None}) for line in ledger.sums],
        rulings=public_rulings(rulings, visible, _SHOWN),
        finished=finished,
        winner=winner,
    )


def _worth_telling(ruling: Ruling, ledger: Ledger) -> bool:
    """A ruling on a bonus attack would tell of the wait for it, and a draw is void once the player has rolled."""
    if isinstance(ruling, Draw):
        return ruling.actor in ledger.unrolled
    return not isinstance(ruling, Declare | Void) or (ruling.step or 1) == 1


def _attacks(ledger: Ledger) -> Iterator[Event]:
    kills = {(strike.attacker.name, strike.target.name) for strike in ledger.strikes if strike.result == "kill"}
    fallen: set[str] = set()
    for strike in ledger.strikes:
        attacker, target, killed = strike.attacker.name, strike.target.name, strike.result == "kill"
        params = {
            "target": target,
            "result": strike.result,
            "bonus": strike.number > 1,
            "helpers": [helper.name for helper in strike.helpers],
            "again": killed and target in fallen,  # a line above has put them out already
            "mutual": killed and target not in fallen and attacker in fallen and (target, attacker) in kills,
        }
        yield Event(code="attack", actor=attacker, params=params)
        if killed:
            fallen.add(target)


def _losses(scene: SkirmishScene, ledger: Ledger) -> Iterator[Event]:
    for name, before in scene.fighters.items():
        after = ledger.fighters[name]
        if before.out:
            yield Event(code="fell_earlier", actor=name)
        elif after.armor != before.armor and not after.out:
            yield Event(code="armor", actor=name, params={"before": before.armor, "after": after.armor})
