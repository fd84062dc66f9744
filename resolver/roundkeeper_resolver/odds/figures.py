"""Many played fights, summed up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from roundkeeper_resolver.records.base import Record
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


def summed_up(
    fights: Sequence[PlayedFight],
    *,
    sides: Sequence[str],
    standing: dict[str, str],
    seed: str,
    round_limit: int,
    policy: list[Event],
) -> Odds:
    """`standing` are the sides of those who stood at the start, by name."""
    count, lengths = len(fights), sorted(fight.rounds for fight in fights)
    winners, falls = Counter(fight.winner for fight in fights), Counter(one for each in fights for one in each.fallen)
    chances = [Chance(name=name, side=side, falls=falls[name] / count) for name, side in standing.items()]
    return Odds(
        wins={side: winners[side] / count for side in dict.fromkeys([*sides, *filter(None, winners)])},
        draws=winners[None] / count,
        rounds=sum(lengths) / count,
        fights=count,
        seed=seed,
        margin=max(margin_of(times / count, count) for times in winners.values()),
        usual_rounds=(lengths[count // 10], lengths[-1 - count // 10]),
        lengths={rounds: times / count for rounds, times in Counter(lengths).items()},
        fighters=sorted(chances, key=lambda each: -each.falls),
        round_limit=round_limit,
        cut_off=sum(fight.is_cut_off for fight in fights) / count,
        asked=sum(fight.asked for fight in fights) / count,
        failed=sum(fight.failed for fight in fights) / count,
        policy=policy,
    )


def margin_of(share: float, count: int) -> float:
    """To the further end of Wilson's interval, which holds for a share of 0 or 1 too."""
    weight = _Z**2 / count
    middle = (share + weight / 2) / (1 + weight)
    return abs(middle - share) + _Z * sqrt(share * (1 - share) / count + weight / (4 * count)) / (1 + weight)
