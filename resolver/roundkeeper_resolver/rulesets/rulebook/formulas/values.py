"""What a formula can come to. All numbers are whole."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

from roundkeeper_resolver.rulesets.rulebook.formulas.tree import key_of

LARGEST = 1_000_000_000
MOST_DICE = 100
MOST_SIDES = 1000


class FormulaError(Exception):
    """Worded by the phrase `formula.<code>`."""

    def __init__(self, code: str, /, **params: Any) -> None:
        super().__init__(code, params)
        self.code, self.params = code, params
        self.formula = ""  # the one that failed in play


@contextmanager
def blamed(formula: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        error.formula = error.formula or formula
        raise


class Rolled(int):
    """A number that dice went into. `faces` are those that count."""

    faces: tuple[int, ...]
    sides: int
    drawn: bool
    written = False  # a field or a table gave the dice, so no formula shows them

    def __new__(cls, faces: Iterable[int], sides: int, bonus: int = 0, *, drawn: bool = False) -> Self:
        kept = tuple(faces)
        rolled = int.__new__(cls, sum(kept) + bonus)
        rolled.faces, rolled.sides, rolled.drawn = kept, sides, drawn
        return rolled

    @property
    def bonus(self) -> int:
        return self - sum(self.faces)

    def joined(self, other: "Rolled") -> "Rolled":
        """The dice of both."""
        return Rolled((*self.faces, *other.faces), self.sides, drawn=self.drawn or other.drawn)


class Tally(int):
    """A mark, with who added how much to it, in order."""

    shares: tuple[tuple[str, int], ...]

    def __new__(cls, shares: Iterable[tuple[str, int]]) -> Self:
        kept = tuple(shares)
        tally = super().__new__(cls, sum(amount for _, amount in kept))
        tally.shares = kept
        return tally


class Person(str):
    """A fighter, by name."""


class Listed(str):
    """One of a list of values, such as `adult`. It equals each of its spellings, such as «взрослый»."""

    spellings: Sequence[str]

    def __new__(cls, name: str, spellings: Sequence[str]) -> Self:
        listed = super().__new__(cls, name)
        listed.spellings = spellings
        return listed


Value = int | str | list[Any]


def number(value: Value) -> int:
    """A list of numbers is their sum."""
    if isinstance(value, int):
        if -LARGEST <= value <= LARGEST:
            return value
        raise FormulaError("too_large", limit=LARGEST)
    if isinstance(value, str):
        raise FormulaError("not_a_number", value=value[:60])
    return sum(map(number, value))


def same(left: Value, right: Value) -> bool:
    """Texts are compared whatever their letter case. An empty text or list is «нет»."""
    if isinstance(left, str) and isinstance(right, str):
        return left == right or not _spellings(left).isdisjoint(_spellings(right))
    return left == right or not (left or right)


def _spellings(text: str) -> set[str]:
    return {key_of(each) for each in (text, *(text.spellings if isinstance(text, Listed) else ()))}


def require_dice(count: int, sides: int) -> None:
    if count > MOST_DICE or not 2 <= sides <= MOST_SIDES:
        raise FormulaError("absurd_dice", count=count, sides=sides, most_dice=MOST_DICE, most_sides=MOST_SIDES)
