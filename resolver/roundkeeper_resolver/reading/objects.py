"""Who stands in a clause, and in what role: the target, an owner, or a bystander."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.index import parts_of
from roundkeeper_resolver.reading.terms import Term
from roundkeeper_resolver.russian.morphology import is_known
from roundkeeper_resolver.russian.numerals import number_of

_NEVER_A_TARGET = lexicon.WEAPONS | lexicon.BODY | lexicon.LABELS | lexicon.TENS | frozenset(lexicon.ACTIONS)


@dataclass(frozen=True, slots=True)
class Object:
    """A mention, or a stranger: a name or a description that fits nobody."""

    term: Term
    preposition: str = ""
    owned: Term | None = None  # the noun before a possible genitive: «меч Свена», but also «топором Свена»
    under: Term | None = None  # the lesser verb or noun that governs it: «прикрывая Хельгу», «в атаке на Гуннара»
    denied: bool = False  # «не Клаву»
    stray: Term | None = None  # the word beside a mention that makes it someone else's name: «ярла Хакона»

    @property
    def stranger(self) -> bool:
        return self.stray is not None or (self.term.mention is None and self.term.lemma != "себя")


def objects_of(terms: Sequence[Term], head: Term | None) -> Iterator[Object]:
    """`head` is the word that tells the clause's action."""
    blank = Object(terms[0])
    state = blank
    for place, term in enumerate(terms):
        before = terms[place - 1] if place else None
        after = terms[place + 1] if place + 1 < len(terms) else None
        if term.key == "из" and before and before.lemma in ("один", "любой"):
            continue
        if term.tagged("PREP") or term.key in ("вместо", "кроме", "мимо", "против"):
            together = before is not None and before.key in ("вместе", "рядом", "паре", "вдвоем")
            denied = before is not None and before.key in ("не", "ни")
            state = replace(blank, preposition="рядом" if together else term.key, under=state.under, denied=denied)
        elif term.key in ("не", "ни"):
            state = replace(state, denied=True)
        elif (
            term.mention or term.lemma == "себя" or _is_a_stranger(term, after, head) or _is_a_bare_number(terms, place)
        ):
            if term.mention is None and after and _continues(term, after):
                continue
            yield _object(state, term, before, after)
            governs = term.mention is None and after is not None and (term.tagged("PRTF") or "gen" in after.cases)
            state = replace(blank, under=term) if governs else blank
        else:
            state = _after_word(state, term, before, after, head)


def _after_word(state: Object, term: Term, before: Term | None, after: Term | None, head: Term | None) -> Object:
    blank = Object(term)
    if term.tagged("NOUN"):
        lesser = (
            term is not head
            and term.among(lexicon.ACTIONS.keys())
            and (bool(state.preposition) or "ins" not in term.cases)
        )
        under = (
            term
            if lesser and after and after.tagged("PREP") and head and not term.among(lexicon.TURNS - {"атака"})
            else None
        )
        if term.tagged("anim") and after and after.mention and not term.among(lexicon.RELATIONS):
            return state
        return replace(
            blank, preposition=state.preposition, owned=term, under=under or (state.under if lesser else None)
        )
    if term is head or term.tagged("VERB"):
        return blank
    if term.tagged("INFN") or (term.tagged("GRND") and not (before and before.key == "не")):
        return replace(blank, under=term)
    if term.tagged("PRTF") and after and after.tagged("PREP"):
        return replace(blank, under=term)
    if term.tagged("NPRO") or (term.tagged("ADVB", "NUMB") and state.owned):
        return blank
    return replace(state, denied=False) if term.tagged("GRND", "ADVB") else state


def _object(state: Object, term: Term, before: Term | None, after: Term | None) -> Object:
    found = replace(state, term=term, stray=_stray(term, before, after))
    if term.mention and term.mention.possessive:
        return replace(found, owned=after if after and after.tagged("NOUN") else before or term)
    if state.owned and "gen" not in term.cases:
        return replace(found, owned=None, preposition="")
    return found


def _continues(description: Term, after: Term) -> bool:
    """«жирную Клаву» and «орка Грума» are one person; «убийцу Свена» and «ранившего Свена» are not Свен."""
    if after.word.gap.strip(' -«"') or description.cases.isdisjoint(after.cases):
        return False
    if after.mention is None:
        return (
            after.tagged("NOUN", "ADJF", "UNKN")
            and description.tagged("ADJF", "PRTF", "UNKN")
            and not after.among(lexicon.ANYONE)
        )
    if description.among(lexicon.RELATIONS) and "gen" in after.cases:
        return False
    return not description.tags >= {"PRTF", "actv", "tran"}


def _is_a_stranger(term: Term, after: Term | None, head: Term | None) -> bool:
    if term.among(lexicon.RELATIONS) and after and after.mention and "gen" in after.cases:
        return term.tagged("anim") or "nom" not in after.cases and head is not None and head.tagged("VERB")
    if term.among(_NEVER_A_TARGET) or term.among(lexicon.ANYONE) or term.tagged("NUMB") or len(term.key) < 2:
        return False
    if term.looks_like_a_name or (
        term.lemma == "тот" and term.key not in ("то", "тем") and not (after and after.key == "же")
    ):
        return True
    if term.tagged("ADJF", "PRTF"):
        return not term.tagged("Apro") or number_of(term.key) is not None
    if term.tagged("NOUN") and head is not None and head.lemma == "атаковать" and term.word.start == head.end + 1:
        return "acc" in term.cases
    return term.tagged("NOUN", "UNKN") and (term.tagged("anim") or not is_known(term.key))


def _is_a_bare_number(terms: Sequence[Term], place: int) -> bool:
    """The end of «рейдера 1 и 2»."""
    return (
        place == len(terms) - 1
        and terms[0].key in ("и", "или")
        and len(terms) <= 3
        and terms[place].key[:1].isdecimal()
        and not terms[place].word.dice
    )


def _stray(term: Term, before: Term | None, after: Term | None) -> Term | None:
    if term.mention is None:
        return None
    parts = parts_of(next(iter(term.mention.fits)))
    partial = len(term.mention.words) < len(parts)
    if before and before.tagged("Anum") and not before.cases.isdisjoint(term.cases) and "ins" not in before.cases:
        return before if before.lemma != "один" else None
    if partial and after and after.key.isdecimal() and not after.word.gap.strip(" -№#"):
        return after if any(part.isdecimal() for part in parts) else None
    if not partial:
        return None
    if before and not term.word.gap.strip(" -") and before.tagged("Name", "Surn") and before.looks_like_a_name:
        return before
    if after is None or after.mention or after.word.gap.strip(' -«"') or after.among(lexicon.ANYONE):
        return None
    agrees = after.tagged("NOUN") and after.tagged("anim") and not after.cases.isdisjoint(term.cases)
    return after if agrees or after.looks_like_a_name else None
