"""From turns as declared to a battle that is ready to be played."""

from collections import Counter
from collections.abc import Mapping

from roundkeeper_resolver.records.rulings import Draw
from roundkeeper_resolver.rulesets.tactical.mechanics.battle import Act, Battle, Combatant
from roundkeeper_resolver.rulesets.tactical.rolls.cup import Cup, Settled
from roundkeeper_resolver.rulesets.tactical.rolls.dealing import deal
from roundkeeper_resolver.rulesets.tactical.rolls.needs import needs_of
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter
from roundkeeper_resolver.rulesets.tactical.steps import ATTACKS
from roundkeeper_resolver.rulesets.tactical.turns.orders import TacticalScene
from roundkeeper_resolver.rulesets.tactical.turns.turn import Turn


def set_up(scene: TacticalScene, turns: Mapping[str, Turn]) -> Battle:
    battle = Battle(scene.options)
    for name, fighter in scene.fighters.items():
        turn = turns[name]
        dealt = deal(turn.rolls, list(needs_of(turn.steps, fighter, scene.options)), fighter)
        cup = Cup(name, scene.file.seed, dealt, _for_missing_rolls(scene, fighter))
        combatant = battle.fighters[name] = Combatant(fighter, fighter, cup, fighter.actions, fighter.reactions)
        sorts: Counter[str] = Counter()
        for number, step in enumerate(turn.steps, 1):
            sort = "attack" if step.action in ATTACKS else step.action
            sorts[sort] += 1
            combatant.acts.append(Act(battle, combatant, step, number, f"{sort}{sorts[sort]}", step.targets))
    return battle


def _for_missing_rolls(scene: TacticalScene, fighter: TacticalFighter) -> Settled | None:
    """None: they are drawn."""
    rulings = [ruling for ruling in scene.rulings_on(fighter.name) if isinstance(ruling, Draw)]
    if rulings:
        return None if rulings[-1].how == "roll" else Settled(rulings[-1].how)
    return None if fighter.npc or fighter.absent or scene.file.dice == "roundkeeper" else Settled.OWED
