"""Many played fights, summed up."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import sqrt

from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.records.fighters import Fighter
from roundkeeper_resolver.records.outcomes import Event

_Z = 1.96  # for 19 times in 20


@dataclass(frozen=True, slots=True)
class PlayedFight:
    winner: str | None
    rounds: int
    fallen: tuple[str, ...]
    is_cut_off: bool
    asked: bool  # the rules asked the GM something
    failed: bool  # a formula failed


class Chance(Record):
    """Of one who stood as the fight began."""

    name: str
    side: str
    falls: float


class Odds(Record):
    """Each figure but the rounds is a share of the fights that were played."""

    wins: dict[str, float]  # every side, in the roster's order
    draws: float
    rounds: float  # the mean
    fights: int
    seed: str
    margin: float  # 19 times in 20, the true share is within this of the one in `wins` or `draws`
    usual_rounds: tuple[int, int]  # four fights in five, or more, last this long
    lengths: dict[int, float]  # by the number of rounds, the shortest first
    fighters: list[Chance]  # the likeliest to fall first
    round_limit: int
    cut_off: float  # those that reached the limit, which count among the draws
    asked: float  # those in which the rules asked the GM, who did nothing
    failed: float  # those in which a formula failed
    policy: list[Event]  # worded by the phrases `odds_policy.<code>`


class Totals:
    def __init__(self) -> None:
        self.fights = self._cut_off = self._asked = self._failed = 0
        self._winners, self._lengths, self._falls = Counter[str | None](), Counter[int](), Counter[str]()

    def add(self, fight: PlayedFight) -> None:
        self.fights += 1
        self._winners[fight.winner] += 1
        self._lengths[fight.rounds] += 1
        self._falls.update(fight.fallen)
        self._cut_off += fight.is_cut_off
        self._asked += fight.asked
        self._failed += fight.failed

    def odds(self, fighters: Collection[Fighter], seed: str, round_limit: int, policy: list[Event]) -> Odds:
        """`fighters` are as the fights began."""
        count, winners, lengths = self.fights, self._winners, sorted(self._lengths.items())
        sides = dict.fromkeys([*(each.team for each in fighters), *filter(None, winners)])
        standing = (each for each in fighters if not each.out)
        chances = [Chance(name=one.name, side=one.team, falls=self._falls[one.name] / count) for one in standing]
        return Odds(
            wins={side: winners[side] / count for side in sides},
            draws=winners[None] / count,
            rounds=sum(rounds * times for rounds, times in lengths) / count,
            fights=count,
            seed=seed,
            margin=max(margin_of(times / count, count) for times in winners.values()),
            usual_rounds=(_after(lengths, count // 10), _after(lengths[::-1], count // 10)),
            lengths={rounds: times / count for rounds, times in lengths},
            fighters=sorted(chances, key=lambda each: -each.falls),
            round_limit=round_limit,
            cut_off=self._cut_off / count,
            asked=self._asked / count,
            failed=self._failed / count,
            policy=policy,
        )


def _after(lengths: Sequence[tuple[int, int]], skipped: int) -> int:
    """The length of the fight that comes after so many others."""
    passed = accumulate(times for _, times in lengths)
    return next(rounds for (rounds, _), count in zip(lengths, passed, strict=True) if count > skipped)


def margin_of(share: float, count: int) -> float:
    """To the further end of Wilson's interval, which holds for a share of 0 or 1 too."""
    weight = _Z**2 / count
    middle = (share + weight / 2) / (1 + weight)
    return abs(middle - share) + _Z * sqrt(share * (1 - share) / count + weight / (4 * count)) / (1 + weight)
