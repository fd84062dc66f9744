"""Joins the pieces of a text into clauses."""

from roundkeeper_resolver.rulesets.tactical.reader.clauses import ATTACKING, DEEDS, MOVING, OPENERS, Clause
from roundkeeper_resolver.rulesets.tactical.reader.tokens import Token

_LONGEST_GLUED = 60  # tokens; each piece is weighed against all that it would join


def glued(pieces: list[Clause]) -> list[Clause]:
    """A piece that tells of nothing done is a part of its neighbour: a further target, a weapon, a cost."""
    clauses: list[Clause] = []
    waiting: Clause | None = None
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        last = clauses[-1] if clauses and clauses[-1].sentence == piece.sentence else None
        goes_on = following is not None and (following.sentence == piece.sentence or ":" in following.lead)
        if waiting:
            waiting.absorb(piece)
            waiting.question, waiting.sentence = piece.question, piece.sentence
            piece, waiting = waiting, None
        if len(piece.tokens) + len(last.tokens if last else ()) > _LONGEST_GLUED:
            clauses.append(piece)
        elif following and goes_on and _introduces(piece, last, following):
            waiting = piece
        elif last and not (piece.corrects or _is_called(piece, following)) and _belongs_to(last, piece):
            last.absorb(piece)
        else:
            clauses.append(piece)
    return clauses


def _is_fragment(piece: Clause) -> bool:
    if piece.opens_with(*OPENERS) or piece.has("turn", "next", "spare", "give", "rolls") or piece.question:
        return False
    if piece.negated or piece.says("нет") or piece.has("keep"):
        return False
    if piece.has("spend") and piece.says("очко", "удачу", "бонус"):
        return False
    doing = [token for token in piece.tokens if token.cues & DEEDS and not _is_manner(token)]
    return not doing and all("light" in token.cues for token in piece.verbs)


def _is_manner(token: Token) -> bool:
    """«Одним ударом», «очередью», «с разбега»."""
    if token.verb:
        return False
    return (token.may_be("NOUN", "ablt") and bool(token.cues & ATTACKING)) or token.preposition == "с"


def _is_label(piece: Clause) -> bool:
    """«Реакция:», «трачу действие», «второй»: it says how, and the next piece says what."""
    telling = (
        piece.has("reaction", "action", "again", "hand", "left", "right") or piece.weapons or piece.tokens[0].ordinal
    )
    empty = not piece.names and not piece.strange_nouns and not piece.has(*DEEDS, "shelter")
    return bool(telling) and empty and _is_fragment(piece)


def _introduces(piece: Clause, last: Clause | None, following: Clause) -> bool:
    if piece.has("action") and piece.has("move", "run") and not piece.names and following.has(*MOVING):
        return all("light" in token.cues for token in piece.verbs)  # «трачу действие на бег, бегу к…»
    if piece.says("проверку", "проверка") and following.opens_with("purpose") and following.has(*DEEDS):
        return not piece.strange_nouns and not piece.has(*DEEDS)
    if _is_only_names(piece) and following.has("turn") and following.says("твой"):
        return True
    if _is_only_names(piece) and following.lead.strip() in ("—", "–", "-"):
        return _is_label(following)  # «…, Шамана — кинжалом»
    if not _is_label(piece) or last is None:
        return _is_label(piece)
    if "(" in piece.lead or piece.says("это", "этого") or any(token.is_("GRND") for token in piece.verbs):
        return False
    if any(mark in following.lead for mark in ":—–-(") or following.opens_with("purpose"):
        return True
    if following.names and _is_fragment(following) and piece.tokens[0].ordinal and last.names:
        return True  # «…, второй — в Гоблина»
    can_take_it = last.has("aim", "soften") or piece.says("цель", "цели")
    pays_for_last = can_take_it and not last.has("reaction") and piece.has("reaction")
    return not (pays_for_last or piece.weapons or piece.has("again", "hand") or piece.tokens[0].ordinal)


def _belongs_to(last: Clause, piece: Clause) -> bool:
    if piece.says("нет") and len(piece.tokens) == 1:
        return not last.verbs and not last.names  # «движение: нет»
    if not _is_fragment(piece) or last.opens_with("if", "aside_clause") or last.negated:
        return False
    if last.has("spare", "next") and not last.names and not piece.strange_nouns:
        return True
    addressed = piece.opens_with_a_subject and ("и" not in piece.lead or piece.tokens[0].ally)
    if addressed and last.names and not any(_may_be_nominative(token) for token in last.names):
        return False  # «бью Орка, Мира, прикрой!»
    if _turns_to_something_else(last, piece):
        return False
    if (piece.has(*ATTACKING) or piece.says("огнем")) and not last.has(*ATTACKING, "suppress", "pin"):
        return False
    if piece.strange_nouns and not _may_be_its_object(last, piece):
        return False
    if piece.has("shelter") or any(token.cover for token in piece.tokens):
        return last.has(*MOVING, "hide", "occupy", "shelter") or any(
            t.preposition in ("из", "из-за") for t in piece.tokens
        )
    return not _is_another_go(last, piece) and (last.has(*DEEDS, "turn", "next", "give", "spare") or not last.verbs)


def _turns_to_something_else(last: Clause, piece: Clause) -> bool:
    """With no verb of its own, it still cannot go on with the clause before."""
    if piece.says("я", "сам", "сама", "теперь") and piece.names:
        return True  # «…, а сама Орка»
    if piece.tokens[0].ordinal and piece.tokens[0].is_("nomn") and piece.tokens[-1].is_("ADVB"):
        return True  # «…, первый далеко»
    if not last.has(*ATTACKING):
        armed = any(token.may_be("ablt") or token.preposition == "из" for token in piece.weapons)
        paid = piece.has("reaction") and bool(last.names) and any(not token.ally for token in piece.names)
        return ((armed and bool(piece.people)) or paid) and last.has(*DEEDS)  # «подбегаю и мечом его»
    if not last.names:
        return False
    goes = piece.has("back", "forward") or any(token.preposition in ("к", "ко") for token in piece.people)
    an_ally = any(token.ally and token.preposition in (None, "на") for token in piece.names)
    return (goes and "и" in piece.lead) or (an_ally and not _is_only_names(piece))  # «и назад», «Лине удачи»


def _is_called(piece: Clause, following: Clause | None) -> bool:
    """«…, Молли, прикрой!»"""
    ordered = following is not None and following.tokens[0].is_("impr")
    return ordered and _is_only_names(piece) and piece.tokens[0].ally and "и" not in piece.lead


def _is_only_names(piece: Clause) -> bool:
    return bool(piece.names) and all(token.mention or token.key in ("в", "во", "по") for token in piece.tokens)


def _may_be_its_object(last: Clause, piece: Clause) -> bool:
    """«Атака: дверь» and «бегу, к двери», but not «отступаю + аптечка»."""
    if last.names or piece.verbs or piece.comes_later or not last.has(*DEEDS, "shelter"):
        return False
    pointed = any(mark in piece.lead for mark in ":—–") and not last.verbs
    return pointed or all(token.preposition for token in piece.strange_nouns)


def _may_be_nominative(token: Token) -> bool:
    return token.mention is not None and "nom" in token.mention.cases


def _is_another_go(last: Clause, piece: Clause) -> bool:
    """«…, а Гоблина кинжалом», «…и ещё раз реакцией»: the verb is left out, and the step is a new one."""
    if piece.has("again") and not piece.has("distance", "metre") and not last.has("aim", "soften"):
        return True
    aimed = [token for token in piece.names if token.preposition not in ("от", "у", "за", "с", "возле", "около")]
    if not aimed or not last.names:
        return False
    hands = ("left", "right", "hand")
    other_hand = (piece.weapons or piece.has(*hands)) and (last.weapons or last.has(*hands))
    return bool(
        other_hand or piece.comes_later or piece.has("reaction") or piece.tokens[0].may_be("ADJF", "Anum", "ablt")
    )
