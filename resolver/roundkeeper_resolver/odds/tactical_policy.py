"""What a simulated fighter declares under the tactical rules: they close with a random enemy, and attack."""

from random import Random

from roundkeeper_resolver.records.rulings import Enter
from roundkeeper_resolver.rulesets.tactical.mechanics.movement import FREE_MOVE
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter, Weapon
from roundkeeper_resolver.rulesets.tactical.turns import TacticalScene
from roundkeeper_resolver.turns.turn import Declared


def armed_steps(scene: TacticalScene, fighter: TacticalFighter, chance: Random) -> list[Declared]:
    """Empty for one who has nobody to attack, or nothing to attack with."""
    enemies = [each for each in scene.fighters.values() if not each.out and each.team != fighter.team]
    if not (enemies and fighter.weapons):
        return []
    working = [weapon for weapon in fighter.weapons if weapon.name != fighter.jammed]
    if not working:
        return [Declared("unjam")]
    near = [each for each in enemies if any(_shortfall(fighter, each, one) <= FREE_MOVE for one in working)]
    if not near:
        least = min(_distance(fighter, each) for each in enemies)
        nearest = chance.choice([each for each in enemies if _distance(fighter, each) == least])
        return [Declared("sprint" if fighter.actions else "move", (nearest.name,))]
    target = chance.choice(near)
    weapon = max((one for one in working if _shortfall(fighter, target, one) <= FREE_MOVE), key=_worth)
    # The target of a blow may have stepped away by the time that it is struck.
    follows = weapon.kind == "melee" and None not in (fighter.position, target.position)
    moves = [Declared("move", (target.name,))] if follows or _shortfall(fighter, target, weapon) > 0 else []
    entered = (_ruling(fighter, target, scene.options.check_die),) if fighter.npc == target.npc else ()
    attack = Declared("attack", (target.name,), things={"weapon": (weapon.name,)}, entered=entered)
    return [*moves, *[attack] * max(fighter.actions, 1)]


def _ruling(fighter: TacticalFighter, target: TacticalFighter, die: int) -> Enter:
    """T2 leaves this attack to the GM. With no skill, it gets through a player's КБ as often as an NPC's does."""
    check = die // 2 if target.npc else die - (target.defense or 0)
    return Enter(actor=fighter.name, check=check)


def _distance(fighter: TacticalFighter, other: TacticalFighter) -> int:
    return 0 if fighter.position is None or other.position is None else abs(fighter.position - other.position)


def _shortfall(fighter: TacticalFighter, target: TacticalFighter, weapon: Weapon) -> int:
    reach = weapon.range if weapon.kind == "ranged" else 0
    return 0 if reach is None else _distance(fighter, target) - reach


def _worth(weapon: Weapon) -> tuple[bool, float]:
    """A roster does not say how many grenades there are, so they come last."""
    dice = weapon.dice
    return not weapon.delayed, dice.count * (dice.sides + 1) / 2 + dice.bonus
