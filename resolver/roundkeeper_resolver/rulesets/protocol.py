"""What a rule system is given, and what it must provide."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.rounds import Order
from roundkeeper_resolver.rulesets.portrayal import Arrow, Fields, Health
from roundkeeper_resolver.turns.rules import TurnRules
from roundkeeper_resolver.turns.scene import F, Op, Scene


class Ruleset(Protocol[F, Op]):
    fighter: type[F]  # it also takes a spreadsheet's text for each field
    options: type[Op]
    columns: Mapping[str, tuple[str, ...]]  # its own fighter fields, and their headers in a roster: Russian first
    actions: tuple[str, ...]  # those that a `declare` ruling can name
    conditions: tuple[str, ...]  # the fields that tell a passing state, such as being hidden
    entered: tuple[str, ...]  # which of "check" and "damage" an `outcome` ruling can give
    announces: bool  # an NPC's turn can be announced a round ahead
    templates: str  # the folder of its own templates
    labels: Mapping[str, str]  # a rulebook's own words, by the key of the phrase that they stand for
    own_fields: bool  # any other column of a roster is a field too
    by_posts: bool  # a fighter has a turn for each post, and a ruling tells which by its `post`

    def turn_rules(self, scene: Scene[F, Op]) -> TurnRules[F, Op]: ...

    def play(self, scene: Scene[F, Op]) -> Outcome:
        """Read the declarations and apply the rules. Conduct, dismissals and end-of-round changes are added after."""
        ...

    def meanings(self, scene: Scene[F, Op]) -> Callable[[str, str | None], tuple[str, str]]:
        """By name and post: all that a fighter declares, rulings aside, and what of it is in force.

        A mended typo or story changes neither.
        """
        ...

    def health(self, fighter: Fields, options: Fields) -> Health | None:
        """Of a fighter and options as JSON. None if the rules have nothing of the kind."""
        ...

    def arrows(self, outcome: Outcome, orders: Sequence[Order]) -> list[Arrow]:
        """Who went for whom in a round that began with these orders, and how it ended."""
        ...

    def public_fighters(self, fighters: Sequence[F], options: Op) -> list[dict[str, Any]]:
        """`PublicView.fighters` for this state. It is asked for again when the GM changes the round's end."""
        ...

    def ending(self, fighters: Sequence[F], scene: Scene[F, Op]) -> tuple[bool, str | None]:
        """Whether the fight is finished in this state, and who has won."""
        ...
