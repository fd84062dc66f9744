"""One declared action with all that bears on it, and what has come of a turn so far."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from roundkeeper_resolver.records.outcomes import Event, Finding
from roundkeeper_resolver.records.rounds import Declaration
from roundkeeper_resolver.rulesets.rulebook.book import Action
from roundkeeper_resolver.rulesets.rulebook.debts import Debt
from roundkeeper_resolver.rulesets.rulebook.turns import BookTurns
from roundkeeper_resolver.turns.turn import Declared, Part, Turn

_UNSAID = Declared(None)


@dataclass(slots=True)
class Verdict:
    """What came of a move. It becomes a `Declaration` only for an outcome, since that takes ten times as long."""

    move: "Move"
    action: str
    accepted: bool
    result: str | None
    told: dict[str, Any]

    @property
    def declaration(self) -> Declaration:
        move, step = self.move, self.move.said
        targets = () if step.fault or (move.action and not move.action.target and not step.gist) else step.targets
        return Declaration(
            actor=move.actor,
            action=self.action,
            target=next(iter(targets), None),
            targets=list(targets) if len(targets) > 1 or move.rules.several_steps else [],
            accepted=self.accepted,
            post=step.source.post,
            result=self.result,
            choices=sorted(step.choices - move.rules.wording),
            amounts=dict(step.amounts),
            **self.told,
        )


@dataclass(slots=True)
class Report:
    """What has come of one turn."""

    actor: str
    declarations: list[Verdict] = field(default_factory=list)
    awaited_extra: int | None = None  # the number of a move that is earned and not made yet
    findings: list[Finding] = field(default_factory=list)
    rejected: list[Event] = field(default_factory=list)  # for the summary
    debts: list[Debt] = field(default_factory=list)
    undeclared: bool = False  # the fighter is awaited, as everyone may know
    owes_extra: bool = False  # they are awaited for an action that they earned, which nobody may know
    unrolled: bool = False  # it was settled without a roll of their own
    lapsed: bool = False  # it was left unmended, and the fighter has had another turn since

    def start_over(self) -> None:
        """Forgets all that was wrong with the turn, since a post has come to mend it."""
        self.declarations = [each for each in self.declarations if each.accepted]
        self.awaited_extra = None
        self.findings, self.rejected, self.debts, self.undeclared, self.owes_extra = [], [], [], False, False


@dataclass(slots=True)
class Move:
    """It is never changed: `replace` gives another."""

    rules: BookTurns
    turn: Turn
    report: Report
    step: Declared | None
    number: int = 1  # as a ruling names it
    post: str | None = None  # which turn it is of, where a fighter has many
    key: str = "1"  # its place among the fighter's moves of this round, for the dice that are drawn
    actor: str = field(init=False)
    is_extra: bool = field(init=False)  # an earlier move of this turn earned it
    part: Part = field(init=False)
    action: Action | None = field(init=False)
    said: Declared = field(init=False)

    def __post_init__(self) -> None:
        self.actor, self.is_extra = self.turn.actor, self.number > 1 and not self.rules.several_steps
        self.part = self.turn.part(self.number if self.is_extra else 1)
        self.action, self.said = self.rules.action_of(self.step) if self.step else None, self.step or _UNSAID

    @property
    def voided(self) -> bool:
        return self.part.voided or self.said.voided

    @property
    def success(self) -> bool | None:
        if not self.said.entered:
            return self.part.success
        entered = (ruling.success for ruling in reversed(self.said.entered) if ruling.success is not None)
        return next(entered, self.part.success)

    @property
    def settled(self) -> bool:
        return self.turn.settled or bool(self.said.entered)

    @property
    def place(self) -> int | None:
        """Its number, if the turn has others."""
        return self.number if self.number > 1 or len(self.part.steps) > 1 else None

    @property
    def ruling(self) -> dict[str, Any]:
        """How a ruling points at this move."""
        return {"actor": self.actor, "step": self.place, "post": self.post}

    def aimed_at(self, *targets: str) -> "Move":
        return replace(self, step=replace(self.said, targets=targets, fault=None))

    def next_extra(self) -> "Move":
        number = self.number + 1
        key = str(number) if self.post is None else f"{self.key.partition('.')[0]}.{number}"
        return replace(self, step=self.turn.part(number).first, number=number, key=key)

    def declare(self, *, accepted: bool, result: str | None = None, **more: Any) -> None:
        if self.step:
            action = self.step.action or self.rules.default
            self.report.declarations.append(Verdict(self, action, accepted, result, more))

    def reject(self, fault: Finding) -> None:
        self.declare(accepted=False)
        self.report.findings.append(fault)
        params = {"bonus": self.is_extra} | ({"title": fault.params["title"]} if "title" in fault.params else {})
        self.report.rejected.append(Event(code=fault.code, actor=self.actor, params=params))


def moves_of(rules: BookTurns, turn: Turn, report: Report, post: str | None = None, key: str = "") -> Iterator[Move]:
    """A turn in which nothing is declared is one move with no step."""
    for number, step in enumerate(turn.part().steps or (None,), 1):
        yield Move(rules, turn, report, step, number, post, f"{key}.{number}" if key else str(number))
