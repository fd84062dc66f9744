"""A fight's odds as the page draws them."""

from collections.abc import Mapping
from dataclasses import dataclass

from roundkeeper.desk.pictures.figures import COLOURS, percent
from roundkeeper.rounds.fairness import Verdict, verdict_on
from roundkeeper_resolver.odds.figures import Odds, margin_of

_MOST_COLUMNS = 16


@dataclass(frozen=True)
class Share:
    side: str | None  # None: a draw
    colour: int | None
    share: float
    margin: float
    start: float  # in the bar of them all


@dataclass(frozen=True)
class Length:
    first: int
    last: int
    share: float
    height: float


@dataclass(frozen=True)
class Forecast:
    odds: Odds
    verdict: Verdict
    shares: list[Share]
    lengths: list[Length]


@dataclass(frozen=True)
class Risk:
    name: str
    side: str
    colour: int
    falls: list[float | None]  # in each forecast; None: not in that fight


def colours_of(all_odds: list[Odds]) -> dict[str, int]:
    sides = dict.fromkeys(side for odds in all_odds for side in odds.wins)
    return {side: place % COLOURS for place, side in enumerate(sides)}


def forecast_of(odds: Odds, colours: Mapping[str, int]) -> Forecast:
    parts: list[tuple[str | None, float]] = [*odds.wins.items(), *[(None, odds.draws)] * (odds.draws > 0)]
    if len(odds.wins) > COLOURS:
        parts.sort(key=lambda part: -part[1])
    shares, start = [], 0.0
    for side, share in parts:
        colour = None if side is None else colours[side]
        shares.append(Share(side, colour, share, margin_of(share, odds.fights), percent(start, 1)))
        start += share
    return Forecast(odds, verdict_on(odds), shares, _lengths(odds.lengths))


def risks_of(all_odds: list[Odds], colours: Mapping[str, int]) -> list[Risk]:
    sides = {one.name: one.side for odds in all_odds for one in odds.fighters}
    falls = [{one.name: one.falls for one in odds.fighters} for odds in all_odds]
    return [Risk(name, side, colours[side], [each.get(name) for each in falls]) for name, side in sides.items()]


def _lengths(lengths: Mapping[int, float]) -> list[Length]:
    shortest, longest = min(lengths), max(lengths)
    width = -(-(longest - shortest + 1) // _MOST_COLUMNS)
    spans = [range(first, min(first + width, longest + 1)) for first in range(shortest, longest + 1, width)]
    shares = [sum(lengths.get(rounds, 0) for rounds in span) for span in spans]
    return [
        Length(span[0], span[-1], share, percent(share, max(shares))) for span, share in zip(spans, shares, strict=True)
    ]
