"""What is in a fighter's hands (T5, T7, T16, T17)."""

from roundkeeper_resolver.rulesets.tactical.mechanics.battle import Act, RefusedError, needs_ruling
from roundkeeper_resolver.rulesets.tactical.mechanics.budget import pay_action
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter, Weapon
from roundkeeper_resolver.rulesets.tactical.steps import Step

STRENGTH_FOR_TWO_HANDED_PAIR = 10


def swap(act: Act) -> None:
    """T5: one swap a round, free."""
    fighter, name = act.actor.now, act.step.weapon
    others = [weapon for weapon in fighter.weapons[1:] if act.step.kind in (None, weapon.kind)]
    weapon = fighter.weapon(name) if name else others[0] if len(others) == 1 else None
    if weapon is None:
        raise _which_weapon(fighter, name)
    if weapon is fighter.weapons[0]:
        act.result = "no_effect"
    else:
        take_in_hand(act, weapon)


def take_in_hand(act: Act, weapon: Weapon) -> None:
    actor, held = act.actor, act.actor.now.weapons[0]
    if actor.has_swapped:
        raise RefusedError("second_swap", weapon=weapon.name)
    actor.has_swapped = True
    offhand = held.name if actor.now.offhand == weapon.name else actor.now.offhand
    actor.set(weapons=[weapon, *(other for other in actor.now.weapons if other is not weapon)], offhand=offhand)
    act.trace("T5", "swap", weapon=weapon.name)
    act.tell("swap", weapon=weapon.name)


def unjam(act: Act) -> None:
    """T16: clearing a jam costs an action."""
    weapon = act.actor.now.jammed
    if weapon is None:
        act.report("nothing_jammed")
        act.result = "no_effect"
        return
    pay_action(act)
    act.actor.set(jammed=None)
    act.trace("T16", "unjam", weapon=weapon)
    act.tell("unjam", weapon=weapon)


def weapon_for(act: Act) -> Weapon:
    """The weapon named, else the one in hand, else the only one that can do what the step says."""
    fighter, step = act.actor.now, act.step
    if not fighter.weapons:
        raise needs_ruling("no_weapon")
    if name := step.weapon or (fighter.offhand if step.hand == "off" else None):
        weapon = fighter.weapon(name)
        if weapon is None:
            raise _which_weapon(fighter, name)
        fitting = [weapon] if _fits(weapon, step) else []
    else:
        fitting = [weapon for weapon in fighter.weapons if _fits(weapon, step)]
    if not fitting:
        raise needs_ruling("unfit_weapon", weapon=name or fighter.weapons[0].name)
    weapon = fitting[0]
    if not is_held(fighter, weapon) and len(fitting) > 1:
        raise _which_weapon(fighter, None)
    require_working(fighter, weapon)
    if not is_held(fighter, weapon) and act.actor.has_swapped:
        raise RefusedError("second_swap", weapon=weapon.name)
    return weapon


def require_working(fighter: TacticalFighter, weapon: Weapon) -> None:
    if weapon.name == fighter.jammed:
        raise RefusedError("weapon_jammed", weapon=weapon.name)


def is_held(fighter: TacticalFighter, weapon: Weapon) -> bool:
    return weapon is fighter.weapons[0] or weapon.name == fighter.offhand


def can_wield_pair(fighter: TacticalFighter) -> bool:
    """T17: even one two-handed weapon in the pair needs strength."""
    pair = filter(None, [fighter.weapons[0], fighter.other_hand])
    return fighter.strength >= STRENGTH_FOR_TWO_HANDED_PAIR or all(weapon.hands == 1 for weapon in pair)


def _fits(weapon: Weapon, step: Step) -> bool:
    if step.action == "burst":
        return weapon.burst
    if step.action == "volley":
        return weapon.volley is not None
    if step.action == "suppress":
        return weapon.kind == "ranged" and not weapon.delayed
    return step.kind in (None, weapon.kind)


def _which_weapon(fighter: TacticalFighter, word: str | None) -> RefusedError:
    reason = "unknown_weapon" if word else "which_weapon"
    return needs_ruling(reason, weapon=word, weapons=[weapon.name for weapon in fighter.weapons])
