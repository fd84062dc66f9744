"""A round while it is played, and what happens in it whatever the order of moves: triggers, statuses, the GM's word."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.rounds import Carried
from roundkeeper_resolver.records.rulings import Draw, Enter, Void
from roundkeeper_resolver.rulesets.findings import flag
from roundkeeper_resolver.rulesets.lineup import changed
from roundkeeper_resolver.rulesets.rulebook.book import Moment, Status
from roundkeeper_resolver.rulesets.rulebook.debts import OwedError
from roundkeeper_resolver.rulesets.rulebook.effects.attempt import Attempt
from roundkeeper_resolver.rulesets.rulebook.effects.performer import Performer
from roundkeeper_resolver.rulesets.rulebook.effects.state import State, row_of, status_key
from roundkeeper_resolver.rulesets.rulebook.effects.story import Story
from roundkeeper_resolver.rulesets.rulebook.effects.supply import Supply
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError
from roundkeeper_resolver.rulesets.rulebook.play.moves import Move, Report
from roundkeeper_resolver.rulesets.rulebook.turns import BookTurns
from roundkeeper_resolver.turns.table import Table
from roundkeeper_resolver.turns.turn import Turn


class Round:
    def __init__(self, rules: BookTurns, *, quiet: bool = False) -> None:
        """`quiet`: it is played for its end alone, and nothing is told or traced."""
        self.rules, self.book, self.scene, self.table = rules, rules.book, rules.scene, Table(rules)
        scene = self.scene
        rows = map(row_of, scene.fighters.values())
        self.state = State(self.book, rows, row_of(scene.options), scene.file.round, quiet=quiet)
        for each in scene.file.last_round:
            if each.accepted and each.action not in self.book.answers:
                self.state.last_action[each.actor] = each.action
        self.story = Story(quiet=quiet)
        self.places: dict[str | None, int] = {post.id: place for place, post in enumerate(scene.file.posts)}
        self.supplies = {name: self._supply(name) for name in scene.fighters}
        self.performer = Performer(self.state, self.story, self.supplies)
        self.turns: list[Turn] = []
        self.reports: list[Report] = []
        self.unanswered: list[tuple[str, Carried]] = []  # attacks, and whose they are
        self.for_the_gm: list[str] = []  # posts whose outcome the GM has yet to enter
        self._statuses_at_turn: dict[str, list[Status]] = {}
        self._turns_had: dict[str, int] = {}
        self._triggers = self.book.triggers_on
        self._skips = [status for status in self.book.status if status.skips_turn]
        self._counted_in_turns = [status for status in self.book.status if status.counts == "turns"]

    def report_on(self, name: str) -> Report:
        self.reports.append(Report(name))
        return self.reports[-1]

    def skipping(self, name: str) -> Status | None:
        """The status that costs the fighter their turn."""
        for status in self._skips:
            if self.state.read(name, status_key(status.name)) > 0:
                return status
        return None

    def is_ruled_on_dice(self, name: str) -> bool:
        return any(isinstance(each, Draw) for each in self.scene.rulings_on(name))

    def withdraw(self, name: str) -> None:
        """If the GM has ruled so. It is no fall, and fires no trigger."""
        if ruling := self.scene.withdrawals.get(name):
            self.state.write(name, "out", True)
            self.state.write(name, "withdrew", ruling.how)

    def withdraw_all(self, *when: str) -> None:
        for name, ruling in self.scene.withdrawals.items():
            if ruling.when in when:
                self.withdraw(name)

    def begin_round(self) -> None:
        for name in self.performer.turn_order if "round_start" in self._triggers else ():
            self._fire("round_start", name)

    def begin_turn(self, name: str) -> bool:
        """Whether the fighter can act."""
        self._turns_had[name] = self._turns_had.get(name, 0) + 1
        if self._counted_in_turns:
            self._statuses_at_turn[name] = [each for each in self._statuses(name) if each.counts == "turns"]
        if "turn_start" in self._triggers and self._fire("turn_start", name):
            return False
        if self._skips and self.state.stands(name) and (status := self.skipping(name)):
            self.story.tell("skipped", name, status=status.name, title=status.label)
            return False
        return self.state.stands(name)

    def end_turn(self, name: str) -> None:
        if "turn_end" in self._triggers:
            self._fire("turn_end", name)
        if self._counted_in_turns:
            self._count_down(name, self._statuses_at_turn.pop(name, ()))

    def end_round(self) -> None:
        for name in self.performer.turn_order if "round_end" in self._triggers else ():
            self._fire("round_end", name)
        for name in self.state.names if self.book.status else ():
            self._count_down(name, [each for each in self._statuses(name) if each.counts == "rounds"])

    def enter(self, rulings: Iterable[object]) -> None:
        """The fields and the words of the outcomes that the GM entered."""
        for ruling in (each for each in rulings if isinstance(each, Enter)):
            name = ruling.target or ruling.actor
            stood = self.state.stands(name)
            if ruling.fields:
                now = self.scene.fighters[name].model_copy(update=self.state.fields(name))
                self.state.replace(name, dict(changed(now, ruling.fields)))
            if ruling.text:
                self.story.tell(
                    "entered", ruling.actor, text=ruling.text, **({"headed": True} if self.rules.for_the_gm else {})
                )
            if stood and not self.state.stands(name) and self.book.order != "together":
                self.story.tell("falls", name)

    @contextmanager
    def all_at_once(self) -> Iterator[None]:
        since = len(self.story.events)
        self.state.begin_all_at_once()
        yield
        with self.guarded(self.state.names[0]):
            self.story.work_out_events(since)
        self.state.end_all_at_once()
        with self.guarded(self.state.names[0]), self.performer.whole(Attempt("", f"settling/{since}")):
            self.performer.settle_all_at_once()

    @contextmanager
    def guarded(self, name: str, move: Move | None = None) -> Iterator[None]:
        """A formula that fails inside it becomes a finding, and a roll that is lacking a debt."""
        self.state.begin_counting_terms()
        try:
            yield
        except (FormulaError, OwedError) as error:
            self._note(error, name, move)

    def failure(self, error: FormulaError, name: str, move: Move | None) -> Finding:
        return flag(
            "formula_failed",
            name,
            move.said.source.post if move else None,
            key=(move and move.number, error.code, error.formula),
            evidence=error.formula,
            fixes=[Void(**move.ruling)] if move else [],
            secret=True,
            fault=error.code,
            details=error.params,
        )

    def _fire(self, moment: Moment, name: str) -> bool:
        """Whether a trigger has stopped what was beginning."""
        try:
            with self.performer.whole(Attempt(name, f"{moment}/{self._turns_had.get(name, 0)}")):
                return self.performer.stops(moment, name)
        except (FormulaError, OwedError) as error:
            self._note(error, name)
        return False

    def _note(self, error: FormulaError | OwedError, name: str, move: Move | None = None) -> None:
        if isinstance(error, FormulaError):
            self.report_on(name).findings.append(self.failure(error, name, move))
        else:
            self.report_on(name).debts += [debt for debt in error.debts if not self.supplies[debt.fighter].settled]

    def _statuses(self, name: str) -> list[Status]:
        return [status for status in self.book.status if self.state.latest(name, status_key(status.name)) > 0]

    def _count_down(self, name: str, statuses: Iterable[Status]) -> None:
        for key in (status_key(status.name) for status in statuses):
            self.state.write(name, key, max(self.state.latest(name, key) - 1, 0))

    def _supply(self, name: str) -> Supply:
        file = self.scene.file
        rulings = self.scene.rulings_on(name)
        how = next((each.how for each in rulings[::-1] if isinstance(each, Draw)), None) if rulings else None
        draws = file.dice == "roundkeeper" or self.table.orders.takes_orders(name) or how == "roll"
        return Supply(name, self.state.id_of(name), file.seed, draws, None if how == "roll" else how)
