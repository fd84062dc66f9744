"""Clauses that declare nothing: questions, remarks, colour and talk about rolls."""

from roundkeeper_resolver.rulesets.tactical.reader.clauses import DEEDS, Clause

_IDLE_VERBS = frozenset({"light", "colour", "stay", "wait", "rolls", "throw", "turn"})
_OF_PLACE_OR_MANNER = ("за", "в", "у", "на", "из", "из-за", "с")
_OTHER_ROUNDS = ("прошлом", "прошлый", "следующем", "следующий", "том")


def is_talk(clause: Clause, *, to_an_npc: bool) -> bool:
    """A question, a remark, or what somebody else does."""
    mine = any(token.verb and token.verb.has("1per", "sing") and token.cues & DEEDS for token in clause.tokens)
    if clause.question or clause.opens_with("aside_clause") or clause.says("ли"):
        return not mine
    if _is_not_for_now(clause):
        return True
    call = any(token.verb and token.verb.has("impr", "excl") and token.cues & DEEDS for token in clause.tokens)
    return (call and not to_an_npc) or (not mine and _is_about_another(clause, to_an_npc=to_an_npc))


def is_harmless(clause: Clause) -> bool:
    """Of a clause that gave no step: nothing in it may be an action."""
    if clause.says("чеку", "спас") and not clause.strange_nouns:
        return True
    if not all(token.cues & _IDLE_VERBS for token in clause.verbs):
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


def _is_not_for_now(clause: Clause) -> bool:
    """«В следующем раунде добью», «хотел выстрелить», «я бы выстрелил». «Хотел бы выстрелить» is for now."""
    other_round = clause.says("раунде", "раунд", "ходу") and clause.says(*_OTHER_ROUNDS)
    meant_to = any(token.lemma in ("хотеть", "собираться", "думать") and token.is_("past") for token in clause.verbs)
    return other_round or meant_to != clause.says("бы")


def _is_about_another(clause: Clause, *, to_an_npc: bool) -> bool:
    """In an order to an NPC, «он» is the NPC."""
    first = next((token for token in clause.tokens if "purpose" not in token.cues), clause.tokens[0])
    named = first.mention is not None and "nom" in first.mention.cases
    subject = named or (first.key in ("он", "она", "они") and not to_an_npc)
    acts = any(token.verb and not token.verb.has("1per") and not token.is_("INFN") for token in clause.tokens)
    described = any(token.is_("PRTS") or token.is_("ADJS") for token in clause.tokens)
    wished = clause.says("пусть") and not to_an_npc and not clause.has("next")
    return (subject or wished) and (acts or described) and not clause.has("turn")
