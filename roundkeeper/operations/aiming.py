"""Whom the GM is offered as a target, for a finding or for a step."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.fighters import Fighter
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.readings import ReadStep
from roundkeeper_resolver.records.rulings import Declare, Void, Withdraw
from roundkeeper_resolver.rulesets.lineup import Lineup
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_resolver.rulesets.staging import Stage
from roundkeeper_resolver.turns.rules import TurnRules

_LACKS_A_TARGET = frozenset(
    {"missing_target", "unknown_target", "ambiguous_target", "conflicting_declaration", "target_out", "self_target"}
    | {"not_an_ally", "target_not_fallen", "out_of_range", "nothing_to_pick_up", "rage_pending", "extra_pending"}
)
_MAY_WANT_ANOTHER = frozenset(
    {"friendly_fire", "hidden_target", "too_many_targets", "pickup_contested", "missing_declaration"}
)


@dataclass(frozen=True)
class Aim:
    ruling: Declare  # lacks only its target
    likely: list[str]  # less those that the finding's own fixes name
    is_urgent: bool  # a target is needed, and no ready fix gives one


class Aiming:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._ruleset = draft, ruleset_of(draft.file)
        self._lineup = Lineup(draft.file, self._ruleset)

    @property
    def fighters(self) -> list[dict[str, Any]]:
        """As the round begins, since one who falls in it is a lawful target."""
        return [fighter.as_json() for fighter in self._lineup.fighters.values()]

    def aim_for(self, finding: Finding, turn: str | None) -> Aim | None:
        """`turn` is the post that it is about, where turns go by posts."""
        suggested = [fix for fix in finding.fixes if isinstance(fix, Declare) and fix.target]
        is_about_one = bool(suggested) or finding.code in _LACKS_A_TARGET | _MAY_WANT_ANOTHER
        if not is_about_one or finding.actor not in self._lineup.fighters or not self._rules.aimed:
            return None
        step = next((fix.step for fix in finding.fixes if isinstance(fix, Void)), finding.params.get("step"))
        ruling = suggested[0] if suggested else Declare(actor=finding.actor, post=turn, step=step)
        named = {finding.params.get("target"), *(fix.target for fix in suggested)}
        likely = [name for name in self._rules.likely_targets(ruling.actor, self._action(ruling)) if name not in named]
        has_its_target = any(fix.kind == "draw" for fix in finding.fixes)
        return Aim(ruling, likely, finding.code in _LACKS_A_TARGET and not (suggested or has_its_target))

    def lawful_targets(self, step: ReadStep) -> list[Fighter]:
        """Enemies first, though an attack on an ally is lawful too."""
        began: list[Fighter] = list(self._lineup.fighters.values())
        actor = self._lineup.fighters.get(step.actor)
        if actor is None or actor.out or not step.aim:
            return []
        if step.aim == "fallen":
            fallen = (one for one in began if one.out or (self._ruleset.by_posts and self._ended[one.name]["out"]))
            return [one for one in fallen if one.withdrew != "fled" and one is not actor]
        gone = {one.actor for one in self._lineup.rulings if isinstance(one, Withdraw) and one.when == "start"}
        fitting = (
            one
            for one in began
            if not (one.out or one.name in gone)
            and (one is not actor or step.aim in ("friend", "anyone"))
            and (one.team == actor.team or step.aim in ("enemy", "anyone"))
            and self._may_reach(step, one)
        )
        return sorted(fitting, key=lambda one: one.team == actor.team)

    def _may_reach(self, step: ReadStep, target: Fighter) -> bool:
        """When the step is played, the target may have moved already or not yet."""
        if step.reach is None:
            return True
        positions = getattr(target, "position", None), self._ended[target.name].get("position")
        return any(at is None or step.reach[0] <= at <= step.reach[1] for at in positions)

    @cached_property
    def _ended(self) -> dict[str, dict[str, Any]]:
        return {row["name"]: row for row in self._draft.outcome.fighters}

    @cached_property
    def _rules(self) -> TurnRules[Any, Any]:
        return Stage(self._lineup, self._ruleset).texts.rules

    def _action(self, ruling: Declare) -> str:
        """The one that the ruling gives a target to."""
        own = [one for one in self._draft.outcome.declarations if one.actor == ruling.actor]
        steps = [one.action for one in own if not self._ruleset.by_posts or one.post == ruling.post]
        meant = steps[ruling.step - 1 : ruling.step] if ruling.step else steps
        return ruling.action or next((one for one in meant if one in self._rules.aimed), self._rules.default)
