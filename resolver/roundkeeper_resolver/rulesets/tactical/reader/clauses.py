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
_LONGEST_GLUED = 60  # tokens; each piece is weighed against all that it would join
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
    verb: Token | None = None  # the last one

    def add(self, token: Token) -> None:
        self.tokens.append(token)
        self.cues |= token.cues
        self.verb = token if token.verb else self.verb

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
    def comes_later(self) -> bool:
        return self.lead.rstrip().endswith(("а", "затем", "потом", "после"))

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
        return [token for token in self.verbs if not token.cues - {"fallen", "alive", "feasible", "plain", "drop"}]

    @property
    def strange_nouns(self) -> list[Token]:
        return [token for token in self.tokens if token.noun and not token.cues and not token.weapon]

    @property
    def negated(self) -> bool:
        pairs = zip(self.tokens, self.tokens[1:], strict=False)
        declined = len(self.tokens) > 1 and self.tokens[-1].key == "нет"
        return declined or any(first.key == "не" and (second.verb or second.cues & DEEDS) for first, second in pairs)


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
    piece = Clause([], 0)
    for place, token in enumerate(tokens):
        following = tokens[place + 1].key if place + 1 < len(tokens) else ""
        idiom = place > 0 and (tokens[place - 1].key, token.key) in _IDIOMS
        if idiom:
            token.cues = frozenset({"plain"})
        ends = bool(_SENTENCE_END.search(token.gap))
        joins = _joins(token, piece, following)
        new_verb = _is_a_second_verb(token, piece)
        opens = _opens(token, piece)
        if piece.tokens and (ends or joins or new_verb or opens or _BREAK.search(token.gap)):
            piece.question = "?" in token.gap
            carried = _carried_over(piece) if new_verb and not token.gap.strip() else []
            yield piece
            piece = Clause([], piece.sentence + ends)
            for moved in carried:
                piece.add(moved)
        if not piece.tokens:
            piece.lead += token.gap + token.key * joins
        if not joins:
            piece.add(token)
    if piece.tokens:
        piece.question = "?" in text[piece.tokens[-1].end :]
        yield piece


def _opens(token: Token, piece: Clause) -> bool:
    goes_on = token.gap == "-" or (len(piece.tokens) == 2 and piece.says("случае"))
    return bool(token.cues & _OPENERS) and not token.preposition and not goes_on


def _joins(token: Token, piece: Clause, following: str) -> bool:
    """«Если и он…» and «кого-то» hold no conjunction."""
    if token.gap == "-" or (len(piece.tokens) == 1 and piece.has("if")):
        return False
    return token.key in _JOINERS or (token.key == "после" and following in ("чего", "этого"))


def _is_a_second_verb(token: Token, piece: Clause) -> bool:
    """An infinitive belongs to the verb before it, unless both tell of something done."""
    if token.verb is None or piece.verb is None:
        return False
    if not token.is_("INFN"):
        return True
    return bool(token.cues & DEEDS) and ("light" not in piece.verb.cues or "draw" in piece.verb.cues)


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
        if len(piece.tokens) + len(last.tokens if last else ()) > _LONGEST_GLUED:
            clauses.append(piece)
        elif following and goes_on and _introduces(piece, last, following):
            waiting = piece
        elif last and _belongs_to(last, piece):
            last.absorb(piece)
        else:
            clauses.append(piece)
    return clauses


def _is_fragment(piece: Clause) -> bool:
    if piece.opens_with(*_OPENERS) or piece.has("turn", "next", "spare", "give", "rolls") or piece.question:
        return False
    if piece.negated or piece.says("нет") or piece.has("keep"):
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
    if len(piece.names) == len(piece.tokens) and following.lead.strip() in ("—", "–", "-"):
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
    if _is_only_nominative(piece) and last.names and not any(_may_be_nominative(token) for token in last.names):
        return False  # «бью Орка, Мира, прикрой!»
    if (piece.has(*ATTACKING) or piece.says("огнем")) and not last.has(*ATTACKING, "suppress", "pin"):
        return False
    if piece.strange_nouns and not _may_be_its_object(last, piece):
        return False
    if piece.has("shelter") or any(token.cover for token in piece.tokens):
        return last.has(*MOVING, "hide", "occupy", "shelter") or any(
            t.preposition in ("из", "из-за") for t in piece.tokens
        )
    return not _is_another_go(last, piece) and (last.has(*DEEDS, "turn", "next", "give", "spare") or not last.verbs)


def _may_be_its_object(last: Clause, piece: Clause) -> bool:
    """«Атака: дверь» and «бегу, к двери», but not «отступаю + аптечка»."""
    if last.names or piece.verbs or piece.comes_later or not last.has(*DEEDS, "shelter"):
        return False
    pointed = any(mark in piece.lead for mark in ":—–") and not last.verbs
    return pointed or all(token.preposition for token in piece.strange_nouns)


def _may_be_nominative(token: Token) -> bool:
    return token.mention is not None and "nom" in token.mention.cases


def _is_only_nominative(piece: Clause) -> bool:
    mention = piece.tokens[0].mention
    return mention is not None and mention.cases == {"nom"} and "и" not in piece.lead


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
