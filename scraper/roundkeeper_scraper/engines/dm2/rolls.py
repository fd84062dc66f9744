"""The lines in which dm.am shows rolls."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from roundkeeper_resolver.dice import Dice, parse_dice
from roundkeeper_resolver.records.posts import Roll

_HEADING = "Результаты бросков:"
_FOLD = "Показать все броски"
_FOLDED_FROM = 8
_OLD = re.compile(r"Результат броска ([^:]{1,100}):(.*)")
_NUMBERED = re.compile(r"([0-9]{1,4})\*?\) ?([^:]{1,100}):(.*)")
_COMMENT = re.compile(r' ?#(.*)| [-–—] ["«“](.*)')
_TOTAL = re.compile(r"(?:^|= ?)(-?[0-9]{1,9})$")
_SUM = re.compile(r"[0-9 ()+-]*")


@dataclass
class Rolls:
    """Collects one post's rolls from its lines."""

    forgeable: bool
    found: list[Roll] = field(default_factory=list)
    _numbers: list[int] = field(default_factory=list)
    _listing: bool = False  # a numbered line is a roll only in the list under the heading
    _folded: bool = False

    @property
    def missing(self) -> bool:
        gap = set(self._numbers) != set(range(1, len(set(self._numbers)) + 1))
        return gap or (self._folded and len(self.found) < _FOLDED_FROM)

    def take(self, line: str) -> bool:
        """Whether the line was about rolls."""
        if line.startswith((_HEADING, _HEADING.upper())):
            self._listing = True
            line = line[len(_HEADING) :].strip()
        if self._listing and _FOLD in line:
            self._folded = True
            line = line.replace(_FOLD, "").strip()
        if old := _OLD.fullmatch(line):
            self.found.append(self._roll(line, old[1], old[2]))
        elif self._listing and (numbered := _NUMBERED.fullmatch(line)):
            self._numbers.append(int(numbered[1]))
            self.found.append(self._roll(line, numbered[2], numbered[3]))
        elif line:
            self._listing = False
        return self._listing or old is not None

    def take_all(self, lines: Iterable[str]) -> None:
        """For the forum's own block of rolls, where a line of no known form is a roll of no known dice."""
        for line in lines:
            self._listing = True
            if not self.take(line) and re.search("[0-9]", line):
                self.found.append(Roll(dice=line, raw=line, forgeable=self.forgeable))

    def _roll(self, raw: str, notation: str, rest: str) -> Roll:
        result, comment = rest, ""
        if noted := _COMMENT.search(rest):
            result, comment = rest[: noted.start()], noted[1] or re.sub('["»”]$', "", noted[2] or "")
        result = result.replace("−", "-").strip()
        total = int(match[1]) if (match := _TOTAL.search(result)) else None
        dice = parse_dice(notation)
        return Roll(
            dice=str(dice or notation.strip()),
            faces=_faces(dice, result, total) if dice and total is not None else None,
            total=total,
            comment=comment.strip(),
            raw=raw,
            forgeable=self.forgeable,
        )


def _faces(dice: Dice, result: str, total: int) -> list[int] | None:
    working, equals, _ = result.rpartition("=")
    if not equals:
        face = total - dice.bonus
        return [face] if dice.count == 1 and 1 <= face <= dice.sides else None
    terms = re.findall("[0-9]{1,9}", working) if _SUM.fullmatch(working) else []
    return list(map(int, terms[: dice.count])) if dice.count <= len(terms) <= dice.count + 1 else None
