"""The fighters while a round is played. Every change can be taken back, since an action happens whole or not at all."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.rulesets.rulebook.book import Book
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Node
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, Value

Row = Mapping[str, Any]
# How many terms may be worked out: in one action, and in a round for each fighter in it.
MOST_TERMS = 50_000
MOST_TERMS_EACH = 20_000
_UNSET = object()


class State:
    """A fighter's row has their fields, and their statuses and marks under `status_key` and `mark_key`."""

    def __init__(
        self, book: Book, fighters: Iterable[Row], options: Row, round_number: int, *, quiet: bool = False
    ) -> None:
        """`quiet`: nothing will be told of the round, so no formula keeps its terms or minds what is secret."""
        self.book, self.options, self.round, self.quiet = book, options, round_number, quiet
        self.compiled = _compiled(book, quiet)
        self.rows = {fighter["name"]: _flat(fighter) for fighter in fighters}  # only `write` changes them
        self.seen = self.rows  # while all act at once, as they were before any of them did
        self.names = list(self.rows)
        self.all_at_once = False
        self._journal: list[tuple[str, str, Any]] = []
        self._terms_left = self._round_terms_left = MOST_TERMS_EACH * len(self.rows) + 4 * MOST_TERMS
        self.declared: dict[str, tuple[str, str | None]] = {}  # each fighter's action and its target
        self.last_action: dict[str, str] = {}
        # For rules in Python that keep more from players.
        self.unseen: set[str] = set()  # fighters who are in no list, and of whom nothing is said
        self.keeps_losses = False  # what an NPC has lost is a secret

    @property
    def listed(self) -> list[str]:
        return [name for name in self.names if name not in self.unseen] if self.unseen else self.names

    def id_of(self, name: str) -> str:
        """What their dice are drawn by, under any name."""
        return str(self.rows.get(name, {}).get("fighter_id") or name)

    def team(self, name: str) -> str:
        return str(self.rows[name].get("side") or name)

    def stands(self, name: str) -> bool:
        return not self.seen[name].get("out")

    def read(self, name: str, key: str) -> Any:
        """Not for a mark, which everyone sees at once."""
        value = self.seen[name].get(key)
        return 0 if value is None else value

    def latest(self, name: str, key: str) -> Any:
        value = self.rows[name].get(key)
        return 0 if value is None else value

    def write(self, name: str, key: str, value: Any) -> None:
        row = self.rows[name]
        if self.all_at_once and self.seen[name] is row:
            self.seen[name] = row.copy()
        self._journal.append((name, key, row.get(key, _UNSET)))
        row[key] = value

    def statuses(self, name: str) -> dict[str, int]:
        left = {status.name: self.latest(name, status_key(status.name)) for status in self.book.status}
        return {status: count for status, count in left.items() if count > 0 and not self.latest(name, "out")}

    def fields(self, name: str) -> dict[str, Any]:
        """As a fighter's record has them."""
        kept = {key: value for key, value in self.rows[name].items() if key[0] != ":"}
        return kept | ({"statuses": self.statuses(name)} if self.book.status else {})

    def replace(self, name: str, fighter: Row) -> None:
        cleared = {status_key(status.name): 0 for status in self.book.status}
        for key, value in (cleared | _flat(fighter)).items():
            if self.rows[name].get(key, 0) != value or not (key.startswith(":") or key in self.rows[name]):
                self.write(name, key, value)

    def begin_all_at_once(self) -> None:
        self.all_at_once, self.seen = True, self.rows.copy()

    def end_all_at_once(self) -> None:
        self.all_at_once, self.seen = False, self.rows

    def checkpoint(self) -> int:
        return len(self._journal)

    def changed(self) -> set[str]:
        """The fighters of whom more than a mark has been written."""
        marks = mark_key("")
        return {name for name, key, _ in self._journal if not key.startswith(marks)}

    def roll_back(self, checkpoint: int) -> None:
        while len(self._journal) > checkpoint:
            name, key, value = self._journal.pop()
            if value is _UNSET:
                del self.rows[name][key]
            else:
                self.rows[name][key] = value

    def begin_counting_terms(self) -> None:
        self._terms_left = MOST_TERMS

    def spend(self, terms: int) -> None:
        self._terms_left -= terms
        self._round_terms_left -= terms
        if self._terms_left < 0 or self._round_terms_left < 0:
            raise FormulaError("too_much_work")


def status_key(name: str) -> str:
    return f":status:{name}"


def mark_key(name: str) -> str:
    return f":mark:{name}"


def row_of(record: Record) -> Row:
    """As `dict(record)`, in a tenth of the time."""
    extra = record.__pydantic_extra__
    return record.__dict__ | extra if extra else record.__dict__


def _flat(fighter: Row) -> dict[str, Any]:
    row = dict(fighter)
    for name, count in row.pop("statuses").items() if "statuses" in row else ():
        row[status_key(name)] = count
    return row


@lru_cache(maxsize=64)
def _compiled(book: Book, quiet: bool) -> dict[Node, Callable[[Any], Value]]:
    """The book's formulas, each put here when it is first worked out."""
    return {}
