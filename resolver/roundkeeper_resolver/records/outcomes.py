"""The resolver's output: codes and parameters, which the templates word. Parameters are plain JSON."""

from typing import Any, Literal

from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.records.fighters import Case, Gender
from roundkeeper_resolver.records.readings import ReadStep
from roundkeeper_resolver.records.rounds import Declaration, Order
from roundkeeper_resolver.records.rulings import Ruling

Severity = Literal["error", "warning", "note"]


class Finding(Record):
    id: str  # the same in every redraft
    code: str  # worded by the phrase `finding.<code>`
    severity: Severity
    actor: str | None
    post: str | None = None
    evidence: str = ""  # the words at fault
    field: str | None = None  # the post's text that holds them: "text", "master_message", "rolls.0.comment"
    span: tuple[int, int] | None = None  # their place in that text's BBCode
    confidence: Literal["likely", "possible"] | None = None
    params: dict[str, Any] = {}
    fixes: list[Ruling] = []  # the best first
    secret: bool = False  # even its code would give a result away, so it reaches no notification


class Event(Record):
    code: str
    actor: str | None = None
    params: dict[str, Any] = {}


class TraceLine(Event):
    """One step of the arithmetic, worded by the phrase `trace.<code>`."""

    rule: str
    post: str | None = None


class NameForms(Record):
    gender: Gender | None = None
    forms: dict[Case, str] = {}


class PublicView(Record):
    """All that a summary may know. The ruleset builds it by allow-list."""

    round: int
    names: dict[str, NameForms] = {}
    fighters: list[dict[str, Any]] = []
    events: list[Event] = []
    rejected: list[Event] = []
    sums: list[TraceLine] = []
    rulings: list[Event] = []
    announced: list[Event] = []  # the NPCs' next attacks
    finished: bool = False
    winner: str | None = None  # empty if the winner is hidden


class WaitingView(Record):
    """All that a public post or a notification may know while the round is open."""

    round: int
    names: dict[str, NameForms] = {}
    awaited: list[str] = []  # never a wait for rage, or a hidden fighter
    debts: list[Event] = []  # rolls that players owe, worded by the phrase `debt.<code>`
    announced: list[Event] = []  # the NPCs' attacks of this round


class Outcome(Record):
    declarations: list[Declaration]
    findings: list[Finding]
    fighters: list[dict[str, Any]]
    waiting_for: list[str]
    finished: bool
    winner: str | None
    trace: list[TraceLine] = []
    next_orders: list[Order] = []
    says_more: list[str] = []  # posts whose master message holds more than a declaration
    to_the_gm: list[str] = []  # those of them that ask something, address the GM, or say that they are not final
    must_settle: list[str] = []  # ids of findings that need a ruling before the round can be approved, even by force
    steps: list[ReadStep] = []
    public: PublicView
    waiting: WaitingView

    def as_played(self) -> str:
        """As JSON, less the places of the words that were read, which a mended typo shifts."""
        return self.model_dump_json(exclude={"steps"})
