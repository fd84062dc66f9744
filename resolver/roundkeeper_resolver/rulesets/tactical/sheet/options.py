"""The rulings that a GM can change for one fight."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from roundkeeper_resolver.records.fighters import Flag, Name, Names, Number, Options
from roundkeeper_resolver.rulesets.tactical.rolls.die import D10
from roundkeeper_resolver.rulesets.tactical.sheet.cells import cover_from, keyword

Cover = Annotated[Literal["none", "half", "full"], BeforeValidator(cover_from)]
Keywords = Annotated[Names, AfterValidator(lambda names: [keyword(name) for name in names])]

FIGHTER, SHOOTER, ACROBAT, AMBIDEXTROUS, JUGGLER = "боец", "стрелок", "акробат", "амбидекстр", "жонглер"


def _without_nulls(table: object) -> object:
    return {name: each for name, each in table.items() if each is not None} if isinstance(table, dict) else table


class TacticalOptions(Options):
    conduct: Flag = False
    initiative: Literal["order", "popcorn"] = "order"
    reaction_attack_disadvantage: Flag = True
    npc_reaction_attack: Literal["ask", "allow"] = "ask"
    melee_defense_keywords: Keywords = []
    ranged_defense_keywords: Keywords = []
    keywords: Keywords = []  # the GM's own, which change no sum
    covers: Annotated[dict[Name, Cover], BeforeValidator(_without_nulls)] = {}
    cover_against_melee: Flag = False
    save_difficulty: Number = 10
    grapple: Literal["ask", "nothing", "no_move", "no_turn"] = "ask"
    crit_multiplier: Number = Field(default=2, ge=1, le=100)
    zone_miss: Literal["none", "half"] = "none"
    show_npc_figures: Flag = False
    show_hidden: Flag = False
    # Only a rulebook that extends these rules changes these.
    check_die: ClassVar[int] = D10
    added_actions: ClassVar[Mapping[str, int]] = {}  # and how many actions each takes
    added_attacks: ClassVar[Mapping[str, str]] = {}  # those of them that are aimed at an enemy, and their titles

    @property
    def known_keywords(self) -> list[str]:
        own = [*self.keywords, *self.melee_defense_keywords, *self.ranged_defense_keywords]
        return [FIGHTER, SHOOTER, ACROBAT, AMBIDEXTROUS, JUGGLER, *own]
