"""Clauses that declare nothing: questions, remarks, colour and talk about rolls."""

from roundkeeper_resolver.rulesets.tactical.reader.clauses import DEEDS, Clause
from roundkeeper_resolver.rulesets.tactical.reader.tokens import Token
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter

_IDLE_VERBS = frozenset({"light", "colour", "stay", "wait", "rolls", "throw", "turn"})
_OF_PLACE_OR_MANNER = ("за", "в", "у", "на", "из", "из-за", "с")
_OTHER_ROUNDS = ("прошлом", "прошлый", "следующем", "следующий", "том")


def is_talk(clause: Clause, actor: TacticalFighter, *, in_third_person: bool) -> bool:
    """A question, a remark, or what somebody else does."""
    mine = any(token.verb and token.verb.has("1per", "sing") and token.cues & DEEDS for token in clause.tokens)
    if clause.question or clause.opens_with("aside_clause") or clause.says("ли"):
        unknown = any(token.may_be("1per", "sing", "VERB") and not token.cues for token in clause.tokens)
        return not mine and (clause.question or clause.negated or not unknown)
    if clause.opens_with("greeting") and not clause.verbs and not clause.has(*DEEDS):
        return True
    if _is_not_for_now(clause):
        return True
    call = any(token.verb and token.verb.has("impr", "excl") and token.cues & DEEDS for token in clause.tokens)
    return (call and not actor.npc) or (not mine and _is_about_another(clause, actor, in_third_person=in_third_person))


def is_harmless(clause: Clause) -> bool:
    """Of a clause that gave no step: nothing in it may be an action."""
    if clause.says("чеку", "спас") and not clause.strange_nouns:
        return True
    if _spends_a_reaction(clause) or not all(token.cues & _IDLE_VERBS for token in clause.verbs):
        return False
    if any(token.preposition not in _OF_PLACE_OR_MANNER for token in clause.strange_nouns):
        return False
    if clause.has("stay", "wait", "colour"):
        return not (clause.has("wait") and clause.names) and not (clause.has("stay") and clause.has(*DEEDS))
    if clause.has("rolls") or clause.says("бросок", "броски"):
        return not clause.strange_nouns
    if clause.strange_nouns or clause.weapons or clause.has(*DEEDS, "shelter") or clause.says("проверка"):
        return False
    things = [token for token in clause.tokens if token.noun and not token.cues & {"reaction", "action"}]
    described = any(token.is_("ADJF", "accs") and not token.cues and not token.is_("Apro") for token in clause.tokens)
    return not described and not (clause.verbs and (things or clause.names))


def _spends_a_reaction(clause: Clause) -> bool:
    """«Реакцией уклоняюсь», «реакцию на защиту»."""
    return clause.has("reaction") and clause.has("stay", "rolls") and not clause.has("keep", "all")


def _is_not_for_now(clause: Clause) -> bool:
    """«В следующем раунде добью», «хотел выстрелить», «я бы выстрелил». «Хотел бы выстрелить» is for now."""
    other_round = clause.says("раунде", "раунд", "ходу") and clause.says(*_OTHER_ROUNDS)
    meant_to = any(token.lemma in ("хотеть", "собираться", "думать") and token.is_("past") for token in clause.verbs)
    return other_round or meant_to != (clause.says("бы") and not clause.says("надо"))


def _is_about_another(clause: Clause, actor: TacticalFighter, *, in_third_person: bool) -> bool:
    """«Орк получает мечом» is about the actor."""
    first = next((token for token in clause.tokens if not _is_a_link(token)), clause.tokens[0])
    named = first.mention is not None and "nom" in first.mention.cases
    may_be_actor = actor.npc or (in_third_person and clause.has(*DEEDS))
    subject = named or (first.key in ("он", "она", "они") and not may_be_actor)
    acts = any(token.verb and not token.verb.has("1per") and not token.is_("INFN") for token in clause.tokens)
    described = any(token.is_("PRTS") or token.is_("ADJS") for token in clause.tokens)
    wished = clause.says("пусть") and not actor.npc and not clause.has("next") and not clause.says("будет")
    suffers = clause.has("receive") and not first.ally and not any(token.is_("past") for token in clause.verbs)
    return (subject or wished) and (acts or described) and not clause.has("turn") and not suffers


def _is_a_link(token: Token) -> bool:
    """«Чтобы Орк…», «раз Орк…», «вчера Орк…»."""
    return "purpose" in token.cues or token.key == "раз" or token.is_("CONJ") or token.is_("ADVB")
