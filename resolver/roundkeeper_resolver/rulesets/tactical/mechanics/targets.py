"""Whom a step reaches when its turn comes (D6, T1, T7)."""

from roundkeeper_resolver.rulesets.tactical.mechanics.battle import Act, Combatant, RefusedError
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import Weapon


def standing_targets(act: Act) -> list[Combatant]:
    """T1: a fallback stands in for a target who has fallen. Without one, that much of the step is wasted."""
    fighters, step = act.battle.fighters, act.step
    spares = (name for name in step.fallbacks if name not in step.targets and not fighters[name].now.out)
    standing = []
    for name in step.targets:
        target = fighters[name]
        if target.now.out and step.fallback_for in (None, name) and (spare := next(spares, None)):
            act.trace("T1", "fallback", fallen=name, target=spare)
            target = fighters[spare]
        if target is act.actor:
            raise RefusedError("self_target", target=name)
        if target.start.out:
            raise RefusedError("target_out", target=name)
        if not target.now.out:
            standing.append(target)
    if len(standing) < len(step.targets):
        act.report("target_fell", targets=[name for name in step.targets if fighters[name].now.out])
    if standing:
        act.targets = tuple(target.name for target in standing)
    return standing


def waste(act: Act) -> None:
    act.result = "wasted"
    act.trace("T1", "wasted", targets=list(act.targets))
    act.tell("wasted", targets=list(act.targets))


def require_reach(act: Act, targets: list[Combatant], weapon: Weapon | None = None) -> None:
    """T7: melee needs the same position, and a shot the weapon's range."""
    reach = weapon.range if weapon and weapon.kind == "ranged" else 0
    here = act.actor.now.position
    act.reach = None if here is None or reach is None else (here - reach, here + reach)
    for target in targets:
        there = target.now.position
        if here is not None and there is not None and reach is not None and abs(there - here) > reach:
            raise RefusedError("out_of_range", target=target.name, distance=abs(there - here), reach=reach)


def keep_first(act: Act, targets: list[Combatant], most: int, limit: str) -> list[Combatant]:
    """T14, T15: targets beyond the limit are dropped, last first."""
    if len(targets) > most:
        act.report("too_many_targets", most=most, limit=limit, dropped=[target.name for target in targets[most:]])
        act.targets = tuple(target.name for target in targets[:most])
    return targets[:most]


def flag_friendly_fire(act: Act, target: Combatant) -> None:
    if target.now.team == act.actor.now.team:
        act.report("friendly_fire", target=target.name)
