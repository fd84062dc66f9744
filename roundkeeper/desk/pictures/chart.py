"""The history's picture: a line for each side by round, who went out when, and a strip for each fighter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby

from roundkeeper.desk.context import words
from roundkeeper.desk.pictures.figures import COLOURS, number_of, percent, way_out
from roundkeeper.rounds.course import Condition, Passage, are_pooled, has_points, team_of

Moment = dict[str, Condition]
_MOST_ROUND_LABELS = 8
_MOST_LEVELS = 5


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    label: str
    losses: int


@dataclass(frozen=True)
class Cell:
    text: str
    tenths: int | None  # of full health; None: there is nothing to fill it by
    note: str = ""  # how they went out, in the round that they did


@dataclass(frozen=True)
class Strip:
    name: str
    former_names: list[str]
    cells: list[Cell | None]  # None: not in the fight then


@dataclass(frozen=True)
class Series:
    name: str
    colour: int
    totals: list[int | None]
    path: str
    points: list[Point]
    strips: list[Strip]


@dataclass(frozen=True)
class Chart:
    measure: str
    moments: list[str]  # the start, and then the end of each round
    ticks: list[tuple[float, str]]
    levels: list[tuple[float, int]]
    series: list[Series]
    events: list[tuple[int, list[str]]]  # by round: who came and who went


def chart_of(course: Sequence[Passage]) -> Chart | None:
    if not any(passage.after for passage in course):
        return None
    moments = [course[0].before, *(passage.after for passage in course)]
    latest = {key: one for moment in moments for key, one in moment.items()}
    pooled = are_pooled(one.fields for one in latest.values())
    by_points = has_points(one for moment in moments for one in moment.values())

    def team(key: str, one: Condition) -> str | None:
        """One who is a side by themselves keeps their line under a new name."""
        return team_of({**one.fields, "name": latest[key].fields["name"]}, pooled=pooled)

    members = [[(team(key, one), key, one) for key, one in moment.items()] for moment in moments]
    totals: dict[str | None, list[int | None]] = {name: [None] * len(moments) for at in members for name, _, _ in at}
    for place, at in enumerate(members):
        for name, _, one in at:
            totals[name][place] = (totals[name][place] or 0) + (one.left if by_points else one.stands)
    levels = _levels(max(total or 0 for each in totals.values() for total in each))
    labels = [words("picture.start"), *(str(passage.round) for passage in course)]
    series = []
    for place, (name, values) in enumerate(totals.items()):
        gone = [0] + [
            sum(passage.goes_out(key) for each, key, _ in at if each == name)
            for passage, at in zip(course, members[1:], strict=True)
        ]
        title = name or words("desk.no_side")
        points = [
            None
            if value is None
            else Point(percent(at, len(course)), 100 - percent(value, levels[-1]), f"{title}: {value}", gone[at])
            for at, value in enumerate(values)
        ]
        strips = [_strip(key, one, course) for key, one in latest.items() if team(key, one) == name]
        series.append(Series(title, place % COLOURS, values, _path(points), [one for one in points if one], strips))
    every = -(-len(course) // _MOST_ROUND_LABELS)
    return Chart(
        _measure(list(latest.values())) if by_points else words("picture.by_standing"),
        labels,
        [(percent(at, len(course)), label) for at, label in enumerate(labels) if at % every == 0],
        [(100 - percent(level, levels[-1]), level) for level in levels],
        series,
        list(_events(course, latest)),
    )


def _measure(conditions: list[Condition]) -> str:
    health = next(one.health for one in conditions if one.health)
    return words("picture.by_points", field=words(f"field.{health.field}"), counts=health.counts)


def _levels(highest: int) -> list[int]:
    """Round numbers from 0, the last of them no lower than this."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_LEVELS >= highest)
    return list(range(0, max(highest, 1) + step, step))


def _path(points: list[Point | None]) -> str:
    runs = ([one for one in run if one] for _, run in groupby(points, key=bool))
    return "".join("M" + "L".join(f"{one.x} {one.y:.2f}" for one in run) for run in runs if run)


def _strip(key: str, latest: Condition, course: Sequence[Passage]) -> Strip:
    cells = [_cell(course[0].before[key]) if key in course[0].before else None]
    for passage in course:
        one = passage.after.get(key)
        cells.append(_cell(one, way_out(one.fields) if passage.goes_out(key) else "") if one else None)
    return Strip(latest.fields["name"], latest.fields.get("former_names", []), cells)


def _cell(one: Condition, note: str = "") -> Cell:
    if not one.stands:
        return Cell("⚐" if "withdrew" in one.fields else "†", None, note)
    if not one.health or one.health.counts == "one_blow":
        return Cell("", 10)
    tenths = -(-10 * one.left // one.full) if one.full else 0
    return Cell(number_of(one).partition("/")[0], tenths)


def _events(course: Sequence[Passage], latest: Moment) -> Iterator[tuple[int, list[str]]]:
    """Under the names that the fighters have now."""
    for last, passage in zip([course[0].before, *(each.after for each in course)], course, strict=False):
        told = []
        for key in last | passage.after:
            fighter, now = latest[key].fields, passage.after.get(key)
            named = {"actor": fighter["name"], "name_forms": {fighter["name"]: fighter}}
            if now is None:
                told.append(words("picture.left", **named))
                continue
            if key not in last:
                told.append(words("picture.joined", **named))
            elif now.stands and not last[key].stands:
                told.append(words("picture.returned", **named))
            if passage.goes_out(key):
                mark = "⚐" if "withdrew" in now.fields else "†"
                told.append(f"{mark} {fighter['name']} {way_out({**now.fields, 'name': fighter['name']})}")
        if told:
            yield passage.round, told
