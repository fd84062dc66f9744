"""A forum roll, and what its comment says it is for."""

import re
from dataclasses import dataclass
from typing import Literal

from roundkeeper_resolver.dice import Dice, parse_dice
from roundkeeper_resolver.records.posts import Roll
from roundkeeper_resolver.rulesets.rolls import natural_faces
from roundkeeper_resolver.rulesets.tactical.steps import Source, Step

Purpose = Literal["attack", "check", "damage", "defense", "save", "initiative"]
D10 = 10

_PURPOSES: dict[Purpose, str] = {
    "defense": r"^от\b|защи[тщ]|кб\b|уклон|уворот|уворач|уверн|деф|парир|блок|defen[cs]e|def\b|dodge|ac\b",
    "save": r"спас|телослож|тел\b|save|saving",
    "initiative": r"иниц|инит|init",
    "damage": r"урон|дама[гж]|дэмэдж|дмг|поврежд|damage|dmg",
    "attack": r"атак|попада|попасть|выстрел|стрел|удар|бью|бьет|рубл|очеред|залп|захват|attack|hit\b|shot|дб\b|бб\b",
    "check": r"провер|навык|чек\b|сил[аыу]\b|ловкост|восприят|check|skill",
}
_LABEL = re.compile("|".join(rf"\b(?P<{purpose}>{starts})" for purpose, starts in _PURPOSES.items()))


@dataclass(frozen=True, eq=False)
class Thrown:
    roll: Roll
    source: Source
    purpose: Purpose | None  # None: only its dice and its place tell
    names: tuple[str, ...] = ()  # whom the comment names
    says: Step | None = None  # the attack or manoeuvre that the comment declares

    @property
    def dice(self) -> Dice | None:
        return parse_dice(self.roll.dice)

    @property
    def faces(self) -> list[int]:
        """Empty for a roll that cannot be used."""
        return natural_faces(self.roll) or []

    @property
    def is_d10(self) -> bool:
        return self.dice is not None and self.dice.sides == D10

    @property
    def for_own_turn(self) -> bool:
        return self.purpose not in ("defense", "save", "initiative")


def purpose_of(comment: str) -> Purpose | None:
    """The first label counts: «защита от атаки» is a defence. So is «проверка защиты»."""
    labels = [match.lastgroup for match in _LABEL.finditer(comment.casefold().replace("ё", "е"))]
    if labels[:1] in (["attack"], ["check"]):
        labels = [label for label in labels if label in ("defense", "save", "initiative")] or labels
    return next((purpose for purpose in _PURPOSES if labels and purpose == labels[0]), None)
