"""What is told of a round: the summary's events, the trace, and the findings that the rulebook itself raises."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from roundkeeper_resolver.records.outcomes import Event, Finding, TraceLine
from roundkeeper_resolver.rulesets.rulebook.book import Report
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Basis, Scope, Worked
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, Listed, Person, Value
from roundkeeper_resolver.rulesets.rulebook.reports import require_fit
from roundkeeper_resolver.rulesets.rulebook.sayings import parse_saying
from roundkeeper_resolver.rulesets.shown_dice import ShownRoll

HIDDEN = "?"
Checkpoint = tuple[int, int, int, int]


@dataclass
class Story:
    # An event for a template is worked out once all who act together have acted.
    events: list[Event | Callable[[], Event | None]] = field(default_factory=list)
    lines: list[tuple[TraceLine, bool]] = field(default_factory=list)  # and whether players may see it
    findings: list[Finding] = field(default_factory=list)
    rolls: list[ShownRoll] = field(default_factory=list)
    quiet: bool = False  # nobody will read it, so only the questions to the GM are kept

    def checkpoint(self) -> Checkpoint:
        return len(self.events), len(self.lines), len(self.findings), len(self.rolls)

    def roll_back(self, checkpoint: Checkpoint) -> None:
        events, lines, findings, rolls = checkpoint
        del self.events[events:], self.lines[lines:], self.findings[findings:], self.rolls[rolls:]

    def hide_if_untold(self, since: Checkpoint) -> None:
        """Of what a secret has set off and no event tells, neither sums nor dice are shown."""
        events, lines, _, rolls = since
        if len(self.events) == events:
            self.lines[lines:] = [(line, False) for line, _ in self.lines[lines:]]
            del self.rolls[rolls:]

    def tell(self, code: str, actor: str | None, **params: Any) -> None:
        if not self.quiet:
            self.events.append(Event(code=code, actor=actor, params=params))

    def trace_roll(self, scope: Scope, label: str, worked: Worked) -> None:
        """Of a roll that belongs to no action."""
        if self.quiet:
            return
        params = {"label": label, "pieces": [list(each) for each in scope.pieces(worked)], "whose": scope.me}
        line = TraceLine(code="book_roll", rule="order", actor=scope.me, params=params | {"targets": []})
        self.lines.append((line, not worked.basis & Basis.SECRET))

    def work_out_events(self, since: int) -> None:
        """Raises FormulaError, and leaves the events that were sound."""
        waiting, self.events[since:] = self.events[since:], []
        failure = None
        for each in waiting:
            try:
                self.events += filter(None, [each if isinstance(each, Event) else each()])
            except FormulaError as error:
                failure = error
        if failure:
            raise failure

    @property
    def told(self) -> list[Event]:
        return [event for event in self.events if isinstance(event, Event)]


def worded(text: str, scope: Scope, *, public: bool) -> dict[str, Any]:
    """The parameters with which the templates fill a saying."""
    values = {}
    for slot, formula in parse_saying(text).formulas.items():
        worked = scope.work_out(formula.tree)
        values[slot] = HIDDEN if public and worked.basis & Basis.BARE_SECRET else _for_a_saying(worked.value)
    return {"text": text, "values": values}


def reported(report: Report, scope: Scope, *, public: bool) -> tuple[dict[str, Any], Basis] | None:
    """The values of a report whose condition holds, and what they were worked out from."""
    if report.when and not scope.value(report.when.tree):
        return None
    values: dict[str, Any] = {}
    basis = Basis.NOTHING
    for name, parameter in report.values.items():
        if isinstance(parameter, dict):
            values[name] = list(_records(parameter, scope))
            continue
        worked = scope.work_out(parameter.tree)
        values[name] = HIDDEN if public and Basis.BARE_SECRET in worked.basis else as_json(worked.value)
        basis = basis | worked.basis if worked.basis else basis
    require_fit(report.code, values)
    return values, basis


def _records(parameter: dict[str, Any], scope: Scope) -> Iterable[dict[str, Any]]:
    fighters = scope.value(parameter["for"].tree)
    for fighter in fighters if isinstance(fighters, list) else ():
        own = scope.branch(me=scope.fighter(fighter))
        worked = {name: own.work_out(each.tree) for name, each in parameter.items() if name != "for"}
        yield {name: HIDDEN if one.basis & Basis.BARE_SECRET else as_json(one.value) for name, one in worked.items()}


def as_json(value: Value) -> Any:
    if isinstance(value, list):
        return [as_json(each) for each in value]
    return value if isinstance(value, bool) else int(value) if isinstance(value, int) else str(value)


def _for_a_saying(value: Value) -> Any:
    """Fighters come as a list, since only they are declined."""
    if isinstance(value, Person):
        return [str(value)]
    return value.spellings[0] if isinstance(value, Listed) and value.spellings else as_json(value)
