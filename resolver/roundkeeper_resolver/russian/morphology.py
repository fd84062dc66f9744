"""The dictionary: what a Russian word may be. It is loaded on first use."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

_LONGEST_WORD = 40
_PROPER = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})


@dataclass(frozen=True, slots=True)
class Analysis:
    """One reading of a word. `tags` are OpenCorpora grammemes, such as VERB, perf, past or accs."""

    lemma: str
    tags: frozenset[str]
    score: float

    def has(self, *tags: str) -> bool:
        return self.tags.issuperset(tags)

    @property
    def proper(self) -> bool:
        return not self.tags.isdisjoint(_PROPER)


@cache
def _analyzer() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


def _is_russian(word: str) -> bool:
    return 0 < len(word) <= _LONGEST_WORD and all("а" <= letter <= "я" or letter in "ё-" for letter in word)


@lru_cache(maxsize=100_000)
def analyses(word: str) -> tuple[Analysis, ...]:
    """A word's readings, the likeliest first and never none. Those of an unknown word are guessed from its ending."""
    word = word.lower()
    if not _is_russian(word):
        return (Analysis(word, frozenset({"UNKN"}), 1.0),)
    return tuple(
        Analysis(parse.normal_form, frozenset(map(str, parse.tag.grammemes)), parse.score)
        for parse in _analyzer().parse(word)
    )


@lru_cache(maxsize=100_000)
def is_known(word: str) -> bool:
    word = word.lower()
    return _is_russian(word) and bool(_analyzer().word_is_known(word))


def known_analyses(word: str) -> tuple[Analysis, ...]:
    """Only what the dictionary vouches for."""
    return analyses(word) if is_known(word) else ()


def inflected(word: str, reading: Analysis, *wanted: str) -> str | None:
    """One reading of a word in another form."""
    for parse in _analyzer().parse(word.lower()):
        if parse.normal_form == reading.lemma and parse.tag.grammemes == reading.tags:
            form = parse.inflect(set(wanted))
            return str(form.word) if form else None
    return None
