"""The round's picture: the sides face each other in two columns of equal rows, with the arrows between them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from roundkeeper.desk.context import words
from roundkeeper.desk.pictures.figures import COLOURS, Figure, fighter_figure, percent, side_figure, tags_of
from roundkeeper.rounds.course import Passage
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.rulesets.portrayal import Arrow, Kind

Column = list[Figure | None]  # None is an empty row
_KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Line:
    arrow: Arrow
    path: str  # in a box of 100 by 100
    start: tuple[int, float]
    end: tuple[int, float]


@dataclass(frozen=True)
class Field:
    columns: tuple[Column, Column]
    lines: list[Line]
    arrows: list[Arrow]
    kinds: list[Kind]  # for the legend
    has_losses: bool
    has_gains: bool
    is_one_blow: bool


def field_of(draft: Draft, passage: Passage) -> Field | None:
    if not passage.after:
        return None
    ruleset, awaited = passage.ruleset, set(draft.outcome.waiting_for)
    ids = {one.fields["name"]: key for key, one in passage.after.items()}
    arrows = [one for one in ruleset.arrows(draft.outcome, draft.file.orders) if {one.actor, one.target} <= ids.keys()]
    drawn = list({(one.actor, one.target, one.kind): one for one in arrows if one.kind != "dropped"}.values())
    sides: dict[str | None, list[str]] = {one.fields["side"]: [] for one in passage.after.values()}
    for name in sorted(_untangled(list(ids), drawn), key=lambda name: not passage.before[ids[name]].stands):
        sides[passage.after[ids[name]].fields["side"]].append(name)
    groups: list[list[Figure]] = []
    for place, (side, names) in enumerate(sides.items()):
        members, colour = [(passage.before[ids[name]], passage.after[ids[name]]) for name in names], place % COLOURS
        group = [side_figure(side or words("desk.no_side"), members, colour)] if side or len(sides) > 1 else []
        for name, (before, after) in zip(names, members, strict=True):
            tags = list(tags_of(before, after, ruleset, is_awaited=name in awaited))
            own = list(ids).index(name) if list(sides) == [None] and len(ids) <= COLOURS else colour
            group.append(fighter_figure(before, after, own, tags))
        groups.append(group)
    columns = _columns(groups)
    bars = [one.bar for group in groups for one in group if one.bar]
    return Field(
        columns,
        list(_lines(columns, drawn)),
        arrows,
        [kind for kind in _KINDS if any(one.kind == kind for one in drawn)],
        has_losses=any(bar.lost for bar in bars),
        has_gains=any(bar.gained for bar in bars),
        is_one_blow=any(one.health and one.health.counts == "one_blow" for one in passage.after.values()),
    )


def _untangled(names: list[str], arrows: Sequence[Arrow]) -> list[str]:
    """Each is followed by those whom arrows join to them, so that few arrows cross."""
    joined: dict[str, list[str]] = defaultdict(list)
    for arrow in arrows:
        joined[arrow.actor].append(arrow.target)
        joined[arrow.target].append(arrow.actor)
    ordered: dict[str, None] = {}
    stack = names[::-1]
    while stack:
        if (name := stack.pop()) not in ordered:
            ordered[name] = None
            stack += sorted(joined[name], key=lambda other: -len(joined[other]))
    return list(ordered)


def _columns(groups: list[list[Figure]]) -> tuple[Column, Column]:
    left: Column = []
    right: Column = []
    if len(groups) > 1:
        for group in groups:
            min(left, right, key=len).extend(group)
    elif groups[0][0].is_side:
        left, right = [groups[0][0], *groups[0][1::2]], [None, *groups[0][2::2]]
    else:
        left, right = [*groups[0][::2]], [*groups[0][1::2]]
    rows = max(len(left), len(right))
    for column in (left, right):
        if len(groups) == 2:  # a few who face many stand opposite their middle
            column[1:1] = [None] * ((rows - len(column)) // 2)
        column += [None] * (rows - len(column))
    return left, right


def _lines(columns: tuple[Column, Column], arrows: Sequence[Arrow]) -> Iterator[Line]:
    """A fighter has one point where arrows leave, and one for each kind that arrives."""
    rows = len(columns[0])
    places = {
        one.name: (100 * side, row)
        for side, column in enumerate(columns)
        for row, one in enumerate(column)
        if one and not one.is_side
    }
    far_ends: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for arrow in arrows:
        far_ends[arrow.actor]["from"].append(places[arrow.target][1])
        far_ends[arrow.target][arrow.kind].append(places[arrow.actor][1])

    def point(name: str, port: str) -> tuple[int, float]:
        (x, row), ends = places[name], far_ends[name]
        # On a tie the two columns take opposite orders, which keeps a pair's two arrows apart.
        ports = sorted(ends, key=lambda each: (sum(ends[each]) / len(ends[each]), (each == "from") == bool(x)))
        return x, percent(row + (ports.index(port) + 1) / (len(ports) + 1), rows)

    for arrow in sorted(arrows, key=lambda one: one.kind == "hit"):  # the hits lie on top
        (x1, y1), (x2, y2) = start, end = point(arrow.actor, "from"), point(arrow.target, arrow.kind)
        reach = min(34 + 6 * abs(places[arrow.actor][1] - places[arrow.target][1]), 75)
        bend = 50 if x1 != x2 else abs(x1 - reach)
        yield Line(arrow, f"M{x1} {y1}C{bend} {y1} {bend} {y2} {x2} {y2}", start, end)
