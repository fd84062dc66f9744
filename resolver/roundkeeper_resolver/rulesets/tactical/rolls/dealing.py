"""Deals a fighter's rolls out to their steps: by comment, then by dice and place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from roundkeeper_resolver.rulesets.labels import OUTSIDE_THE_TURN
from roundkeeper_resolver.rulesets.tactical.rolls.die import has_sides
from roundkeeper_resolver.rulesets.tactical.rolls.needs import Need
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter
from roundkeeper_resolver.rulesets.tactical.steps import step_of
from roundkeeper_resolver.turns.turn import PostedRoll


@dataclass
class Dealt:
    """By step number, or by purpose. What is loose goes to whichever step first lacks a roll."""

    checks: dict[int, list[PostedRoll]] = field(default_factory=lambda: defaultdict(list))
    damage: dict[int, list[PostedRoll]] = field(default_factory=lambda: defaultdict(list))
    loose_checks: list[PostedRoll] = field(default_factory=list)
    loose_damage: list[PostedRoll] = field(default_factory=list)
    labelled: dict[str, list[PostedRoll]] = field(
        default_factory=lambda: defaultdict(list)
    )  # defence, save, initiative
    unlabelled: list[PostedRoll] = field(default_factory=list)  # d10s that no step takes: defences or a save
    doubtful: set[PostedRoll] = field(default_factory=set)  # those of them that could as well be the check before
    unfit: list[PostedRoll] = field(default_factory=list)


def deal(rolls: Sequence[PostedRoll], needs: Sequence[Need], fighter: TacticalFighter, die: int) -> Dealt:
    return _Dealer(needs, fighter, die).deal(rolls)


class _Dealer:
    def __init__(self, needs: Sequence[Need], fighter: TacticalFighter, die: int) -> None:
        self.needs, self.die, self.dealt = needs, die, Dealt()
        self.damage_sides = {dice.sides for dice in fighter.damage_dice}
        self.checked: list[Need] = []  # the steps whose checks came since the last damage roll
        self.run: list[PostedRoll] = []  # damage rolls, one after another
        self.checks_to_come = 0

    def deal(self, rolls: Sequence[PostedRoll]) -> Dealt:
        self.checks_to_come = sum(roll.is_check for roll in rolls)
        post = None
        for roll in rolls:
            if roll.source.post != post:
                self._end_run(forget_checks=True)
            post = roll.source.post
            if self._is_damage(roll):
                self._take_damage(roll)
            elif not (has_sides(roll, self.die) and roll.faces):
                self.dealt.unfit.append(roll)
            elif roll.purpose in OUTSIDE_THE_TURN:
                self.dealt.labelled[roll.purpose or ""].append(roll)
            else:
                self._end_run()
                self._take_check(roll)
                self.checks_to_come -= 1
        self._end_run()
        for need in self.needs:
            if need.optional and not any(ruling.check is not None for ruling in need.step.entered):
                self._free(need)
        return self.dealt

    def _free(self, need: Need) -> None:
        """A bare d10 beside a special action that has no check may serve as a defence, and the GM is told."""
        bare = [roll for roll in self.dealt.checks[need.number] if roll.purpose is None]
        self.dealt.unlabelled += bare
        self.dealt.doubtful.update(bare)

    def _is_damage(self, roll: PostedRoll) -> bool:
        if roll.purpose in OUTSIDE_THE_TURN or roll.dice is None:
            return False
        if roll.purpose == "damage" or not has_sides(roll, self.die):
            return roll.purpose in (None, "damage") or roll.dice.sides in self.damage_sides
        if self.die not in self.damage_sides or roll.purpose == "check":
            return False
        # A weapon that deals d10s: the roll after a complete check is its damage.
        after_check = bool(self.checked) and self._lacks(self.checked[-1]) == 0 and self.checked[-1].damage
        no_checks = not any(need.d10s for need in self.needs) and any(need.damage for need in self.needs)
        return no_checks or (after_check and not self.run and (roll.purpose is None or self._all_checked()))

    def _take_check(self, roll: PostedRoll) -> None:
        need = self._need_for(roll)
        if need:
            self.dealt.checks[need.number].append(roll)
            self.checked += [] if need in self.checked else [need]
        elif roll.purpose:
            self.dealt.loose_checks.append(roll)
        else:
            self.dealt.unlabelled.append(roll)
            beside = self.dealt.checks[self.checked[-1].number][-1] if self.checked else None
            if beside and beside.purpose is None and beside.faces != roll.faces:
                self.dealt.doubtful.add(roll)

    def _need_for(self, roll: PostedRoll) -> Need | None:
        lacking = [need for need in self.needs if self._lacks(need)]
        lacking = _named_by(roll, lacking) or ([] if _named_by(roll, self.needs) else lacking)
        sure = [need for need in lacking if not need.optional]
        if roll.purpose == "attack" or self.checks_to_come <= len(sure):
            lacking = sure or lacking
        if self.checked and self.checked[-1] in lacking and len(roll.faces) == 1:
            return self.checked[-1]  # the second 1d10 of a disadvantage
        empty = [need for need in lacking if not self.dealt.checks[need.number]]
        fitting = [need for need in empty if need.d10s == len(roll.faces) == 2]
        return next(iter(fitting or empty or lacking), None)

    def _take_damage(self, roll: PostedRoll) -> None:
        named = _named_by(roll, [need for need in self.needs if need.damage])
        if len(named) == 1:
            self.dealt.damage[named[0].number].append(roll)
            self.checked = [need for need in self.checked if need is not named[0]]
        else:
            self.run.append(roll)

    def _end_run(self, *, forget_checks: bool = False) -> None:
        """Damage is for the checks just before it. Where that is unclear, it is for whichever of them hit."""
        if self.run:
            upcoming = next((need.number for need in self.needs if self._lacks(need) and not need.optional), None)
            owners = [
                need
                for need in self.needs
                if need.damage
                and not self.dealt.damage[need.number]
                and (need in self.checked or (not need.d10s and (upcoming is None or need.number < upcoming)))
            ]
            owners.sort(key=lambda need: need not in self.checked)
            if len(owners) == 1:
                self.dealt.damage[owners[0].number] += self.run
            elif len(owners) == len(self.run):
                for owner, roll in zip(owners, self.run, strict=True):
                    self.dealt.damage[owner.number].append(roll)
            else:
                self.dealt.loose_damage += self.run
        if self.run or forget_checks:
            self.run, self.checked = [], []

    def _lacks(self, need: Need) -> int:
        return max(need.d10s - sum(len(roll.faces) for roll in self.dealt.checks[need.number]), 0)

    def _all_checked(self) -> bool:
        return not any(self._lacks(need) for need in self.needs if not need.optional)


def _named_by(roll: PostedRoll, needs: Sequence[Need]) -> list[Need]:
    """The steps whose target, weapon and manoeuvre agree with all that the comment tells, if it tells any."""
    says, found = roll.said.first and step_of(roll.said.first), list(needs)
    if roll.names:
        first = [need for need in found if not set(need.step.rolled_for or need.step.targets).isdisjoint(roll.names)]
        first = first or [need for need in found if not set(need.step.targets).isdisjoint(roll.names)]
        found = first or [need for need in found if not set(need.step.fallbacks).isdisjoint(roll.names)]
    if says and says.action != "attack":
        found = [need for need in found if need.step.action == says.action] or (found if roll.names else [])
    elif says and says.weapon:
        found = [need for need in found if need.step.weapon == says.weapon] or (found if roll.names else [])
    elif not roll.names:
        return []
    return found
