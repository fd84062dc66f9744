"""A room's text, as copied from the browser."""

import re
from datetime import tzinfo
from itertools import pairwise

from roundkeeper_scraper.engines.dm2.authors import Authors
from roundkeeper_scraper.engines.dm2.comments import comments_in, is_discussion
from roundkeeper_scraper.engines.dm2.landmarks import (
    CONTROLS,
    NUMBER,
    RATING,
    ROOM_HEADING,
    TIME,
    TOP,
    Content,
    Sighting,
    time_in,
)
from roundkeeper_scraper.engines.dm2.rolls import Rolls
from roundkeeper_scraper.html.markup import tidy

_TIME_LINE = re.compile(rf"({TIME.pattern})(?: {RATING.pattern})?")
_FOOTER = re.compile(rf"(?:(?P<controls>{CONTROLS.pattern}) )?(?P<number>{NUMBER.pattern})(?: (?P<top>{TOP}))?")


def read_text(text: str, authors: Authors, zone: tzinfo) -> tuple[list[Sighting], str]:
    """The posts of a room or a discussion, and the text that stands around them."""
    lines = [cell for line in text.splitlines() for cell in _cells(line)]
    if is_discussion(text := "\n".join(lines)):
        return comments_in(text, zone)
    room = _Room(lines, authors, zone)
    return room.sightings, "\n".join(room.frame)


class _Room:
    """A post is one or two lines of names, a line with its time, its content, and its number."""

    def __init__(self, lines: list[str], authors: Authors, zone: tzinfo) -> None:
        self._authors = authors
        self._zone = zone
        self._lines = [line for line in lines if line]
        self._after_blank = [not before for before, line in pairwise(["", *lines]) if line]
        self.sightings: list[Sighting] = []
        self.frame: list[str] = []  # the lines outside the posts
        self._read(self._headers())

    def _read(self, headers: list[tuple[int, int]]) -> None:
        self.frame += self._lines[: headers[0][0]] if headers else self._lines
        for (start, time), (following, _) in pairwise([*headers, (len(self._lines), 0)]):
            end = self._end(time + 1, following)
            self.frame += self._lines[end:following]
            lines = self._with_blanks(self._after_rating(time + 1, end), end)
            content = Content(Rolls(forgeable=True))
            content.take_footer(lines, self._zone)
            content.take_lines(lines)
            posted = time_in(self._lines[time], self._zone)
            assert posted is not None
            self.sightings.append(content.by(*self._authors.split(self._lines[start:time]), posted))

    def _headers(self) -> list[tuple[int, int]]:
        """Where each post's names begin and where its time stands. A date in a story has no post's end before it."""
        sizes = {index: self._names_after_edge(index) for index in range(1, len(self._lines)) if self._is_time(index)}
        usual = next(filter(None, list(sizes.values())[1:]), 0)
        headers: list[tuple[int, int]] = []
        new_page = True
        for index, line in enumerate(self._lines):
            new_page = new_page or bool(ROOM_HEADING.search(line))
            if index in sizes:
                size = self._first_size(index, sizes[index] or usual) if new_page else sizes[index]
                if size and (not headers or index - size > headers[-1][1] + 1):
                    headers.append((index - size, index))
                    new_page = False
        return headers[1:] if self._is_menu(headers) else headers

    def _is_menu(self, headers: list[tuple[int, int]]) -> bool:
        """Whether the first time is that of some news: alone, amid the menus above the room's heading."""
        heading = next((index for index, line in enumerate(self._lines) if ROOM_HEADING.search(line)), 0)
        above = [start for start, time in headers if time < heading]
        return len(above) == 1 and above[0] > 0 and not self._is_edge(above[0] - 1)

    def _is_time(self, index: int) -> bool:
        return bool(_TIME_LINE.fullmatch(self._lines[index]) and time_in(self._lines[index], self._zone))

    def _names_after_edge(self, time: int) -> int:
        """How many lines of names stand between the end of what came before and `time`."""
        for size in (2, 1):
            # A player may be called "47", but no character is taken to be.
            if time > size and self._is_edge(time - size - 1) and not self._is_edge(time - size):
                return size
        return 0

    def _is_edge(self, index: int) -> bool:
        line = self._lines[index]
        return bool(NUMBER.fullmatch(line) or line == TOP or ROOM_HEADING.search(line))

    def _first_size(self, time: int, likely: int) -> int:
        """Menus come before a page's first post, and nothing parts them from its names."""
        if time > 1 and self._authors.is_character(self._lines[time - 2]):
            return 2
        if time == 1 or self._after_blank[time - 1] or self._authors.knows(self._lines[time - 1]):
            return 1
        return likely or (1 if " " in self._lines[time - 1] else 2)

    def _end(self, start: int, limit: int) -> int:
        """Just after the post's number: a page's footer, with its pager, may follow."""
        numbers = {index for index in range(start, limit) if NUMBER.fullmatch(self._lines[index])}
        before = self.sightings[-1].number if self.sightings else None
        expected = {index for index in numbers if before is not None and int(self._lines[index]) == before + 1}
        last = numbers & {limit - 1} if limit < len(self._lines) else set()
        at_top = {index for index in numbers if self._lines[index + 1 : index + 2] == [TOP]}
        after_controls = {index for index in numbers if CONTROLS.fullmatch(self._lines[index - 1])}
        before_pager = set(at_top)
        for index in sorted(numbers, reverse=True):
            if index + 1 in before_pager:
                before_pager.add(index)
        # Each choice is less sure than the one before it.
        for choices in (
            last & expected,
            before_pager & after_controls,
            before_pager & expected,
            at_top,
            last,
            after_controls,
            expected,
            numbers,
        ):
            if choices:
                return max(choices) + 1
        return limit

    def _after_rating(self, start: int, end: int) -> int:
        sizes = (size for size in (3, 2, 1) if start + size <= end)
        return start + next(
            (size for size in sizes if RATING.fullmatch(" ".join(self._lines[start : start + size]))), 0
        )

    def _with_blanks(self, start: int, end: int) -> list[str]:
        return [line for index in range(start, end) for line in [""] * self._after_blank[index] + [self._lines[index]]]


def _cells(line: str) -> list[str]:
    """A browser may put a table's cells, or all of a post's footer, on one line."""
    if footer := _FOOTER.fullmatch(tidy(line)):
        return [part.strip() for part in footer.groups() if part]
    return [cell for cell in map(tidy, line.split("\t")) if cell] or [""]
