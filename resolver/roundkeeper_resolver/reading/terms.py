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
_ABBREVIATIONS = ("т", "е", "к", "доп", "след")
_NOT_NAMES = frozenset({"VERB", "INFN", "GRND", "PREP", "CONJ", "PRCL", "NPRO", "ADVB", "Apro"})
_DECLINED = frozenset({"NOUN", "ADJF", "PRTF", "NPRO", "NUMR"})
_VERB_ENDINGS = ("аю", "яю", "ую", "чу", "шу", "жу", "лю", "юсь", "усь")
_SLANG_VERB = frozenset({"VERB", "1per", "sing", "pres", "tran"})
_DEEDS = frozenset(lexicon.ACTIONS) | lexicon.LIGHT | lexicon.HARMLESS
_THINGS = lexicon.WEAPONS | lexicon.BODY
_LISTED = _DEEDS | lexicon.NOT_A_NAME


@dataclass(frozen=True, slots=True)
class Term:
    word: Word  # a mention's first word
    end: int
    opens_sentence: bool
    cases: frozenset[Case]
    key: str = ""  # in plain Russian; like the lemma and the tags, empty for a mention
    lemma: str = ""
    tags: frozenset[str] = frozenset()
    mention: Mention | None = None

    @property
    def span(self) -> tuple[int, int]:
        return self.word.start, self.end

    def among(self, *lists: Set[str]) -> bool:
        return any(self.lemma in words or self.key in words for words in lists)

    def tagged(self, *tags: str) -> bool:
        """Whether it has any of the tags."""
        return not self.tags.isdisjoint(tags)

    def agrees_with(self, other: "Term") -> bool:
        return not self.cases.isdisjoint(other.cases)

    @property
    def attached(self) -> bool:
        """Whether it follows the previous word with no punctuation that parts them."""
        return not self.word.gap.strip(' -«"№#')

    @property
    def looks_like_a_name(self) -> bool:
        if self.among(_LISTED) or self.tagged(*_NOT_NAMES) or not self.key[:1].isalpha():
            return False
        if self.word.text.istitle() and not self.opens_sentence and len(self.key) > 1:
            return True
        return self.tagged("Name", "Surn") and is_known(self.key) and all(each.proper for each in analyses(self.key))


def read_terms(text: str, roster: Roster) -> list[Term]:
    """`text` is plain, with no BBCode."""
    words = roster.words(text)
    mentions = {mention.words.start: mention for mention in roster.mentions_in(words)}
    terms: list[Term] = []
    place = 0
    while place < len(words):
        word, mention = words[place], mentions.get(place)
        opens = not terms or _ends_a_sentence(words[place - 1], word.gap)
        if mention and not _is_an_ordinary_word(mention, words, opens, before_a_name=mention.words.stop in mentions):
            undeclined = "nom" in mention.cases and not is_cyrillic(words[mention.words[-1]].key)
            terms.append(Term(word, mention.end, opens, ANY_CASE if undeclined else mention.cases, mention=mention))
            place = mention.words.stop
        else:
            terms.append(_term(word, None if opens else terms[-1]))
            place += 1
    return terms


def _ends_a_sentence(word: Word, gap: str) -> bool:
    abbreviated = word.key in _ABBREVIATIONS and gap.rstrip(" ") == "."
    return not abbreviated and not _SENTENCE_ENDS.isdisjoint(gap)


def _term(word: Word, previous: Term | None) -> Term:
    if word.dice or word.key[0].isdecimal():
        return Term(word, word.end, previous is None, ANY_CASE, word.key, word.key, frozenset({"NUMB"}))
    key = in_plain_russian(word.key)
    governed = previous is not None and previous.tagged("PREP") and not word.gap.strip()
    reading, cases = _reading(key, governed)
    name = next((each for each in known_analyses(key) if each.has("Name", "accs")), None)
    if name and previous and word.text.istitle() and reading.has("VERB"):
        return Term(word, word.end, False, frozenset({"acc"}), key, key, name.tags)  # «бью Валю», not «валю»
    term = Term(word, word.end, previous is None, cases, key, fold(reading.lemma), reading.tags)
    if is_known(key):
        return replace(term, cases=frozenset({"acc"})) if is_english(word.key) and term.tagged("NOUN") else term
    if key in _LISTED:
        return replace(term, lemma=key, tags=frozenset({"INFN" if key.endswith("ть") else "NOUN"}))
    an_object = previous is not None and (governed or previous.tagged("VERB", "INFN") or word.capitalised)
    if key.endswith(_VERB_ENDINGS) and not an_object:
        infinitives = (key[:-1] + "ть", key[:-1] + "ить", key[:-2] + "ить", key[:-2] + "тить")
        lemma = next((each for each in infinitives if each in _DEEDS), term.lemma)
        return replace(term, lemma=lemma, tags=_SLANG_VERB, cases=frozenset())
    return term


@lru_cache(maxsize=20_000)
def _reading(key: str, governed: bool) -> tuple[Analysis, frozenset[Case]]:
    """The reading likeliest in a declaration, and all its cases: «рублю» is a verb, «цель» and «пас» are nouns."""
    readings = analyses(key)
    if not is_known(key) and fold(readings[0].lemma) not in _DEEDS:
        readings = tuple(each for each in readings if not each.tags & _NOT_NAMES) or readings

    def preference(each: Analysis) -> tuple[bool, bool]:
        verb = each.has("1per") and not each.has("impr") and fold(each.lemma) in _DEEDS and not governed
        return verb, each.has("NOUN") and fold(each.lemma) in _LISTED and not readings[0].has("ADVB")

    best = max(readings, key=preference)
    if best.has("UNKN"):
        return best, ANY_CASE
    if not best.tags & _DECLINED:
        return best, frozenset()
    if not is_known(key):
        return best, cases_by_ending(key)
    tags = frozenset().union(*(each.tags for each in readings if not each.has("Abbr")))
    return best, frozenset(case for case, tag in zip(CASES, CASE_TAGS, strict=True) if tag in tags)


def _is_an_ordinary_word(mention: Mention, words: Sequence[Word], opens: bool, *, before_a_name: bool) -> bool:
    """«в глаз» is not «Соколиный Глаз», «рыжего орка» not «Рыжий Пёс», and «колю Васю» not about «Коля»."""
    if len(mention.words) > 1 or len(words) == 1:
        return False
    word = words[mention.words.start]
    following = None
    if mention.words.stop < len(words) and words[mention.words.stop].gap == " ":
        following = words[mention.words.stop]
    if mention.sureness != "exact":
        return _is_grammar(word)
    if word.capitalised and not opens:
        return False
    readings = known_analyses(word.key)
    if not readings:
        return is_english(word.key) and not word.capitalised and following is not None
    if following and before_a_name and _reading(word.key, False)[0].has("VERB", "1per"):
        return True
    if following and readings[0].has("ADJF"):
        return _qualifies(mention, following) or (before_a_name and not word.capitalised)
    if any(fold(each.lemma) in _THINGS for each in readings) and mention.cases <= {"nom", "ins", "loc"}:
        return not word.capitalised or "nom" not in mention.cases
    return not word.capitalised and bool(readings[0].tags & _NOT_NAMES) and not any(r.has("Name") for r in readings)


def _is_grammar(word: Word) -> bool:
    """Whether a word that is only like a name is better read as one that declarations are made of."""
    plain = in_plain_russian(word.key)
    mended = plain != word.key and (is_english(word.key) or not word.capitalised)
    return mended or fold(analyses(plain)[0].lemma) in _DEEDS


def _qualifies(adjective: Mention, word: Word) -> bool:
    noun, cases = _reading(word.key, True)
    return noun.has("NOUN") and fold(noun.lemma) not in lexicon.ANYONE and not cases.isdisjoint(adjective.cases)
