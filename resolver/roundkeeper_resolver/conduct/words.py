"""What a word is, in broad strokes: its stem, its meaning and its grammar."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product

_SHORTEST_STEM = 3
_LONGEST_ENTRY = 14
_LONGEST_ENDING = 6
_PERFECTIVE_PREFIX = re.compile(r"(?:вз|вс|вы|до|за|из|на|об|от|пере|по|при|про|ра[зс]|с|у)...")


def _endings(*parts: str) -> frozenset[str]:
    """Each way to join one choice from every part. A hyphen stands for nothing."""
    return frozenset("".join(choice).replace("-", "") for choice in product(*(part.split() for part in parts)))


# Endings tell the grammar well enough, at a fraction of a dictionary's cost.
_GRAMMAR = {
    "past": _endings("а е и ы я у", "л ла ло ли") | _endings("нес сек жег стиг грыз полз тих молк", "- ла ло ли"),
    "infinitive": _endings("а е и ы я у", "ть"),
    "having": _endings("а и у я", "в вши"),
    "present": _endings("а я у е", "ю ет ют"),
    "order": _endings("ите йте ьте ай ей ни"),
    "let_us": _endings("аем яем уем им"),
}
_GRAMMAR_BY_ENDING = {ending: name for name, endings in _GRAMMAR.items() for ending in endings}
_INFLECTIONS = (
    _endings("- а е и ы я у", "л ла ло ли ть вши в")
    | _endings("- а я у", "ешь ишь ет ит ете ите ем им ат ят ут ют ю")
    | _endings("о е ы и", "го му ми й е м х")
    | _endings("а я", "м ми х я")
    | _endings("ую а е и о у ы ь я й")
)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    word = _without_reflexive(word)
    for cut in range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word)):
        if word[cut:] in _INFLECTIONS:
            return word[:cut]
    return word


@lru_cache(maxsize=50_000)
def classes(word: str) -> tuple[str, ...]:
    """The word's meaning and grammar. A name's class is its role."""
    if word.startswith("<"):
        return (word,)
    return meanings(word) + _class_list("hint_classes.toml").find(word) + _grammar(word)


def meanings(word: str) -> tuple[str, ...]:
    return _class_list("word_classes.toml").find(word)


def _grammar(word: str) -> tuple[str, ...]:
    word = _without_reflexive(word)
    for cut in range(max(1, len(word) - _LONGEST_ENDING), len(word) - 1) if len(word) > 3 else ():
        if name := _GRAMMAR_BY_ENDING.get(word[cut:]):
            return (name, "done") if name == "past" and _PERFECTIVE_PREFIX.match(word) else (name,)
    return ()


def _without_reflexive(word: str) -> str:
    return word[:-2] if len(word) > 5 and word.endswith(("ся", "сь")) else word


class _ClassList:
    def __init__(self, entries_by_class: dict[str, str]) -> None:
        self.whole_words: dict[str, tuple[str, ...]] = {}
        self.beginnings: dict[str, tuple[str, ...]] = {}
        for name, entries in entries_by_class.items():
            for entry in entries.split():
                table, key = (self.beginnings, entry[:-1]) if entry.endswith("*") else (self.whole_words, entry)
                table[key] = (*table.get(key, ()), name)

    def find(self, word: str) -> tuple[str, ...]:
        if word in self.whole_words:
            return self.whole_words[word]
        for length in range(min(len(word), _LONGEST_ENTRY), 1, -1):
            if word[:length] in self.beginnings:
                return self.beginnings[word[:length]]
        return ()


@cache
def _class_list(name: str) -> _ClassList:
    return _ClassList(tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8")))
