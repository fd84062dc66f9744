"""One simulated round under the tactical rules, with or without a rulebook's additions."""

from collections.abc import Sequence
from random import Random

from roundkeeper_resolver.odds.book_policy import BookPolicy
from roundkeeper_resolver.odds.harm import repertoire_of
from roundkeeper_resolver.odds.rounds import PlayedRound
from roundkeeper_resolver.odds.tactical_policy import armed_steps
from roundkeeper_resolver.records.outcomes import Event
from roundkeeper_resolver.records.rounds import Declaration
from roundkeeper_resolver.rulesets.rulebook.book import Action
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.rulesets.tactical.extension.turns import ExtendedTurns
from roundkeeper_resolver.rulesets.tactical.ruleset import Tactical
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter
from roundkeeper_resolver.rulesets.tactical.turns import TacticalScene
from roundkeeper_resolver.turns.table import Table
from roundkeeper_resolver.turns.turn import Declared, Part, Turn

_PASS = Declared("pass")


class ByTactical:
    def __init__(self, ruleset: Tactical) -> None:
        self._ruleset = ruleset

    def policy(self, scene: TacticalScene) -> list[Event]:
        standing, rules = [each for each in scene.fighters.values() if not each.out], self._ruleset.turn_rules(scene)
        told = [Event(code="tactical"), Event(code="wasted")]
        if any(each.position is not None for each in standing):
            told.append(Event(code="closing"))
        if unarmed := [each.name for each in standing if not each.weapons]:
            told.append(Event(code="unarmed", params={"names": unarmed}))
        for code, npc in (("player_on_player", False), ("npc_on_npc", True)):
            if len({each.team for each in standing if each.npc == npc}) > 1:
                told.append(Event(code=code, params={"die": scene.options.check_die}))
        if isinstance(rules, ExtendedTurns):
            repertoire = repertoire_of(rules.book)
            kinds = {"added": repertoire.harmful, "reserve": (*repertoire.preparing, *repertoire.hostile)}
            told += [
                Event(code=code, params={"actions": [each.label for each in actions]})
                for code, actions in kinds.items()
                if actions
            ]
        return told

    def play(self, scene: TacticalScene, chance: Random, order: Sequence[str]) -> PlayedRound:
        rules = self._ruleset.turn_rules(scene)
        added = BookPolicy(Round(rules.of_the_book, quiet=True), chance) if isinstance(rules, ExtendedTurns) else None
        turns = {}
        for name, fighter in scene.fighters.items():
            steps = [] if fighter.out else _with_added(armed_steps(scene, fighter, chance), fighter, added, chance)
            turns[name] = Turn(name, {1: Part(tuple(steps))})
        battle, (finished, winner) = self._ruleset.played(Table(rules), turns, quiet=True)
        acts = [act for fighter in battle.fighters.values() for act in fighter.acts]
        after = {name: fighter.now for name, fighter in battle.fighters.items()}
        return PlayedRound(
            list(turns.values()),
            after,
            finished,
            winner,
            {issue.code for act in acts for issue in act.issues} | {one.code for one in battle.additions.findings()},
            # Only a rulebook looks back at them.
            [Declaration(actor=one.actor.name, action=one.step.action, accepted=one.accepted) for one in acts if added],
            is_stuck=not added and all(act.step.action == "pass" for act in acts),
        )


def _with_added(
    armed: list[Declared], fighter: TacticalFighter, policy: BookPolicy | None, chance: Random
) -> list[Declared]:
    """A weapon's attack is as likely as each harmful action that the rulebook adds."""
    if policy is None:
        return armed or [_PASS]
    name, repertoire = fighter.name, policy.repertoire
    if armed and policy.is_stopped(name, armed[-1].action or "", armed[-1].targets):
        armed = []

    def steps_from(actions: Sequence[Action]) -> list[Declared]:
        step = policy.step(name, [each for each in actions if each.takes <= fighter.actions], {})
        return [step] if step else []

    usable = list(filter(None, [armed, *(steps_from([each]) for each in repertoire.harmful)]))
    if usable:
        return chance.choice(usable)
    return steps_from(repertoire.preparing) or steps_from(repertoire.hostile) or [_PASS]
