"""The steps of one clause."""

from dataclasses import replace

from roundkeeper_resolver.rulesets.tactical.reader import fighting, moving, others
from roundkeeper_resolver.rulesets.tactical.reader.clauses import DEEDS, Clause
from roundkeeper_resolver.rulesets.tactical.reader.draft import Draft
from roundkeeper_resolver.rulesets.tactical.reader.meaning import Context, Said, reactions_spent
from roundkeeper_resolver.rulesets.tactical.reader.tokens import Token
from roundkeeper_resolver.rulesets.tactical.steps import CHECKED, COST_AN_ACTION, FOR_THE_GM, HOSTILE, Fault, Step

# The first that takes a clause reads it.
_READERS = (
    fighting.juggle,
    others.place_in_order,
    others.handoff,
    others.unjam,
    others.soften,
    others.coordinate,
    fighting.manoeuvre,
    fighting.suppress,
    fighting.attack,
    others.spell,
    others.aim,
    others.pass_turn,
    moving.cover,
    moving.move,
    others.swap,
)


def said_outright(clause: Clause, context: Context) -> Said | None:
    return next(filter(None, (reader(clause, context) for reader in _READERS)), None)


def said_with_no_verb(clause: Clause, draft: Draft, *, names_suffice: bool) -> Said | None:
    """«По Орку» is an attack (D2), or one more of what the clause before did."""
    if clause.has(*DEEDS, "rolls") or any("light" not in token.cues for token in clause.verbs):
        return None
    context, last = draft.context, draft.last_in_sentence(clause)
    before = last if last and last.action in HOSTILE else None
    aim, pointed = context.aim(clause), any(token.preposition for token in clause.names)
    if not before and (clause.verbs or not (pointed or names_suffice or clause.weapons or clause.says("цель"))):
        return None
    at_enemies = aim.fault or (aim.targets and all(map(context.speaker.is_enemy, aim.targets)))
    if not (at_enemies or (aim and pointed) or (before and clause.has("again"))):
        return None
    if any(token.preposition in (None, "в", "по", "на") for token in clause.strange_nouns):
        return None
    said = fighting.attack(replace(clause, cues=clause.cues | {"strike"}), context)
    if said and before and not clause.weapons:
        return replace(said, steps=[replace(step, action=before.action, kind=before.kind) for step in said.steps])
    return said


def steps_of(said: Said, clause: Clause, draft: Draft) -> list[Step]:
    steps = [_paid(_aimed(step, draft), clause) for step in said.steps]
    opens_with_a_place = clause.tokens[0].key == "после" and steps and steps[0].action != "go_after"
    if opens_with_a_place and (after := draft.context.aim(clause, ("после",))):
        steps.insert(0, Step("go_after", after.targets[:1], fault=after.fault))
    if not said.everything and ((clause.cues & DEEDS) - said.explained or _says_more(clause, steps)):
        steps.append(Step("special"))
    return steps


def _says_more(clause: Clause, steps: list[Step]) -> bool:
    """It has a verb, or a thing as an object, that no step accounts for."""
    any_verb_will_do = any(step.action in ("unjam", "burst", "volley", "cover") for step in steps)
    if clause.strange_verbs and not any_verb_will_do:
        return True
    used = {word for step in steps for word in (step.cover, step.weapon, step.fault.word if step.fault else None)}
    objects = [
        token for token in clause.strange_nouns if _is_object(token) and used.isdisjoint((token.key, token.lemma))
    ]
    takes_one = any(step.action == "disarm" for step in steps) and not clause.weapons and not clause.has("arm")
    return len(objects) > takes_one


def _is_object(token: Token) -> bool:
    owned = token.follows is not None and token.may_be("gent")
    return token.preposition is None and not (token.cover or owned or token.may_be("anim") or token.is_("ablt"))


def _aimed(step: Step, draft: Draft) -> Step:
    """«Подбегаю к Орку и бью»: a blow with no target falls on the enemy who was named last."""
    if step.action not in HOSTILE or step.targets or step.fault:
        return step
    named = draft.context.named
    fled = bool(draft.steps) and draft.steps[-1].heading == "back"
    if named and not fled and all(map(draft.context.speaker.is_enemy, named)):
        return replace(step, targets=named)
    return replace(step, fault=Fault("missing_target"))


def _paid(step: Step, clause: Clause) -> Step:
    """A reaction that is named for aiming, a second target or a second weapon does not pay for the attack."""
    paid_for = step.action in CHECKED | COST_AN_ACTION | FOR_THE_GM
    if not paid_for or not clause.has("reaction") or clause.has("action", "aim"):
        return step
    extras = max(len(step.targets) - 1, 0) + (step.hand == "both")
    other_use = step.action == "coordinate" or extras >= (reactions_spent(clause) or 1)
    return replace(step, by_reaction=clause.tokens[0].key in ("реакцией", "реакция") or not other_use)
