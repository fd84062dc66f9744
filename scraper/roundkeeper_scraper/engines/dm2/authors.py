"""Telling a character from their player, when the two stand side by side and both may hold spaces."""

import re
from collections.abc import Sequence

from roundkeeper_scraper.engines.dm2.landmarks import MASTERS
from roundkeeper_scraper.protocol import Window

_LATIN = re.compile("[A-Za-z]")
_ROMAN_NUMBER = re.compile("[IVX]{1,5} ")


class Authors:
    def __init__(self, window: Window) -> None:
        self._characters = {_key(name) for name in (*MASTERS, *window.characters)}
        self._players = set(map(_key, window.players))
        self._seen = {_key(f"{post.character} {post.player}"): post.character for post in window.known}

    def is_character(self, line: str) -> bool:
        return _key(line) in self._characters

    def knows(self, line: str) -> bool:
        """Whether the line is a character and then something more."""
        return any(self.is_character(character) for character, _ in _cuts(line))

    def split(self, lines: Sequence[str]) -> tuple[str, str | None]:
        if len(lines) > 1:
            return lines[0], lines[1]
        seen = self._seen.get(_key(lines[0]))

        def likelihood(cut: tuple[str, str]) -> tuple[int, bool, bool, int]:
            character, player = cut
            by_player = _key(player) in self._players
            # The roster may hold only a part of a character's name, so its word alone is worth less than a player's.
            by_character = character in MASTERS or (self.is_character(character) and " " not in player)
            known = 2 * by_player + by_character or character == seen
            return known, _changes_script(character, player), self.is_character(character), len(character)

        if self.is_character(lines[0]):
            return lines[0], None
        return max(_cuts(lines[0]), key=likelihood, default=(lines[0], None))


def _changes_script(character: str, player: str) -> bool:
    """Characters mostly have Russian names, and accounts Latin ones."""
    return bool(_LATIN.match(player)) and not _ROMAN_NUMBER.match(player) and not _LATIN.search(character)


def _cuts(line: str) -> list[tuple[str, str]]:
    return [(line[:index], line[index + 1 :]) for index, letter in enumerate(line[:200]) if letter == " "]


def _key(name: str) -> str:
    return " ".join(name.casefold().replace("ё", "е").split())
