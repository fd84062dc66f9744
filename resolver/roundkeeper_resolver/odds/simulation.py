"""Plays a round file's fight to its end, many times."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import Any

from roundkeeper_resolver.names.roster import Roster
from roundkeeper_resolver.odds.by_book import ByBook
from roundkeeper_resolver.odds.by_tactical import ByTactical
from roundkeeper_resolver.odds.figures import Odds, PlayedFight, Totals
from roundkeeper_resolver.odds.rounds import PlayedRound, Simulator
from roundkeeper_resolver.records.outcomes import Event
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.rulesets.lineup import Lineup
from roundkeeper_resolver.rulesets.protocol import Ruleset
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_resolver.rulesets.rulebook.ruleset import Rulebook
from roundkeeper_resolver.rulesets.tactical.ruleset import Tactical
from roundkeeper_resolver.turns.scene import Scene

FIGHTS, MOST_FIGHTS = 1000, 1_000_000_000
ROUND_LIMIT, MOST_ROUNDS = 100, 10_000
SEED = "1"
_PLAYED_BY_THE_POLICY = {"absent": False, "standing_order": ""}


def odds_of(
    file: RoundFile,
    fights: int = FIGHTS,
    seed: str = SEED,
    *,
    round_limit: int = ROUND_LIMIT,
    goes_on: Callable[[int], bool] = lambda _: True,
) -> Odds:
    """Raises BadInputError for a fight that cannot be simulated.

    `goes_on` is told before each round how many fights have been played. Once it says no, those are summed up.
    The first so many fights of a seed are always the same.
    """
    if not 1 <= fights <= MOST_FIGHTS:
        raise BadInputError("odds.fight_count", most=MOST_FIGHTS)
    if not 1 <= round_limit <= MOST_ROUNDS:
        raise BadInputError("odds.round_limit", most=MOST_ROUNDS)
    simulation, totals, seed = Simulation(file), Totals(), seed.encode(errors="replace").decode()
    while totals.fights < fights:
        if not (fight := simulation.fight(f"{seed}/{totals.fights}", round_limit, lambda: goes_on(totals.fights))):
            break
        totals.add(fight)
    return simulation.summed_up(totals, seed, round_limit)


def opening_of(file: RoundFile) -> RoundFile:
    """The round as it begins, with what its rulings make of the fighters and the options. It has no posts or seed."""
    lineup = Lineup(file, ruleset_of(file))
    ruled = Scene(file, lineup.options, lineup.fighters, Roster(()), {}, (), lineup.rulings)
    gone = {name: {"out": True, "withdrew": ruling.how} for name, ruling in ruled.withdrawals.items()}
    return RoundFile(
        ruleset=file.ruleset,
        rulebook=file.rulebook,
        round=file.round,
        language=file.language,
        options=lineup.options.as_json(),
        fighters=[fighter.as_json() | gone.get(name, {}) for name, fighter in lineup.fighters.items()],
        orders=[order for order in lineup.file.orders if order.carried],
        last_round=lineup.file.last_round,
    )


class Simulation:
    def __init__(self, file: RoundFile) -> None:
        """Raises BadInputError."""
        ruleset = ruleset_of(file)
        self._simulator = _simulator_for(ruleset)
        lineup = Lineup(opening_of(file).model_copy(update={"dice": "roundkeeper"}), ruleset)
        hidden = {name for name, each in lineup.fighters.items() if isinstance(ruleset, Tactical) and each.hidden}
        fighters = {
            name: each.model_copy(update=_PLAYED_BY_THE_POLICY | ({"hidden": False} if name in hidden else {}))
            for name, each in lineup.fighters.items()
        }
        options, posts = lineup.options.model_copy(update={"show_dice": False}), dict.fromkeys(fighters, ())
        self.scene = Scene(lineup.file, options, fighters, Roster(fighters.values()), posts, (), ())
        _require_a_fight(self.scene, ruleset)
        self.policy = [*self._simulator.policy(self.scene), *[Event(code="hidden")] * bool(hidden), Event(code="gm")]

    def fight(self, seed: str, round_limit: int, goes_on: Callable[[], bool]) -> PlayedFight | None:
        """None if it was stopped."""
        rounds, codes, count = self.rounds(seed), set[str](), 0
        while goes_on():
            _, last = next(rounds)
            codes |= last.codes
            count += 1
            if last.finished or last.is_stuck or count == round_limit:
                fallen = tuple(name for name, each in last.fighters.items() if each.out and not each.withdrew)
                asked, failed = "needs_ruling" in codes, "formula_failed" in codes
                length = count if last.finished else round_limit
                return PlayedFight(last.winner, length, fallen, not last.finished, asked, failed)
        return None

    def summed_up(self, totals: Totals, seed: str, round_limit: int) -> Odds:
        if not totals.fights:
            raise ProblemError("odds.none_played")
        return totals.odds(self.scene.fighters.values(), seed, round_limit, self.policy)

    def rounds(self, seed: str) -> Iterator[tuple[Scene[Any, Any], PlayedRound]]:
        """One fight's rounds, each with the scene that it began from, for as long as they are asked for."""
        scene, chance = self.scene, Random(seed)
        file, fighters, handed_over = scene.file, scene.fighters, dict[str, Any]()
        # Whoever awaits an answer has just had a turn.
        waiting = {order.actor for order in file.orders}
        order = sorted(chance.sample(list(fighters), len(fighters)), key=waiting.__contains__)
        while True:
            file = file.model_copy(update=handed_over | {"seed": f"{chance.getrandbits(64):x}"})
            scene = replace(scene, file=file, fighters=fighters)
            yield scene, (played := self._simulator.play(scene, chance, order))
            fighters = played.fighters
            handed_over = {"round": file.round + 1, "last_round": played.last_round, "orders": played.orders}


def _simulator_for(ruleset: Ruleset[Any, Any]) -> Simulator:
    if isinstance(ruleset, Tactical):
        return ByTactical(ruleset)
    if isinstance(ruleset, Rulebook):
        return ByBook(ruleset.book)
    raise BadInputError("odds.no_simulator")


def _require_a_fight(scene: Scene[Any, Any], ruleset: Ruleset[Any, Any]) -> None:
    fighters = list(scene.fighters.values())
    if not fighters:
        raise BadInputError("odds.no_fighters")
    finished, winner = ruleset.ending(fighters, scene)
    if finished and len({each.team for each in fighters}) == 1:
        raise BadInputError("odds.one_side", side=fighters[0].team)
    if finished:
        raise BadInputError("odds.decided", winner=winner)
