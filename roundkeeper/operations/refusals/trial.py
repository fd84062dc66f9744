"""The open round without a new ruling and with it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from roundkeeper.rounds.resolving import resolve
from roundkeeper_resolver.records.fighters import Fighter
from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.records.rulings import Ruling, Withdraw
from roundkeeper_resolver.rulesets.lineup import Lineup
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_resolver.rulesets.staging import Stage
from roundkeeper_resolver.turns.table import Table


def refused(reason: str, /, **params: Any) -> BadInputError:
    return BadInputError(f"refused.{reason}", **params)


def is_same(one: Outcome, other: Outcome) -> bool:
    """Apart from the summary's list of rulings, which names even one that did nothing, and from the words read."""
    apart: dict[str, Any] = {"public": {"rulings"}, "steps": True}
    return one.model_dump(exclude=apart) == other.model_dump(exclude=apart)


class Trial:
    """Each part is worked out when it is first asked for."""

    def __init__(self, file: RoundFile, ruling: Ruling) -> None:
        self.file, self.ruling, self.ruleset = file, ruling, ruleset_of(file)

    @cached_property
    def before(self) -> Outcome:
        return resolve(self.file)

    @cached_property
    def after(self) -> Outcome:
        return self.outcome_with([self.ruling])

    @property
    def changes_nothing(self) -> bool:
        return is_same(self.before, self.after)

    @cached_property
    def stage(self) -> Stage[Any, Any]:
        return Stage(Lineup(self.file, self.ruleset), self.ruleset)

    @cached_property
    def table(self) -> Table:
        return Table(self.ruleset.turn_rules(self.stage.scene))

    @cached_property
    def fighters(self) -> list[Fighter]:
        """The one whom the ruling is on, or each of a numbered group."""
        return self.named(getattr(self.ruling, "actor", None))

    def named(self, name: str | None) -> list[Fighter]:
        """As the round starts."""
        lineup = self.stage.lineup
        return list(filter(None, map(lineup.present, lineup.names(name, "")))) if name else []

    def withdrawal(self, fighter: Fighter) -> Withdraw | None:
        """The surrender or flight that is ruled in this round."""
        return self.stage.scene.withdrawals.get(fighter.name)

    def at_end(self, fighter: Fighter, outcome: Outcome) -> Fighter:
        return next((fighter.parse(row) for row in outcome.fighters if row["name"] == fighter.name), fighter)

    def outcome_with(self, rulings: Sequence[Ruling]) -> Outcome:
        return resolve(self.file.model_copy(update={"rulings": [*self.file.rulings, *rulings]}))
