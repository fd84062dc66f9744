"""The NPCs' orders: who has none, and giving them their last ones again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from roundkeeper.digests import digest
from roundkeeper.fights.drafting import redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.log import recorded
from roundkeeper.operations.decisions import add_rulings, require_unapproved
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.fighters import id_of
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_resolver.records.rounds import Declaration
from roundkeeper_resolver.records.rulings import Announce, Declare
from roundkeeper_resolver.rulesets.lineup import Lineup
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_resolver.rulesets.staging import Stage
from roundkeeper_resolver.turns.table import Table
from roundkeeper_templates.phrases import phrase

# Worded by the phrase `not_repeated.<obstacle>`.
Obstacle = Literal["no_order", "not_counted", "for_the_gm", "target_out", "target_left", "unreadable"]


@dataclass(frozen=True)
class Repeat:
    """What one who has no order did last. It has either a ruling that repeats that, or an obstacle."""

    actor: str
    steps: Sequence[Declaration]
    is_for_next_round: bool = False
    ruling: Declare | Announce | None = None
    obstacle: Obstacle | None = None
    target: str | None = None  # the one that the obstacle is about


def repeats_in(draft: Draft) -> list[Repeat]:
    """For this round, and for the next where the last summary announced this round's order."""
    if not any(one.get("npc") or one.get("absent") for one in draft.outcome.fighters):
        return []
    orders = _Orders(draft)
    return [*orders.for_this_round(), *orders.for_next_round()]


def digest_of(repeats: Sequence[Repeat]) -> str:
    """By which a page tells what it offered."""
    offered = [(one.actor, one.is_for_next_round, _outline(one.steps)) for one in repeats if one.ruling]
    return digest(offered)


def repeat_orders(fight: Fight, shown: str) -> list[Repeat]:
    """Gives all that can be repeated, as one decision, if that is still what was `shown`."""
    with fight.locked(), recorded(fight, "repeat"):
        require_unapproved(fight)
        repeats = repeats_in(redraft(fight))
        rulings = [one.ruling for one in repeats if one.ruling]
        if not rulings or digest_of(repeats) != shown:
            raise ProblemError("orders.changed")
        add_rulings(fight, rulings)
        return repeats


class _Orders:
    def __init__(self, draft: Draft) -> None:
        ruleset = ruleset_of(draft.file)
        self._scene = Stage(Lineup(draft.file, ruleset), ruleset).scene
        self._table, self._outcome = Table(ruleset.turn_rules(self._scene)), draft.outcome
        self._rules = self._table.rules
        self._same = phrase(draft.file.language, "orders.the_same")

    def for_this_round(self) -> Iterator[Repeat]:
        fighters = {name: fighter.as_json() for name, fighter in self._scene.fighters.items()}
        for name in filter(self._lacks_an_order, fighters):
            repeat = self._checked(Repeat(name, self._last_turn(name)), fighters)
            if repeat.obstacle is None:
                repeat = self._declared(repeat)
            # One who is not awaited needs no order, and is only offered what they did before.
            if name in self._outcome.waiting_for or any(one.action != self._rules.idle for one in repeat.steps):
                yield repeat

    def for_next_round(self) -> Iterator[Repeat]:
        fighters = {one["name"]: one for one in self._outcome.fighters}
        standing = {name for name, one in fighters.items() if not (one["out"] or self._outcome.finished)}
        lacking = standing - {one.actor for one in self._scene.rulings if isinstance(one, Announce)}
        for order in (one for one in self._scene.file.orders if one.actor in lacking and not one.carried):
            # The targets may not have rolled their defence yet.
            own = (one for one in self._outcome.declarations if one.actor == order.actor)
            steps = [one.model_copy(update={"accepted": True}) if one.result == "awaits_roll" else one for one in own]
            repeat = self._checked(Repeat(order.actor, steps, is_for_next_round=True), fighters)
            text = order.text if self._reads_as(order.text, repeat) else self._same
            yield repeat if repeat.obstacle else replace(repeat, ruling=Announce(actor=order.actor, text=text))

    def _lacks_an_order(self, name: str) -> bool:
        if self._scene.fighters[name].out or not self._table.orders.takes_orders(name):
            return False
        turn = self._table.ruled(name)
        return not (turn.part().steps or turn.part().voided or turn.settled)

    def _last_turn(self, name: str) -> list[Declaration]:
        """With no answer to another's action, and no extra action that a roll earned."""
        rules, away = self._rules, {id_of(one) for one in self._scene.file.fighters if one.get("absent")}
        if not (rules.is_npc(name) or self._scene.fighters[name].lasting_id in away):
            return []  # it was the player's own, and no order
        own = [one for one in self._scene.file.last_round if one.actor == name and one.action not in rules.reactions]
        if rules.by_posts:
            own = [one for one in own if one.post == own[-1].post]
        return own if rules.several_steps else own[:1]

    def _checked(self, repeat: Repeat, fighters: Mapping[str, Mapping[str, Any]]) -> Repeat:
        """With only the steps that counted, or with what stands in their way."""
        if not (steps := [one for one in repeat.steps if one.accepted]):
            return replace(repeat, obstacle="not_counted" if repeat.steps else "no_order")
        repeat = replace(repeat, steps=steps)
        if any(one.action in self._rules.for_the_gm and (steps[1:] or not one.words) for one in steps):
            return replace(repeat, obstacle="for_the_gm")
        for step in steps:
            for target in step.all_targets:
                if target not in fighters:
                    return replace(repeat, obstacle="target_left", target=target)
                if fighters[target]["out"] and not self._is_for_the_fallen(step):
                    return replace(repeat, obstacle="target_out", target=target)
        return repeat

    def _is_for_the_fallen(self, step: Declaration) -> bool:
        return any(self._scene.fighters[name].out for name in self._rules.likely_targets(step.actor, step.action))

    def _declared(self, repeat: Repeat) -> Repeat:
        """A plain step is ruled as itself, and one that the GM judges in its words. «То же самое» keeps all else."""
        step, *more = repeat.steps
        if not (more or step.words or step.choices or step.amounts or step.things or step.targets[1:]):
            return replace(repeat, ruling=Declare(actor=repeat.actor, action=step.action, target=step.target))
        if self._reads_as(text := step.words or self._same, repeat):
            return replace(repeat, ruling=Declare(actor=repeat.actor, text=text))
        return replace(repeat, obstacle="unreadable")

    def _reads_as(self, text: str, repeat: Repeat) -> bool:
        steps = self._table.orders.read(text, repeat.actor).steps
        read = [(one.action or self._rules.default, list(one.targets)) for one in steps if not one.fault]
        return read == _outline(repeat.steps)


def _outline(steps: Sequence[Declaration]) -> list[tuple[str, list[str]]]:
    return [(one.action, one.all_targets) for one in steps]
