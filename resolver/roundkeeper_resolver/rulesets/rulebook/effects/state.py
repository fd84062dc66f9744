"""The fighters while a round is played. Every change can be taken back, since an action happens whole or not at all."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from roundkeeper_resolver.rulesets.rulebook.book import Book
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError

Row = Mapping[str, Any]
# How many terms may be worked out: in one action, and in a round for each fighter in it.
MOST_TERMS = 50_000
MOST_TERMS_EACH = 20_000
_UNSET = object()


class State:
    """A fighter's row has their fields, and their statuses and marks under `status_key` and `mark_key`."""

    def __init__(self, book: Book, fighters: Iterable[Row], options: Row, round_number: int) -> None:
        self.book, self.options, self.round = book, options, round_number
        self._rows = {fighter["name"]: _flat(fighter) for fighter in fighters}
        self._journal: list[tuple[str, str, Any]] = []
        self._at_start: dict[tuple[str, str], Any] | None = None  # of what changed while all act at once
        self._terms_left = self._round_terms_left = MOST_TERMS_EACH * len(self._rows) + 4 * MOST_TERMS
        self.declared: dict[str, tuple[str, str | None]] = {}  # each fighter's action and its target
        self.last_action: dict[str, str] = {}
        # For rules in Python that keep more from players.
        self.unseen: set[str] = set()  # fighters who are in no list, and of whom nothing is said
        self.keeps_losses = False  # what an NPC has lost is a secret

    @cached_property
    def names(self) -> list[str]:
        return list(self._rows)

    @property
    def listed(self) -> list[str]:
        return [name for name in self.names if name not in self.unseen] if self.unseen else self.names

    def row(self, name: str) -> Row:
        return self._rows[name]

    def id_of(self, name: str) -> str:
        """What their dice are drawn by, under any name."""
        return str(self._rows.get(name, {}).get("fighter_id") or name)

    def team(self, name: str) -> str:
        return str(self._rows[name].get("side") or name)

    def stands(self, name: str) -> bool:
        return not self.read(name, "out")

    def read(self, name: str, key: str) -> Any:
        """While all act at once, each sees what was there before any of them did."""
        if self._at_start and (name, key) in self._at_start:
            return self._at_start[name, key]
        return self.latest(name, key)

    def latest(self, name: str, key: str) -> Any:
        value = self._rows[name].get(key)
        return 0 if value is None else value

    def write(self, name: str, key: str, value: Any) -> None:
        row = self._rows[name]
        if self._at_start is not None and not key.startswith(mark_key("")):
            self._at_start.setdefault((name, key), row.get(key, 0))
        self._journal.append((name, key, row.get(key, _UNSET)))
        row[key] = value

    def statuses(self, name: str) -> dict[str, int]:
        left = {status.name: self.latest(name, status_key(status.name)) for status in self.book.status}
        return {status: count for status, count in left.items() if count > 0 and not self.latest(name, "out")}

    def fields(self, name: str) -> dict[str, Any]:
        """As a fighter's record has them."""
        kept = {key: value for key, value in self._rows[name].items() if not key.startswith(":")}
        return kept | ({"statuses": self.statuses(name)} if self.book.status else {})

    def replace(self, name: str, fighter: Row) -> None:
        cleared = {status_key(status.name): 0 for status in self.book.status}
        for key, value in (cleared | _flat(fighter)).items():
            if self._rows[name].get(key, 0) != value or not (key.startswith(":") or key in self._rows[name]):
                self.write(name, key, value)

    @property
    def all_at_once(self) -> bool:
        return self._at_start is not None

    def begin_all_at_once(self) -> None:
        self._at_start = {}

    def end_all_at_once(self) -> None:
        self._at_start = None

    def checkpoint(self) -> int:
        return len(self._journal)

    def changed(self) -> set[str]:
        """The fighters of whom more than a mark has been written."""
        return {name for name, key, _ in self._journal if not key.startswith(mark_key(""))}

    def roll_back(self, checkpoint: int) -> None:
        while len(self._journal) > checkpoint:
            name, key, value = self._journal.pop()
            if value is _UNSET:
                del self._rows[name][key]
            else:
                self._rows[name][key] = value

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


def _flat(fighter: Row) -> dict[str, Any]:
    statuses = {status_key(name): count for name, count in fighter.get("statuses", {}).items()}
    return {key: value for key, value in fighter.items() if key != "statuses"} | statuses
