"""A text as terms: the fighters' names, and every other word with its grammar."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import lru_cache

from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.dialects import in_plain_russian, is_english
from roundkeeper_resolver.reading.index import ANY_CASE, cases_by_ending
from roundkeeper_resolver.reading.names import Mention, Roster
from roundkeeper_resolver.reading.words import Word
from roundkeeper_resolver.russian.declension import CASE_TAGS, CASES, Case
from roundkeeper_resolver.russian.morphology import Analysis, analyses, is_known, known_analyses
from roundkeeper_resolver.russian.spelling import fold, is_cyrillic

_SENTENCE_ENDS = frozenset(".!?…\n;")
_NOT_NAMES = frozenset({"VERB", "INFN", "GRND", "PREP", "CONJ", "PRCL", "NPRO", "ADVB", "Apro"})
_VERB_ENDINGS = ("аю", "яю", "ую", "чу", "шу", "жу", "лю", "юсь", "усь")
_SLANG_VERB = frozenset({"VERB", "1per", "sing", "pres", "tran"})
_LISTED = frozenset(lexicon.ACTIONS) | lexicon.LIGHT | lexicon.HARMLESS
_LISTED_NOUNS = lexicon.WEAPONS | lexicon.BODY | lexicon.LABELS | lexicon.ANYONE | lexicon.TENS


@dataclass(frozen=True, slots=True)
class Term:
    word: Word  # a mention's first word
    end: int
    key: str  # in plain Russian; like the lemma and the tags, empty for a mention
    lemma: str
    tags: frozenset[str]
    cases: frozenset[Case]
    opens_sentence: bool
    mention: Mention | None = None

    @property
    def span(self) -> tuple[int, int]:
        return self.word.start, self.end

    def among(self, words: Set[str]) -> bool:
        return self.lemma in words or self.key in words

    def tagged(self, *tags: str) -> bool:
        """Whether it has any of the tags."""
        return not self.tags.isdisjoint(tags)

    @property
    def looks_like_a_name(self) -> bool:
        if self.among(_LISTED_NOUNS) or self.among(_LISTED) or self.tagged(*_NOT_NAMES) or not self.key[:1].isalpha():
            return False
        if self.word.text.istitle() and not self.opens_sentence and len(self.key) > 1:
            return True
        return is_known(self.key) and self.tagged("Name", "Surn")


def read_terms(text: str, roster: Roster) -> list[Term]:
    """`text` is plain, with no BBCode."""
    words = roster.words(text)
    found = roster.mentions_in(words)
    starts = {mention.words.start for mention in found}
    mentions = {m.words.start: m for m in found if not _is_an_ordinary_word(m, words, m.words.stop in starts)}
    terms: list[Term] = []
    place = 0
    while place < len(words):
        word = words[place]
        opens = not terms or not _SENTENCE_ENDS.isdisjoint(word.gap)
        if mention := mentions.get(place):
            lazy = not is_cyrillic(words[mention.words[-1]].key) and "nom" in mention.cases
            terms.append(
                Term(word, mention.end, "", "", frozenset(), ANY_CASE if lazy else mention.cases, opens, mention)
            )
        else:
            terms.append(_term(word, None if opens else terms[-1]))
        place = mention.words.stop if mention else place + 1
    return terms


def _term(word: Word, previous: Term | None) -> Term:
    key = word.key if word.dice else in_plain_russian(word.key)
    governed = previous is not None and previous.tagged("PREP") and not word.gap.strip()
    reading, cases = _reading(key, governed)
    term = Term(word, word.end, key, fold(reading.lemma), reading.tags, cases, previous is None)
    if word.dice or key[0].isdecimal():
        return replace(term, tags=frozenset({"NUMB"}))
    after_verb = previous is not None and (previous.tagged("VERB", "INFN") or word.capitalised)
    if not is_known(key) and key.endswith(_VERB_ENDINGS) and not governed and not after_verb:
        guesses = (key[:-1] + "ть", key[:-1] + "ить", key[:-2] + "ить")
        return replace(
            term, lemma=next(filter(_LISTED.__contains__, guesses), term.lemma), tags=_SLANG_VERB, cases=frozenset()
        )
    if is_english(word.key) and term.tagged("NOUN"):
        return replace(term, cases=frozenset({"acc"}))
    return term


@lru_cache(maxsize=20_000)
def _reading(key: str, governed: bool) -> tuple[Analysis, frozenset[Case]]:
    """The reading likeliest in a declaration: «рублю» is a verb, and «цель» and «пас» are nouns."""
    readings = analyses(key)
    if not is_known(key) and fold(readings[0].lemma) not in _LISTED:
        readings = tuple(each for each in readings if not each.tags & _NOT_NAMES) or readings

    def preference(each: Analysis) -> tuple[bool, bool]:
        lemma = fold(each.lemma)
        verb = each.has("1per") and not each.has("impr") and lemma in _LISTED and not governed
        return verb, each.has("NOUN") and (lemma in _LISTED or lemma in _LISTED_NOUNS) and not readings[0].has("ADVB")

    best = max(readings, key=preference)
    nominal = [each for each in readings if not each.tags & {"VERB", "INFN"}] if not best.has("VERB") else []
    cases = frozenset(case for case, tag in zip(CASES, CASE_TAGS, strict=True) for each in nominal if each.has(tag))
    if best.has("UNKN"):
        return best, ANY_CASE
    return best, cases if is_known(key) or best.has("VERB") else cases_by_ending(key)


def _is_an_ordinary_word(mention: Mention, words: Sequence[Word], before_a_name: bool) -> bool:
    """«в глаз» is not «Соколиный Глаз», «рыжего орка» not «Рыжий Пёс», and «колю» not «Коля»."""
    word, following = words[mention.words[0]], words[mention.words.stop : mention.words.stop + 1]
    if len(mention.words) > 1:
        return False
    if mention.sureness != "exact":
        plain = in_plain_russian(word.key)
        return (plain != word.key and (is_english(word.key) or not word.capitalised)) or fold(
            analyses(plain)[0].lemma
        ) in _LISTED
    readings = known_analyses(word.key)
    adjacent = bool(following) and following[0].gap == " "
    if (
        adjacent
        and before_a_name
        and any(each.has("1per") and fold(each.lemma) in lexicon.ACTIONS for each in readings)
    ):
        return True
    if word.capitalised or not readings:
        return is_english(word.key) and not word.capitalised and adjacent
    if readings[0].tags & _NOT_NAMES and not any(each.has("Name") for each in readings):
        return True
    if readings[0].has("ADJF") and adjacent:
        return before_a_name or _qualifies(mention, following[0])
    return (
        len(words) > 1
        and fold(readings[0].lemma) in lexicon.BODY | lexicon.WEAPONS
        and mention.cases <= {"nom", "ins", "loc"}
    )


def _qualifies(adjective: Mention, word: Word) -> bool:
    noun, cases = _reading(word.key, True)
    return noun.has("NOUN") and fold(noun.lemma) not in lexicon.ANYONE and not cases.isdisjoint(adjective.cases)
