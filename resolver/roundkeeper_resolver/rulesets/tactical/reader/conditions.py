"""«Если он упал…» and «иначе…». A target's fall is the one condition that the rules can judge."""

from dataclasses import dataclass, replace

from roundkeeper_resolver.rulesets.tactical.reader.clauses import ATTACKING, DEEDS, Clause
from roundkeeper_resolver.rulesets.tactical.reader.draft import Draft
from roundkeeper_resolver.rulesets.tactical.steps import Fault, Step

_BY_MY_HAND = ("убью", "добью", "завалю", "уложу", "прикончу", "вырублю", "сниму", "свалю", "положу")


@dataclass(frozen=True)
class Condition:
    """It governs the rest of its sentence. If it is not about a fall, all of that goes to the GM."""

    clause: Clause
    about_a_fall: bool


def is_condition(clause: Clause, following: Clause | None, last: Step | None) -> bool:
    bare_fall = last is not None and _is_a_bare_fall(clause)
    waits_for = clause.has("wait") and following is not None and following.says("пока", "когда")
    return clause.opens_with("if") or bare_fall or waits_for


def _is_a_bare_fall(clause: Clause) -> bool:
    """«Упадёт раньше — тогда в Гоблина»."""
    verb, *rest = clause.tokens
    return verb.is_("3per") and "fallen" in verb.cues and all(token.key in ("раньше", "он", "она") for token in rest)


def open_condition(clause: Clause, following: Clause | None, draft: Draft) -> Condition | None:
    """None for one that changes nothing: «если он жив», «если можно», «если по мне попадут, смягчаю»."""
    last, about_life = draft.last_in_sentence(clause), clause.has("fallen", "alive")
    if about_life:
        draft.context.named = draft.context.aim(clause).targets or draft.context.named
    alive = about_life and clause.has("alive") != clause.says("не", "нет")
    always = clause.has("feasible") and not (about_life or clause.negated or clause.names or clause.strange_nouns)
    softens = following.has("soften", "lessen") if following else last is not None and last.action == "soften"
    if alive or always or softens:
        return None
    about_a_fall = about_life or (clause.says("нет") and draft.last_attack() is not None)
    if about_a_fall and (following or (last and last.fallbacks)):
        return Condition(clause, about_a_fall=True)
    if last and following is None:  # «стреляю, если он подойдёт»
        draft.steps[-1] = Step("special", last.targets, source=last.source)
    draft.add([Step("special")], clause)
    return Condition(clause, about_a_fall=False)


def add_under(condition: Condition, steps: list[Step], clause: Clause, draft: Draft) -> None:
    """Another target for the same attack is a fallback. Anything more is a step that waits for the fall."""
    place = draft.last_attack()
    attack = None if place is None else draft.steps[place]
    fallen = _who_falls(condition.clause, attack)
    if fallen is None:
        draft.ask_the_gm(clause)
    elif place is not None and attack and _is_fallback(steps, attack, fallen, condition, draft):
        one = fallen if len(attack.targets) > 1 and not condition.clause.says("кто", "один") else None
        draft.steps[place] = replace(attack, fallbacks=attack.fallbacks + steps[0].targets, fallback_for=one)
    else:
        draft.add([replace(step, only_if_fallen=fallen) for step in steps], clause)


def add_alternative(clause: Clause, following: Clause | None, draft: Draft) -> None:
    """«Иначе Гоблина», «запасная цель — Гоблин». A bare «или Гоблина» leaves the choice open."""
    place, others = draft.last_attack(), draft.context.aim(clause).targets
    if (
        place is None
        or not others
        or (clause.cues & DEEDS) - ATTACKING
        or clause.strange_verbs
        or (clause.verbs and clause.strange_nouns)
    ):
        draft.ask_the_gm(clause)
        return
    attack = draft.steps[place]
    if others == (attack.only_if_fallen,):  # «если Орк упал, бью Гоблина, иначе Орка»
        draft.steps[place] = replace(attack, targets=others, fallbacks=attack.targets, only_if_fallen=None)
    elif clause.has("spare") or (following and following.opens_with("if") and following.has("fallen")):
        draft.steps[place] = replace(attack, fallbacks=attack.fallbacks + others)
    else:
        draft.steps[place] = replace(attack, targets=(), fault=Fault("ambiguous_target", attack.targets + others))


def _is_fallback(steps: list[Step], attack: Step, fallen: str, condition: Condition, draft: Draft) -> bool:
    step = steps[0]
    if len(steps) > 1 or step.by_reaction or step.fault or draft.steps[-1].only_if_fallen:
        return False
    same = step.action in (attack.action, "attack") and step.weapon in (None, attack.weapon)
    return same and fallen in (*attack.targets, *attack.fallbacks) and not condition.clause.says(*_BY_MY_HAND)


def _who_falls(clause: Clause, attack: Step | None) -> str | None:
    named = [name for token in clause.names if token.mention for name in token.mention.candidates]
    if struck := [name for name in named if attack and name in (*attack.targets, *attack.fallbacks)]:
        return struck[0]
    if named and not clause.says("его", "ее"):
        return named[0] if len(named) == 1 else None
    if attack is None or not attack.targets:
        return None
    ordinal = next((token.ordinal for token in clause.tokens if token.ordinal), 1)
    return attack.targets[ordinal - 1 if ordinal <= len(attack.targets) else 0]
