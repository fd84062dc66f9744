"""Tokens as clauses, each with at most one thing done."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from roundkeeper_resolver.rulesets.tactical.reader.tokens import Speaker, Token

ATTACKING = frozenset({"strike", "cut", "shoot", "throw", "burst", "volley", "discharge"})
MOVING = frozenset({"move", "run", "advance", "retreat", "sprint", "run_up"})
# The cues that tell of something done.
DEEDS = frozenset(
    {
        *(ATTACKING | MOVING),
        *("suppress", "pin", "grapple", "seize", "disarm", "snatch", "unbalance", "knock", "fell", "hide", "occupy"),
        *("leave", "swap", "draw", "stow", "unjam", "mend", "juggle", "aim", "soften", "lessen", "coordinate"),
        *("pass", "wait", "spell"),
    }
)
_JOINERS = frozenset({"и", "а", "но", "затем", "потом", "да", "тогда", "то"})
_OPENERS = frozenset({"if", "or", "purpose", "aside_clause"})
_SENTENCE_END = re.compile(r"[.!?;\n…]")
_BREAK = re.compile(r"[,:()\[\]+/|→>=—–•*]| -|- ")
_IDIOMS = {("свою", "очередь"), ("первую", "очередь"), ("после", "чего"), ("после", "этого"), ("после", "того")}


@dataclass(eq=False)
class Clause:
    tokens: list[Token]
    sentence: int
    lead: str = ""  # the punctuation and the conjunctions before it
    question: bool = False
    cues: set[str] = field(default_factory=set)

    def add(self, token: Token) -> None:
        self.tokens.append(token)
        self.cues |= token.cues

    def absorb(self, other: "Clause") -> None:
        for token in other.tokens:
            self.add(token)

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def says(self, *keys: str) -> bool:
        return any(token.key in keys for token in self.tokens)

    def with_cue(self, *cues: str) -> list[Token]:
        return [token for token in self.tokens if not token.cues.isdisjoint(cues)]

    def opens_with(self, *cues: str) -> bool:
        """«В случае» and «на котором» open with their second word."""
        first = next((token for token in self.tokens if token.readings or token.mention), None)
        return bool(first and not first.cues.isdisjoint(cues))

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[-1].end

    @property
    def verbs(self) -> list[Token]:
        return [token for token in self.tokens if token.verb]

    @property
    def names(self) -> list[Token]:
        return [token for token in self.tokens if token.mention]

    @property
    def weapons(self) -> list[Token]:
        return [token for token in self.tokens if token.weapon]

    @property
    def strange_verbs(self) -> list[Token]:
        return [token for token in self.verbs if not token.cues - {"fallen", "alive", "feasible", "plain"}]

    @property
    def strange_nouns(self) -> list[Token]:
        return [token for token in self.tokens if token.noun and not token.cues and not token.weapon]

    @property
    def negated(self) -> bool:
        pairs = zip(self.tokens, self.tokens[1:], strict=False)
        return any(first.key == "не" and (second.verb or second.cues & DEEDS) for first, second in pairs)


def clauses_of(text: str, tokens: list[Token], speaker: Speaker) -> list[Clause]:
    return _glued(list(_pieces(text, _without_subject(tokens, speaker))))


def _without_subject(tokens: list[Token], speaker: Speaker) -> list[Token]:
    """Drops the actor's own name in «Орк бьёт Лину», and the numbers of a list."""
    kept: list[Token] = []
    gap = ""
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        own = token.mention.fits.get(speaker.actor.name, ()) if token.mention else ()
        opens = not kept or bool(token.gap.strip()) or "\n" in token.gap or kept[-1].key in _JOINERS
        listed = token.key.isdecimal() and following is not None and following.gap[:1] in (")", ".")
        if ("nom" in own and not token.preposition and opens) or (listed and "(" not in token.gap):
            gap += token.gap + ";" * listed
        else:
            token.gap, gap = gap + token.gap, ""
            kept.append(token)
    return kept


def _pieces(text: str, tokens: list[Token]) -> Iterator[Clause]:
    """Cuts at punctuation, at conjunctions, and before a second verb."""
    piece, has_verb = Clause([], 0), False
    for place, token in enumerate(tokens):
        following = tokens[place + 1].key if place + 1 < len(tokens) else ""
        idiom = place > 0 and (tokens[place - 1].key, token.key) in _IDIOMS
        if idiom:
            token.cues = frozenset({"plain"})
        ends = bool(_SENTENCE_END.search(token.gap))
        joins = (token.key in _JOINERS and token.gap != "-") or (
            token.key == "после" and following in ("чего", "этого")
        )
        new_verb = token.verb is not None and has_verb and not _completes(token)
        opens = bool(token.cues & _OPENERS) and not token.preposition and token.gap != "-"
        if piece.tokens and (ends or joins or new_verb or opens or _BREAK.search(token.gap)):
            piece.question = "?" in token.gap
            carried = _carried_over(piece) if new_verb and not token.gap.strip() else []
            yield piece
            piece, has_verb = Clause([], piece.sentence + ends), False
            for moved in carried:
                piece.add(moved)
        if not piece.tokens:
            piece.lead += token.gap + token.key * joins
        if not joins:
            piece.add(token)
            has_verb = has_verb or (token.verb is not None and "light" not in token.cues)
            has_verb = has_verb or (token.verb is not None and "draw" in token.cues)
    if piece.tokens:
        piece.question = "?" in text[piece.tokens[-1].end :]
        yield piece


def _completes(token: Token) -> bool:
    """An infinitive that does nothing new belongs to the verb before it."""
    return token.is_("INFN") and not token.cues & DEEDS


def _carried_over(piece: Clause) -> list[Token]:
    """With no comma, «не» and «реакцией» go with the verb that follows them."""
    if len(piece.tokens) < 2 or piece.tokens[-1].key not in ("не", "реакцией", "действием"):
        return []
    last = piece.tokens.pop()
    piece.cues = {cue for token in piece.tokens for cue in token.cues}
    return [last]


def _glued(pieces: list[Clause]) -> list[Clause]:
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
        if _is_label(piece) and goes_on and following and (last is None or _looks_ahead(piece, following)):
            waiting = piece
        elif last and _belongs_to(last, piece):
            last.absorb(piece)
        else:
            clauses.append(piece)
    return clauses


def _is_fragment(piece: Clause) -> bool:
    if piece.opens_with(*_OPENERS) or piece.has("turn", "next", "spare", "give", "rolls") or piece.question:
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
    telling = piece.has("reaction", "action", "again", "hand") or piece.weapons or piece.tokens[0].ordinal
    empty = not piece.names and not piece.strange_nouns and not piece.has(*DEEDS, "shelter")
    return bool(telling) and empty and _is_fragment(piece)


def _looks_ahead(label: Clause, following: Clause) -> bool:
    if "(" in label.lead or label.says("это", "этого"):
        return False
    pointed = any(mark in following.lead for mark in ":—–-(") or following.opens_with("purpose")
    return pointed or (not label.weapons and not label.has("again", "hand") and not label.tokens[0].ordinal)


def _belongs_to(last: Clause, piece: Clause) -> bool:
    if not _is_fragment(piece) or last.opens_with("if", "aside_clause") or last.negated:
        return False
    if last.has("spare", "next") and not last.names:
        return True
    if piece.strange_nouns and (last.names or not last.has(*DEEDS)):
        return False
    if piece.has("shelter") or any(token.cover for token in piece.tokens):
        return last.has(*MOVING, "hide", "occupy") or any(t.preposition in ("из", "из-за") for t in piece.tokens)
    return not is_another_go(last, piece) and (last.has(*DEEDS, "turn", "next", "give", "spare") or not last.verbs)


def is_another_go(last: Clause, piece: Clause) -> bool:
    """«…, а Гоблина кинжалом», «…и ещё раз реакцией»: the verb is left out, and the step is a new one."""
    if piece.has("again") and not piece.has("distance", "metre") and not last.has("aim", "soften"):
        return True
    aimed = [token for token in piece.names if token.preposition not in ("от", "у", "за", "с", "возле", "около")]
    if not aimed or not last.names:
        return False
    hands = ("left", "right", "hand")
    other_hand = (piece.weapons or piece.has(*hands)) and (last.weapons or last.has(*hands))
    later = piece.lead.endswith(("а", "затем", "потом"))
    return bool(other_hand or later or piece.has("reaction") or piece.tokens[0].may_be("ADJF", "Anum", "ablt"))
