"""Clauses that lay hands on someone: a grapple, a disarm or an unbalance."""

from collections.abc import Sequence

from roundkeeper_resolver.rulesets.tactical.reader.clauses import Clause
from roundkeeper_resolver.rulesets.tactical.reader.lexicon import things
from roundkeeper_resolver.rulesets.tactical.reader.meaning import LIGHT_DEEDS, Context, Said
from roundkeeper_resolver.rulesets.tactical.reader.targets import AT, Aim, stranger
from roundkeeper_resolver.rulesets.tactical.steps import Action, Step


def manoeuvre(clause: Clause, context: Context) -> Said | None:
    action = _manoeuvre_action(clause, context)
    if action is None or clause.strange_verbs:
        return None
    aim = context.aim(clause, (*AT, "у", "с"))
    if not aim and action == "disarm" and not clause.names and _names_a_weapon_of(context.named[:1], clause, context):
        aim = Aim(context.named[:1])  # «сбиваю шерифа и отбираю винчестер»
    aim = aim or Aim(fault=stranger(clause, context.speaker))
    if action == "disarm" and not aim and clause.names:
        aim = Aim(tuple(name for token in clause.names if token.mention for name in token.mention.candidates)[:1])
    if not aim and clause.strange_nouns:
        return None
    explained = {"grapple", "seize", "disarm", "snatch", "unbalance", "knock", "fell", "strike", *LIGHT_DEEDS}
    return Said([Step(action, aim.targets, aim.fallbacks, fault=aim.fault)], explained)


def _manoeuvre_action(clause: Clause, context: Context) -> Action | None:
    if clause.has("grapple"):
        return (
            None
            if clause.says("захвате") or any(token.preposition == "из" for token in clause.with_cue("grapple"))
            else "grapple"
        )
    if clause.has("disarm") or (clause.has("snatch") and _takes_a_weapon(clause, context)):
        return "disarm"
    if clause.has("unbalance") or (clause.has("knock", "fell") and clause.has("ground") and not clause.strange_nouns):
        return "unbalance"
    of_next_target = len(clause.tokens) == 1 and context.attack_follows  # «хватаю и бью Орка»
    if (
        of_next_target or any(token.preposition in (None, "в", "во") for token in clause.people)
    ) and not clause.weapons:
        if clause.has("seize") and all(token.preposition == "за" for token in clause.strange_nouns):
            return "grapple"
        if clause.has("knock") and not clause.strange_nouns:
            return "unbalance"
    return None


def _takes_a_weapon(clause: Clause, context: Context) -> bool:
    """«Выхватываю нож» draws one's own; «выхватываю нож у Орка» and «выбиваю нож» take another's."""
    owners = [name for token in clause.names if token.mention for name in token.mention.candidates[:1]]
    armed = clause.weapons or clause.has("arm") or _names_a_weapon_of(owners or context.named[:1], clause, context)
    return bool(armed) and (bool(clause.people) or not clause.has("draw"))


def _names_a_weapon_of(owners: Sequence[str], clause: Clause, context: Context) -> bool:
    theirs = things(tuple(weapon.name for name in owners for weapon in context.speaker.fighters[name].weapons))
    return any(theirs.named(token.key) for token in clause.strange_nouns)
