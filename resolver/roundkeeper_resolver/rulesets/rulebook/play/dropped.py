"""A step that the GM has dropped takes its rolls with it, so that the later steps keep theirs."""

from collections.abc import Sequence

from roundkeeper_resolver.rulesets.rulebook.effects.supply import Die
from roundkeeper_resolver.rulesets.rulebook.play.moves import Move
from roundkeeper_resolver.turns.turn import PostedRoll


def without_dropped(dice: list[Die], moves: Sequence[Move]) -> list[Die]:
    """Only where the player rolled for every step. With fewer rolls, the dropped one may never have been meant."""
    if not any(move.said.voided for move in moves[:-1]):
        return dice
    first = moves[0].rules.needs.first
    rolling = [(move, first[move.action.name]) for move in moves if move.action and first[move.action.name]]
    wanted = {each for _, sides in rolling for each in sides}
    runs: list[set[PostedRoll]] = []  # each step's first roll, with those that follow it
    for roll, sides in {die.roll: die.sides for die in dice if die.roll.for_own_turn and not die.used_for}.items():
        if roll.purpose != "damage" and not wanted.isdisjoint({None, sides}):
            runs.append({roll})
        elif runs:
            runs[-1].add(roll)
    if len(runs) < len(rolling):
        return dice
    dropped = {roll for (move, _), run in zip(rolling, runs, strict=False) if move.said.voided for roll in run}
    return [die for die in dice if die.roll not in dropped]
