"""The arithmetic of a skirmish (S3 to S9). Every figure is the one at the round's start (S2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from roundkeeper_resolver.rulesets.skirmish.sheet import Skirmisher, SkirmishOptions

Result = Literal["kill", "dent", "fail"]


def coolness_help(helper: Skirmisher) -> int:
    """S5: 10 or 9 gives 1, 8 or 7 gives 2, and 6 gives 3."""
    return 1 if helper.coolness >= 9 else 2 if helper.coolness >= 7 else 3


def weapon_help(helper: Skirmisher) -> int:
    """S5: 0 or 1 gives 0, 2 or 3 gives 1, and 4 gives 2."""
    return 0 if helper.weapon <= 1 else 1 if helper.weapon <= 3 else 2


def help_from(helper: Skirmisher) -> int:
    return coolness_help(helper) + weapon_help(helper)


@dataclass(frozen=True, slots=True)
class Strike:
    attacker: Skirmisher
    target: Skirmisher
    number: int  # 1, or more for a bonus attack
    face: int | None  # None only where the GM has entered how it ends
    helpers: Sequence[Skirmisher] = ()
    success: bool | None = None  # as the GM entered it

    @property
    def assists(self) -> int:
        return sum(map(help_from, self.helpers))

    @property
    def total(self) -> int:
        return (self.face or 0) + self.attacker.weapon + self.assists - self.target.armor

    @property
    def result(self) -> Result:
        """S3: the total must reach the attacker's own coolness. S9: armor that made the difference is dented."""
        if self.success is not None:
            return "kill" if self.success else "fail"
        if self.total >= self.attacker.coolness:
            return "kill"
        return "dent" if self.total + self.target.armor >= self.attacker.coolness else "fail"

    def earns_rage(self, options: SkirmishOptions) -> bool:
        """S8: a natural 10 that puts its target out."""
        return self.face == 10 and self.result == "kill" and (self.number == 1 or options.rage_chains)

    def allows_modifier(self, typed: int) -> bool:
        """S4: what a player may well have typed after the die."""
        plain = (0, self.attacker.weapon, self.attacker.weapon - self.target.armor)
        return typed in plain or typed - self.assists in plain


def armor_after(fighter: Skirmisher, dents: int, options: SkirmishOptions) -> int:
    """S9."""
    return max(fighter.armor - (dents if options.armor_loss == "per_hit" else min(dents, 1)), 0)
