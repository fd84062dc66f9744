"""What a word is, in broad strokes: its stem, its meaning and its grammar."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

_LONGEST_WORD = 24
_ENDING = re.compile(
    r"(?<=...)(?:[аеиыяу]?(?:л[аои]?|ть|вши|в)|[аяу]?(?:[еи](?:шь|те?|м)|[аяую]т|ю)"
    r"|[оеыи](?:го|му|ми|[йемх])|[ая](?:ми?|х|я)|ую|[аеиоуыьяй])(?:с[яь])?$"
)
# Endings tell the grammar well enough, at a fraction of a dictionary's cost.
_GRAMMAR = {
    "past": re.compile(r".{2}[аеиыяу]л[аои]?(?:с[яь])?$"),
    "done": re.compile(r"^(?:вз|вс|вы|до|за|из|на|об|от|пере|по|при|про|ра[зс]|с|у).+[аеиыяу]л[аои]?(?:с[яь])?$"),
    "infinitive": re.compile(r".[аеиыяу]ть(?:ся)?$"),
    "having": re.compile(r".{2}[аиуя]в(?:шись)?$"),
    "present": re.compile(r".{2}(?:[аяуе](?:ю|ет|ют))(?:с[яь])?$"),
    "order": re.compile(r".{2}(?:[ийь]те|[ае]й|ни)(?:с[яь])?$"),
    "let_us": re.compile(r".{2}(?:аем|яем|уем|им)(?:ся)?$"),
}


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return _ENDING.sub("", word[:_LONGEST_WORD])


@lru_cache(maxsize=50_000)
def classes(word: str) -> tuple[str, ...]:
    """The word's meaning and grammar, in broad strokes. A name's class is its role."""
    if word.startswith("<"):
        return (word,)
    return meanings(word) + tuple(name for name, pattern in _GRAMMAR.items() if pattern.search(word[:_LONGEST_WORD]))


def meanings(word: str) -> tuple[str, ...]:
    entries = _class_entries()
    keys = (word, *(word[:length] + "*" for length in range(min(len(word), _LONGEST_WORD), 1, -1)))
    return next((entries[key] for key in keys if key in entries), ())


@cache
def _class_entries() -> dict[str, tuple[str, ...]]:
    source = files(__package__).joinpath("word_classes.toml").read_text(encoding="utf-8")
    entries: dict[str, tuple[str, ...]] = {}
    for name, words in tomllib.loads(source).items():
        for word in set(words.split()):
            entries[word] = (*entries.get(word, ()), name)
    return entries
