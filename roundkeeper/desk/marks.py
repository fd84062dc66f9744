"""The words that were read, as highlights in a text, and the part of a long text that holds them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from markupsafe import Markup

from roundkeeper.desk.markup import Highlight, Span, as_html, marked_text
from roundkeeper_resolver.bbcode import Plain, own_words
from roundkeeper_resolver.records.readings import Mark, ReadStep

Place = tuple[str | None, str | None, str]  # a post, its field, and a text that no field holds
Numbered = tuple[Mark, str]
_FIRST_SHOWN = ("target", "fallback", "action", "manner", "unclear", "condition", "replaced")
_SHORT, _AROUND = 280, 70  # characters


def labels_of(steps: Sequence[ReadStep]) -> list[str]:
    """The number by which a step is tied to its words. The only step of a turn needs none."""
    turns: dict[tuple[str, str | None], int] = defaultdict(int)
    numbers = []
    for step in steps:
        turns[step.actor, step.turn] = step.number or turns[step.actor, step.turn] + 1
        numbers.append(turns[step.actor, step.turn])
    return [str(at) if turns[step.actor, step.turn] > 1 else "" for step, at in zip(steps, numbers, strict=True)]


def marks_by_place(steps: Sequence[ReadStep]) -> dict[Place, list[Numbered]]:
    places: dict[Place, list[Numbered]] = defaultdict(list)
    for step, label in zip(steps, labels_of(steps), strict=True):
        for quote in step.quotes:
            marks = (mark._replace(role="replaced") if step.result == "void" else mark for mark in quote.marks)
            places[quote.post, quote.field, quote.text] += [(mark, label) for mark in marks]
    return dict(places)


def highlights(text: str, marks: Iterable[Numbered]) -> list[Highlight]:
    """In order, and with no overlaps. Neighbouring words of one role and step are one."""
    waiting = sorted(marks, key=lambda one: -one[0].start)
    edges = sorted({edge for mark, _ in waiting for edge in (mark.start, mark.end)})
    found: list[Highlight] = []
    over: list[Numbered] = []
    for start, end in pairwise(edges):
        over = [one for one in over if one[0].end > start]
        while waiting and waiting[-1][0].start <= start:
            over.append(waiting.pop())
        if not over or not text[start:end].strip():
            continue
        role = min((mark.role for mark, _ in over), key=_FIRST_SHOWN.index)
        labels = sorted({label for mark, label in over if mark.role == role and label}, key=int)
        new = Highlight(start, end, role, ",".join(labels))
        if found and (found[-1].role, found[-1].label) == (role, new.label) and not text[found[-1].end : start].strip():
            new = replace(new, start=found.pop().start)
        found.append(new)
    return found


def in_brief(source: str, read: Sequence[Highlight]) -> Markup:
    """A short text whole. Of a long one, the author's own words around those that were read, or else the first."""
    if len(source) <= _SHORT:
        return as_html(source, read=read)
    words = own_words(source)
    text = words.text.replace("\n", " ")
    placed = [replace(one, start=_index(words, one.start), end=_index(words, one.end)) for one in read]
    pieces, shown_to = [], 0
    for start, end in _windows(text, placed):
        inside = [replace(one, start=one.start - start, end=one.end - start) for one in placed]
        pieces += [Markup("… " if text[shown_to:start].strip() else ""), marked_text(text[start:end], read=inside)]
        shown_to = end
    return Markup("").join([*pieces, " …" if text[shown_to:].strip() else ""])


def _windows(text: str, read: Sequence[Highlight]) -> list[Span]:
    """Each begins and ends between words, if it can."""
    windows: list[Span] = []
    for first, last in [(one.start, one.end) for one in read] or [(0, _SHORT - _AROUND)]:
        start = text.find(" ", first - _AROUND, first) + 1 or first if first > _AROUND else 0
        end = max(text.rfind(" ", last, last + _AROUND) + 1, last) if last + _AROUND < len(text) else len(text)
        if windows and start <= windows[-1][1]:
            start = windows.pop()[0]
        windows.append((start, end))
    return windows


def _index(words: Plain, place: int) -> int:
    """Where a place in the source is in the text."""
    run = bisect_right(words.sources, place) - 1
    if run < 0:
        return 0
    end = words.starts[run + 1] if run + 1 < len(words.starts) else len(words.text)
    return min(words.starts[run] + place - words.sources[run], end)
