"""Words of a clause that its steps do not account for. They may be an action, so the GM is asked."""

from roundkeeper_resolver.rulesets.tactical.reader.clauses import Clause
from roundkeeper_resolver.rulesets.tactical.reader.lexicon import things
from roundkeeper_resolver.rulesets.tactical.reader.meaning import Context
from roundkeeper_resolver.rulesets.tactical.reader.tokens import Token
from roundkeeper_resolver.rulesets.tactical.steps import ATTACKS, HOSTILE, Action, Step


def says_more(clause: Clause, steps: list[Step], context: Context) -> bool:
    actions = {step.action for step in steps}
    if clause.strange_verbs and actions.isdisjoint(("unjam", "burst", "volley", "cover")):
        return True
    if actions & ATTACKS and _has_a_means(clause):
        return True
    if steps and not actions & HOSTILE and not context.attack_follows and _hints_at_an_attack(clause, steps, context):
        return True
    used = {word for step in steps for word in (step.cover, step.weapon, step.fault.word if step.fault else None)}
    objects = [token for token in clause.tokens if _is_object(token, actions) and not used & {token.key, token.lemma}]
    return any(not _is_taken(token, steps, context) for token in objects)


def _has_a_means(clause: Clause) -> bool:
    """«С оглушением», «с помощью амулета», «бронебойными»: an ability, perhaps."""
    for token in clause.strange_nouns:
        by_means_of = token.follows is not None and token.follows.key == "помощью"
        if by_means_of or (token.lemma.endswith("ние") and token.preposition != "без"):
            return True
    last = clause.tokens[-1]
    return last.is_("ADJF", "ablt") and not (last.cues or last.count or last.ordinal or last.is_("Apro"))


def _hints_at_an_attack(clause: Clause, steps: list[Step], context: Context) -> bool:
    """An enemy is aimed at, or a weapon is turned on one, and no attack is read."""
    enemies = [name for name in context.aim(clause).targets if context.speaker.is_enemy(name)]
    if any(step.action == "aim" for step in steps):
        return bool(enemies and clause.weapons)
    reached = {name for step in steps for name in step.targets}
    armed = any(token.may_be("ablt") for token in clause.weapons) and bool(clause.names)
    return armed or (bool(enemies) and reached.isdisjoint(enemies))


def _is_object(token: Token, actions: set[Action]) -> bool:
    if token.preposition or token.cover or not token.noun or token.cues:
        return False
    if token.weapon:
        return actions == {"coordinate"}
    owned = token.follows is not None and token.may_be("gent")
    return not (owned or token.may_be("anim") or token.is_("ablt"))


def _is_taken(token: Token, steps: list[Step], context: Context) -> bool:
    """The weapon that a disarm takes."""
    owners = [context.speaker.fighters[name] for step in steps if step.action == "disarm" for name in step.targets]
    return any(things(tuple(weapon.name for weapon in owner.weapons)).named(token.key) for owner in owners)
