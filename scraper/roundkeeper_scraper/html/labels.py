"""The block of a post that is labelled as a message to the master."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from roundkeeper_scraper.html.markup import Mark, Piece, shown_as

_LABEL = Mark("label")
_CONTAINERS = frozenset({"hide", "spoiler", "box"})


class Labelled(NamedTuple):
    rest: list[Piece]
    message: list[Piece]
    public: bool = False  # some of the message stands in no `hide`


@cache
def label_pattern(label: str) -> re.Pattern[str]:
    """Opening a line, it may be in any case and end in a dash or nothing. Within one, it must be as configured."""
    words = [re.escape(word) for word in label.rstrip(": ").split()] or ["(?!)"]
    exact = " {1,3}".join(words)
    loose = re.sub("[её]", "[её]", exact)
    return re.compile(rf"(?m)^ ?(?i:{loose})(?: ?:| [—–-] | ?$)|(?<!\w){exact} ?:")


def take_labelled(pieces: Sequence[Piece], label: str) -> Labelled:
    """The message runs to the end of the label's container. Outside any, it is the next one, or the post's rest."""
    if not (spans := list(_label_spans("".join(_own_text(pieces)), label))):
        return Labelled(list(pieces), [])
    splitter = _Splitter()
    for piece in _with_label_marks(pieces, spans):
        splitter.add(piece)
    return Labelled(splitter.rest, splitter.message, splitter.public)


def _label_spans(text: str, label: str) -> Iterator[tuple[int, int]]:
    """The pattern is slow, so it is tried only on the lines that hold the label's first word."""
    word, start = _folded("".join(label.rstrip(": ").split()[:1])), 0
    for line in text.split("\n"):
        if word in _folded(line):
            yield from (match.span() for match in label_pattern(label).finditer(text, start, start + len(line)))
        start += len(line) + 1


def _folded(text: str) -> str:
    return text.lower().replace("ё", "е")


class _Splitter:
    """Formatting goes to both sides, since whichever is left empty is dropped later."""

    def __init__(self) -> None:
        self.rest: list[Piece] = []
        self.message: list[Piece] = []
        self.public = False
        self._depth = self._hidden = 0
        self._taking: int | None = None  # the depth of the container whose end ends the message
        self._begun = self._in_line = False

    def add(self, piece: Piece) -> None:
        if isinstance(piece, str):
            self._add_text(piece)
        elif piece == _LABEL:
            self._taking, self._begun = self._depth, False
            self._break_line()
        elif piece.tag in _CONTAINERS:
            self.rest.append(piece)
            self._cross(piece)
        else:
            self.rest.append(piece)
            self.message.append(piece)

    def _add_text(self, text: str) -> None:
        if self._taking is None:
            self.rest.append(text)
        elif text := text if self._begun else text.lstrip():
            self.message.append(text)
            self._begun, self._in_line = True, not text.endswith("\n")
            self.public |= not self._hidden and not text.isspace()

    def _cross(self, edge: Mark) -> None:
        step = -1 if edge.closes else 1
        self._depth += step
        self._hidden += step * (edge.tag == "hide")
        if self._taking is None:
            return
        self._break_line()
        if self._depth < self._taking:
            self._taking = None if self._begun else self._depth
        elif self._taking == 0 and not self._begun and edge.tag != "box":
            self._taking = self._depth

    def _break_line(self) -> None:
        if self._in_line:
            self.message.append("\n")
        self._in_line = False


def _own_text(pieces: Sequence[Piece]) -> Iterator[str]:
    """Each piece's visible text, with what is quoted blotted out."""
    quoted = 0
    for piece in pieces:
        if isinstance(piece, Mark) and piece.tag == "quote":
            quoted += -1 if piece.closes else 1
        yield "\0" * len(piece) if quoted and isinstance(piece, str) else shown_as(piece)


def _with_label_marks(pieces: Sequence[Piece], spans: list[tuple[int, int]]) -> Iterator[Piece]:
    waiting, end = spans[::-1], 0
    for piece in pieces:
        start, end = end, end + len(shown_as(piece))
        if isinstance(piece, Mark):
            yield piece
            continue
        position = start
        while waiting and waiting[-1][0] < end:
            label_start, label_end = waiting[-1]
            yield piece[position - start : max(label_start, position) - start]
            position = min(label_end, end)
            if label_end > end:
                break
            waiting.pop()
            yield _LABEL
        yield piece[position - start :]
