"""One action, or one moment's triggers, while it is played, and where its dice come from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from roundkeeper_resolver.rulesets.rulebook.book import Step, Trigger
from roundkeeper_resolver.rulesets.rulebook.debts import Debt
from roundkeeper_resolver.rulesets.rulebook.effects.needs import looks_at_faces, needs_of, purpose_for
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Scope, Worked
from roundkeeper_resolver.rulesets.rulebook.effects.supply import Need, Supply
from roundkeeper_resolver.rulesets.rulebook.formulas.values import Rolled

DiceSource = Callable[[int, int, bool], Rolled]


@dataclass(slots=True)
class Attempt:
    doer: str
    key: str  # tells its drawn dice from those of any other attempt of the doer's in this round
    post: str | None = None
    step: int | None = None  # as a ruling names it
    success: bool | None = None  # as the GM entered it, until an outcome has taken it
    settled: bool = False  # the GM has answered whatever the rules would ask
    main_dice: DiceSource | None = None  # where one particular roll is the action's own
    roll: Worked | None = None  # the action's own, once it is made
    is_worded: bool = False  # the GM entered words or fields too
    asked: bool = False
    stopped: bool = False  # by the trigger that is being played
    unrolled: list[Debt] = field(default_factory=list)  # what a ruling of success stood in for
    depth: int = 0
    running: list[tuple[int, str]] = field(default_factory=list)  # triggers, and for whom

    def take(
        self,
        supplies: Mapping[str, Supply],
        step: Step,
        scope: Scope,
        for_effects: bool,
        count: int,
        sides: int,
        is_secret: bool,
    ) -> Rolled:
        book = scope.state.book
        is_main = not for_effects and step is book.action_named.get(scope.action)
        if is_main and self.main_dice:
            return self.main_dice(count, sides, is_secret)
        roller = roller_of(step, scope, for_effects=for_effects)
        drawn_for = self.key if roller == self.doer else f"{scope.state.id_of(self.doer)}/{self.key}"
        drawn_for += "" if is_main else f"/{step.name}/{'effects' if for_effects else 'roll'}"
        scope.spend(count)
        if step.by == "program" or scope.state.quiet:  # in a quiet round nobody has rolled anything
            return Rolled(supplies[roller].draw(drawn_for, count, sides), sides, drawn=True)
        answers = roller != self.doer or scope.action in book.answers or isinstance(step, Trigger)
        answers |= step.by == "target" and not for_effects
        purpose = "damage" if for_effects else purpose_for(step, answers=answers)
        rivals = needs_of(book).answers if answers else needs_of(book).own.get(scope.action, ())
        need = Need(purpose, title_of(step), drawn_for, answers, rivals, looks_at_faces(step))
        return supplies[roller].take(need, count, sides, is_secret=is_secret)


def roller_of(step: Step, scope: Scope, *, for_effects: bool) -> str:
    """A step's `roll` and `before_roll` are rolled by whom it says, and the dice in its effects by its doer."""
    return scope.target if step.by == "target" and not for_effects and scope.target else scope.me


def title_of(step: Step) -> str:
    return next(iter(step.comment), "бросок") if isinstance(step, Trigger) and not step.title else step.label
