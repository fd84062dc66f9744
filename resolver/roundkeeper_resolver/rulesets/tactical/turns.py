"""What the turn model needs to know of tactical: many steps, which a check or a damage roll locks."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from roundkeeper_resolver.dice import parse_dice
from roundkeeper_resolver.names.roster import Roster
from roundkeeper_resolver.reading.steps import OTHER, Reading, Speaker
from roundkeeper_resolver.records.posts import Roll
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.readings import Aim
from roundkeeper_resolver.records.rulings import Enter
from roundkeeper_resolver.rulesets.labels import OUTSIDE_THE_TURN, purpose_of
from roundkeeper_resolver.rulesets.tactical.rolls.die import has_sides
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import MOST_DAMAGE_DICE, TacticalFighter
from roundkeeper_resolver.rulesets.tactical.sheet.options import TacticalOptions
from roundkeeper_resolver.rulesets.tactical.steps import CHECKED, FOR_THE_GM, HOSTILE, MANOEUVRES, Step, steps_of
from roundkeeper_resolver.rulesets.tactical.words import read_turn
from roundkeeper_resolver.turns.rules import TextKind, TurnRules
from roundkeeper_resolver.turns.scene import Scene
from roundkeeper_resolver.turns.turn import Declared, PostedRoll, Said, Turn

TacticalScene = Scene[TacticalFighter, TacticalOptions]


class TacticalTurns(TurnRules[TacticalFighter, TacticalOptions]):
    default, idle = "attack", "pass"
    aimed = HOSTILE | {"coordinate", "handoff"}
    attacks, exact, unchecked = HOSTILE, MANOEUVRES, frozenset({"suppress"})
    out_of_turn = frozenset({"by_reaction"})
    wording = frozenset({"melee", "ranged", "run_up"})
    for_the_gm = FOR_THE_GM | {OTHER}
    several_steps = True
    defended = HOSTILE - MANOEUVRES - {"suppress"}
    defense = "defense"
    answers = frozenset({"defense", "save"})
    asking = FOR_THE_GM  # the actions that may wait for the GM's outcome

    def in_scene(self, scene: TacticalScene) -> "TacticalTurns":
        return TacticalTurns(scene)

    def is_hostile(self, action: str) -> bool:
        return action in HOSTILE or action in self.scene.options.added_attacks

    def aim_of(self, step: Step) -> Aim | None:
        if step.action in HOSTILE:
            return "enemy"
        if step.action == "coordinate":
            return "ally"
        return "anyone" if step.action in self.aimed or (step.targets and step.action not in FOR_THE_GM) else None

    def read(self, text: str, speaker: Speaker, kind: TextKind) -> Reading:
        return read_turn(text, speaker, source=kind)

    def speaker(self, name: str) -> Speaker:
        fighter = self.scene.fighters[name]
        things = {"weapon": [weapon.name for weapon in fighter.weapons], "cover": list(self.scene.options.covers)}
        unseen = frozenset(other for other in self._hidden if not self.sees(name, other))
        return Speaker(fighter, self.scene.roster, things, unseen)

    def roster_seen_by(self, name: str) -> Roster:
        unseen = frozenset(other for other in self._hidden if not self.sees(name, other))
        if not unseen or self.scene.options.show_hidden:
            return self.scene.roster
        if unseen not in self._rosters:
            self._rosters[unseen] = Roster(each for each in self.scene.fighters.values() if each.name not in unseen)
        return self._rosters[unseen]

    def is_npc(self, name: str) -> bool:
        return self.scene.fighters[name].npc

    def is_enemy(self, name: str, other: str) -> bool:
        return self.scene.fighters[name].team != self.scene.fighters[other].team

    def sees(self, name: str, other: str) -> bool:
        return self.is_npc(name) or not (self.scene.fighters[other].hidden and self.is_enemy(name, other))

    def likely_targets(self, name: str, action: str) -> list[str]:
        """The nearest first."""
        seen = (other for other in super().likely_targets(name, action) if self.sees(name, other))
        return sorted(seen, key=lambda other: self.distance(name, other) or 0)

    def distance(self, name: str, other: str) -> int | None:
        here, there = self.scene.fighters[name].position, self.scene.fighters[other].position
        return None if here is None or there is None else abs(here - there)

    def purpose(self, comment: str) -> str | None:
        return purpose_of(comment)

    def labelled(self, roll: PostedRoll, actor: str, read: Callable[[str], Said]) -> PostedRoll:
        words, purpose = roll.source.words, purpose_of(roll.source.words)
        if len(words.split()) > 1 or purpose in (None, "attack"):
            named = (mention.name for mention in self.roster_seen_by(actor).mentions(words))
            roll = replace(roll, names=tuple(name for name in named if name and name != actor))
            # «Урон по Орку» names a target as «удар по Орку» does.
            text = roll.roll.comment.replace("урон", "удар").replace("Урон", "Удар")
            steps = () if purpose in OUTSIDE_THE_TURN else read(text).steps
            if says := next((step for step in steps if (step.action or "attack") in HOSTILE), None):
                says = replace(says, action=says.action or "attack", source=roll.source)
                roll = replace(roll, said=Said((says,)), names=says.targets or roll.names)
                if purpose is None and (says.action != "attack" or says.choices & {"melee", "ranged"}):
                    purpose = "attack"
        is_check = has_sides(roll, self.scene.options.check_die) and purpose in (None, "attack", "check")
        return replace(roll, purpose=purpose, for_own_turn=purpose not in OUTSIDE_THE_TURN, is_check=is_check)

    def locks(self, roll: PostedRoll, steps: Sequence[Declared]) -> bool:
        if roll.purpose or not has_sides(roll, self.scene.options.check_die):
            return roll.for_own_turn
        return any(step.action in CHECKED | FOR_THE_GM for step in steps_of(steps))

    def order_queue(self, roll: Roll, orders: Mapping[str, Said]) -> tuple[Hashable, list[str]]:
        """An NPC makes no check, so its roll with no comment is damage."""
        if (purpose := purpose_of(roll.comment)) not in (None, "attack", "damage"):
            return purpose, list(orders)
        attacks = {None, *HOSTILE} - MANOEUVRES
        return "damage", [name for name, said in orders.items() for step in said.steps if step.action in attacks]

    def is_secret(self, roll: Roll) -> bool:
        return (dice := parse_dice(roll.dice)) is not None and dice.sides == self.scene.options.check_die

    def enter(self, turn: Turn, ruling: Enter) -> None:
        """An outcome for a step that the turn does not have is a further step."""
        _check_damage(ruling)
        steps = list(turn.part().steps)
        index = ruling.step - 1 if ruling.step else self._step_in_question(steps_of(steps), turn.actor)
        if index is None or index >= len(steps):
            steps.append(Declared("special", entered=(ruling,)))
        else:
            step = steps[index]
            kept = [other for other in step.entered if ruling.target and other.target not in (None, ruling.target)]
            steps[index] = replace(step, entered=(*kept, ruling), voided=False, fault=None)
        turn.part().steps = tuple(steps)

    @cached_property
    def _rosters(self) -> dict[frozenset[str], Roster]:
        return {}

    @cached_property
    def _hidden(self) -> list[str]:
        return [name for name, fighter in self.scene.fighters.items() if fighter.hidden]

    def _step_in_question(self, steps: Sequence[Step], actor: str) -> int | None:
        def urgency(index: int) -> tuple[bool, bool]:
            step = steps[index]
            peers = any(self.is_npc(name) == self.is_npc(actor) for name in step.targets)
            asked = step.action in self.asking or peers or (self.is_npc(actor) and step.by_reaction)
            return asked, not step.entered

        actions = CHECKED | FOR_THE_GM | self.standalone
        open_steps = (index for index, step in enumerate(steps) if step.action in actions)
        return max(open_steps, key=urgency, default=None)


def _check_damage(ruling: Enter) -> None:
    if ruling.damage is None:
        return
    text = str(ruling.damage).strip()
    dice = parse_dice(text)
    if not (dice.count <= MOST_DAMAGE_DICE if dice else text.isdecimal() and len(text) < 10):
        raise BadInputError("invalid.entered_damage", place="rulings", value=text[:60], name=ruling.actor)
