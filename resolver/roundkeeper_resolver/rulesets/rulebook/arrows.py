"""Tells a hit from a miss under a rulebook, by what the outcome that was played does to whom."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.rounds import Declaration, Order
from roundkeeper_resolver.rulesets.portrayal import Arrow, Kind, arrows_of, unplayed
from roundkeeper_resolver.rulesets.rulebook.book import Book, Result, Step
from roundkeeper_resolver.rulesets.rulebook.names import names_of

# One way that an action can go: the name of its result, and which of "target", "mark" and "self" it changes.
# Two changes leave no sum: "out", and "unsummed" for any in a step that words its own.
Way = tuple[str, frozenset[str]]


def arrows_in(book: Book, outcome: Outcome, orders: Iterable[Order]) -> list[Arrow]:
    """`orders` hold the attacks that the last round left unanswered."""
    arrows = [Arrow(one.actor, one.carried.target, one.carried.action, "pending") for one in orders if one.carried]
    unanswered: dict[str, deque[int]] = defaultdict(deque)
    for place, arrow in enumerate(arrows):
        unanswered[arrow.target].append(place)
    for one in outcome.declarations:
        action = book.action_named.get(one.action)
        if one.action in book.answers:
            if not unplayed(one) and unanswered[one.actor]:
                place = unanswered[one.actor].popleft()
                kind = _harm(book, one, outcome, "self", one.actor)
                arrows[place] = replace(arrows[place], kind=kind, result=one.result)
                if _harm(book, one, outcome, "target", arrows[place].actor) == "hit":
                    arrows.append(Arrow(one.actor, arrows[place].actor, one.action, "hit", one.result))
        elif action and action.answered_by and not unplayed(one):
            for arrow in arrows_of(one, "pending"):
                unanswered[arrow.target].append(len(arrows))
                arrows.append(arrow)
        else:
            arrows += arrows_by(book, one, outcome)
    return arrows


def arrows_by(book: Book, declaration: Declaration, outcome: Outcome) -> Iterator[Arrow]:
    """Of an action that needs no answer."""
    action = book.action_named.get(declaration.action)
    aim, kind = action and action.target, unplayed(declaration)
    if kind or aim != "enemy":
        yield from arrows_of(declaration, kind or ("help" if aim in ("ally", "friend", "self") else "aimed"))
        return
    # A mark is the harm itself only where nothing else is: some rules add up a round's damage in one.
    touched = {each for _, changed in _ways_of(book, declaration.action) for each in changed}
    what = "target" if "target" in touched else "mark"
    for arrow in arrows_of(declaration, "aimed"):
        yield replace(arrow, kind=_harm(book, declaration, outcome, what, arrow.target))


def _harm(book: Book, declaration: Declaration, outcome: Outcome, what: str, fighter: str) -> Kind:
    """By the result's name. Where that leaves it open, by whether the sums show the fighter changed."""
    ways = _ways_of(book, declaration.action)
    played = [changed for name, changed in ways if name == declaration.result] or [changed for _, changed in ways]
    harmful = [changed for changed in played if what in changed]
    if len(harmful) == len(played):
        return "hit"
    if not harmful and any(what in changed for _, changed in ways):
        return "miss"
    own = (line for line in outcome.trace if line.code == "book_sum" and line.actor == declaration.actor)
    lines = (line for line in own if line.rule == declaration.action)
    if any(line.params["whose"] == fighter and (line.post == declaration.post or not book.by_posts) for line in lines):
        return "hit"
    if not harmful or what == "mark" or any("unsummed" in changed for changed in harmful):
        return "aimed"
    is_out = any(one["name"] == fighter and one["out"] for one in outcome.fighters)
    if not (is_out and any("out" in changed for changed in harmful)):
        return "miss"
    others = (one for one in outcome.declarations if one is not declaration and not unplayed(one))
    return "aimed" if any(fighter in one.all_targets for one in others) else "hit"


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
        own = frozenset([*_changed(book, step), *("unsummed" for result in step.results if result.sum)])
        ways = (after({(one.name, own.union(_changed(book, one)))}, one.then) for one in step.outcome)
        return after(set[Way]().union(*ways) or {("", own)}, step.then)

    return frozenset(through(book.action_named[action]))


def _changed(book: Book, result: Result) -> Iterator[str]:
    for subject in (effect.subject for effect in result.do):
        meaning = names_of(book).meanings.get(subject.key)
        if meaning and (meaning.kind in ("field", "status") or meaning.name in ("out", "withdrew")):
            yield "target" if subject.owner else "self"
            yield from ["out"] if meaning.kind == "fighter" else []
        elif meaning and meaning.kind == "mark" and subject.owner:
            yield "mark"
