"""Tells a hit from a miss under a rulebook, by what the outcome that was played does to whom."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from roundkeeper_resolver.records.rounds import Declaration, Order
from roundkeeper_resolver.rulesets.portrayal import Arrow, Kind, arrows_of, unplayed
from roundkeeper_resolver.rulesets.rulebook.book import Book, Result, Step
from roundkeeper_resolver.rulesets.rulebook.names import names_of

# One way that an action can go: the name of its result, and which of "target", "mark" and "self" it changes.
Way = tuple[str, frozenset[str]]


def arrows_in(book: Book, declarations: Sequence[Declaration], orders: Iterable[Order]) -> list[Arrow]:
    """`orders` hold the attacks that the last round left unanswered."""
    arrows = [Arrow(one.actor, one.carried.target, one.carried.action, "pending") for one in orders if one.carried]
    unanswered: dict[str, deque[int]] = defaultdict(deque)
    for place, arrow in enumerate(arrows):
        unanswered[arrow.target].append(place)
    for one in declarations:
        action = book.action_named.get(one.action)
        if one.action in book.answers:
            if not unplayed(one) and unanswered[one.actor]:
                place = unanswered[one.actor].popleft()
                arrows[place] = replace(arrows[place], kind=_harm(book, one, "self"), result=one.result)
                if _harm(book, one, "target") == "hit":
                    arrows.append(Arrow(one.actor, arrows[place].actor, one.action, "hit", one.result))
        elif action and action.answered_by and not unplayed(one):
            for arrow in arrows_of(one, "pending"):
                unanswered[arrow.target].append(len(arrows))
                arrows.append(arrow)
        else:
            arrows += arrows_of(one, kind_of(book, one))
    return arrows


def kind_of(book: Book, declaration: Declaration) -> Kind:
    action = book.action_named.get(declaration.action)
    if kind := unplayed(declaration):
        return kind
    if action and action.target in ("ally", "friend", "self"):
        return "help"
    if not action or action.target != "enemy":
        return "aimed"
    # A mark is the harm itself only where nothing else is: some rules add up a round's damage in one.
    touched = {each for _, changed in _ways_of(book, action.name) for each in changed}
    return _harm(book, declaration, "target" if "target" in touched else "mark")


def _harm(book: Book, declaration: Declaration, whom: str) -> Kind:
    ways = _ways_of(book, declaration.action)
    played = [way for way in ways if way[0] == declaration.result] or ways
    harms = {whom in changed for _, changed in played}
    if len(harms) > 1 or not any(whom in changed for _, changed in ways):
        return "aimed"
    return "hit" if harms == {True} else "miss"


@lru_cache(maxsize=256)
def _ways_of(book: Book, action: str) -> frozenset[Way]:
    known: dict[str, set[Way]] = {}

    def after(first: set[Way], names: Iterable[str]) -> set[Way]:
        for name in names:
            if name not in known:
                known[name] = {("", frozenset())}  # a step that leads back to itself adds nothing new
                known[name] = through(book.step_named[name])
            first = {(later or result, changed | more) for result, changed in first for later, more in known[name]}
        return first

    def through(step: Step) -> set[Way]:
        own = frozenset(_changed(book, step))
        ways = (after({(one.name, own.union(_changed(book, one)))}, one.then) for one in step.outcome)
        return after(set[Way]().union(*ways) or {("", own)}, step.then)

    return frozenset(through(book.action_named[action]))


def _changed(book: Book, result: Result) -> Iterator[str]:
    for subject in (effect.subject for effect in result.do):
        meaning = names_of(book).meanings.get(subject.key)
        if meaning and (meaning.kind in ("field", "status") or meaning.name in ("out", "withdrew")):
            yield "target" if subject.owner else "self"
        elif meaning and meaning.kind == "mark" and subject.owner:
            yield "mark"
