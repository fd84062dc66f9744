"""Puts what an attempt does into the story: sayings, questions to the GM, reports for templates, and sums."""

import zlib
from dataclasses import dataclass
from functools import partial
from typing import Any

from roundkeeper_resolver.records.outcomes import Event, TraceLine
from roundkeeper_resolver.records.rulings import Enter, Void
from roundkeeper_resolver.rulesets.findings import flag
from roundkeeper_resolver.rulesets.rulebook.book import OTHER, Action, Outcome, Report, Result, Step
from roundkeeper_resolver.rulesets.rulebook.effects.attempt import Attempt
from roundkeeper_resolver.rulesets.rulebook.effects.changes import Sum
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Basis, Scope, Worked
from roundkeeper_resolver.rulesets.rulebook.effects.story import Story, reported, worded
from roundkeeper_resolver.rulesets.rulebook.formulas.terms import Piece
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Comparison
from roundkeeper_resolver.rulesets.rulebook.formulas.values import Rolled, blamed


@dataclass(slots=True)
class Teller:
    story: Story
    attempt: Attempt  # the one that is being played

    def traces(self, step: Step) -> bool:
        """A step with a `sum` of its own has no other."""
        return not (self.story.quiet or any(result.sum for result in step.results))

    def say(self, result: Result, step: Step, scope: Scope) -> None:
        attempt = self.attempt
        if result.say and not self.story.quiet and self._is_told(result, step, scope):
            # The same draft must come out each time.
            occasion = scope.state.round, scope.state.id_of(scope.me), attempt.key
            text = result.say[zlib.crc32(repr(occasion).encode()) % len(result.say)]
            with blamed(text):
                self.story.tell("said", scope.me, **worded(text, scope, public=True))
        if result.warn:
            self._ask("rule_warning", result.warn, scope)
        if result.ask and not attempt.settled:
            self._ask("needs_ruling", result.ask, scope)

    def report(self, result: Result, scope: Scope, roll: Worked | None) -> None:
        for report in result.event:
            self.story.events.append(partial(_event, report, scope.branch()))
        for report in result.sum:
            if found := reported(report, scope, public=False):
                values, basis = found
                if roll:
                    drawn = isinstance(roll.value, Rolled) and roll.value.drawn
                    values, basis = values | {"drawn": drawn, "pieces": _listed(scope.pieces(roll))}, basis | roll.basis
                rule = str(scope.value(report.rule.tree)) if report.rule else scope.action
                line = TraceLine(code=report.code, rule=rule, actor=scope.me, post=self.attempt.post, params=values)
                self.story.lines.append((line, not basis & Basis.SECRET))
        for report in result.finding:
            if found := reported(report, scope, public=False):
                finding = flag(report.code, scope.me, self.attempt.post, secret=True)
                self.story.findings.append(finding.model_copy(update={"params": found[0]}))

    def trace_roll(self, step: Step, scope: Scope, roll: Worked) -> None:
        roller = scope.target if step.by == "target" else scope.me
        targets = scope.targets if isinstance(step, Action) and step.by != "target" else [scope.target]
        others = [name for name in targets if name and name != roller]
        self.trace(step, scope, Sum(roller, step.label, scope.pieces(roll), roll.basis), "book_roll", targets=others)

    def trace_choice(self, step: Step, scope: Scope, outcome: Outcome, condition: Worked) -> None:
        """Only a threshold is worth showing, and of several the one that decided."""
        thresholds = [node for node in condition.values if isinstance(node, Comparison) and node.signs[0][0] in "<>"]
        if outcome.name and thresholds:
            deciding = Worked(thresholds[-1], condition.value, condition.basis, condition.values)
            pieces = scope.pieces(deciding, with_result=False)
            self.trace(step, scope, Sum(None, outcome.name, pieces, condition.basis), "book_choice")

    def trace(self, step: Step, scope: Scope, each: Sum, code: str = "book_sum", **more: Any) -> None:
        if self.story.quiet:
            return
        params = {"label": each.label, "pieces": _listed(each.pieces), "whose": each.fighter, **more}
        action = scope.state.book.action_named.get(scope.action)
        line = TraceLine(code=code, rule=(action or step).name, actor=scope.me, post=self.attempt.post, params=params)
        self.story.lines.append((line, not each.basis & Basis.SECRET))

    def _is_told(self, result: Result, step: Step, scope: Scope) -> bool:
        is_a_blank = step.name == OTHER and not (result.do or step.outcome or step.roll or step.then)
        is_seen = scope.state.unseen.isdisjoint([scope.me, scope.target, scope.source])
        return is_seen and not (is_a_blank and self.attempt.settled)

    def _ask(self, code: str, text: str, scope: Scope) -> None:
        attempt, doer = self.attempt, self.attempt.doer or scope.me
        with blamed(text):
            saying = worded(text, scope, public=False)
        attempt.asked |= code == "needs_ruling"
        post = attempt.post if scope.state.book.by_posts else None
        kinds = (Enter, Void) if code == "needs_ruling" and scope.action else ()
        fixes = [kind(actor=doer, step=attempt.step, post=post) for kind in kinds]
        key = attempt.key, text, scope.target
        self.story.findings.append(flag(code, doer, attempt.post, key=key, fixes=fixes, secret=True, saying=saying))


def _event(report: Report, scope: Scope) -> Event | None:
    found = reported(report, scope, public=True)
    return Event(code=report.code, actor=scope.me, params=found[0]) if found else None


def _listed(pieces: list[Piece]) -> list[list[str]]:
    return [list(piece) for piece in pieces]
