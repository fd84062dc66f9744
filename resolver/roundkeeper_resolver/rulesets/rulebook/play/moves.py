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


@dataclass
class Report:
    """What has come of one turn."""

    actor: str
    declarations: list[Declaration] = field(default_factory=list)
    moves: list[tuple["Move", Declaration]] = field(default_factory=list)  # each of those, with what was declared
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
        self.moves, self.awaited_extra = [each for each in self.moves if each[1].accepted], None
        self.findings, self.rejected, self.debts, self.undeclared, self.owes_extra = [], [], [], False, False


@dataclass(frozen=True)
class Move:
    rules: BookTurns
    turn: Turn
    report: Report
    step: Declared | None
    number: int = 1  # as a ruling names it
    post: str | None = None  # which turn it is of, where a fighter has many
    key: str = "1"  # its place among the fighter's moves of this round, for the dice that are drawn

    @property
    def actor(self) -> str:
        return self.turn.actor

    @property
    def is_extra(self) -> bool:
        """An earlier move of this turn earned it."""
        return not self.rules.several_steps and self.number > 1

    @property
    def part(self) -> Part:
        return self.turn.part(self.number if self.is_extra else 1)

    @property
    def action(self) -> Action | None:
        return self.rules.action_of(self.step) if self.step else None

    @property
    def said(self) -> Declared:
        return self.step or Declared(None)

    @property
    def voided(self) -> bool:
        return self.part.voided or self.said.voided

    @property
    def success(self) -> bool | None:
        entered = (ruling.success for ruling in reversed(self.said.entered) if ruling.success is not None)
        return next(entered, self.part.success)

    @property
    def settled(self) -> bool:
        return self.turn.settled or bool(self.said.entered)

    @property
    def ruling(self) -> dict[str, Any]:
        """How a ruling points at this move."""
        is_one_of_many = self.number > 1 or len(self.turn.part().steps) > 1
        return {"actor": self.actor, "step": self.number if is_one_of_many else None, "post": self.post}

    def aimed_at(self, *targets: str) -> "Move":
        return replace(self, step=replace(self.said, targets=targets, fault=None))

    def next_extra(self) -> "Move":
        number = self.number + 1
        key = str(number) if self.post is None else f"{self.key.partition('.')[0]}.{number}"
        return replace(self, step=self.turn.part(number).first, number=number, key=key)

    def declare(self, *, accepted: bool, result: str | None = None, **more: Any) -> None:
        if not (step := self.step):
            return
        action = step.action or self.rules.default
        targets = () if step.fault or (self.action and not self.action.target and not step.gist) else step.targets
        self.report.declarations.append(
            Declaration(
                actor=self.actor,
                action=action,
                target=next(iter(targets), None),
                targets=list(targets) if len(targets) > 1 or self.rules.several_steps else [],
                accepted=accepted,
                post=step.source.post,
                result=result,
                choices=sorted(step.choices - self.rules.wording),
                amounts=dict(step.amounts),
                **more,
            )
        )
        self.report.moves.append((self, self.report.declarations[-1]))

    def reject(self, fault: Finding) -> None:
        self.declare(accepted=False)
        self.report.findings.append(fault)
        params = {"bonus": self.is_extra} | ({"title": fault.params["title"]} if "title" in fault.params else {})
        self.report.rejected.append(Event(code=fault.code, actor=self.actor, params=params))


def moves_of(rules: BookTurns, turn: Turn, report: Report, post: str | None = None, key: str = "") -> Iterator[Move]:
    """A turn in which nothing is declared is one move with no step."""
    for number, step in enumerate(turn.part().steps or (None,), 1):
        yield Move(rules, turn, report, step, number, post, f"{key}.{number}" if key else str(number))
