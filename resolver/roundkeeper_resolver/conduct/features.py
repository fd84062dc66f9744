"""What the models see of a sentence. A feature's first letter tells its kind."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from roundkeeper_resolver.conduct.sentences import Sentence
from roundkeeper_resolver.conduct.words import classes, stem

# What follows one of these is wished, feared or remembered rather than done.
_UNREAL = frozenset({"if", "purpose", "trying", "doubt", "memory", "earlier"})
_NEGATIONS = ("не", "ни")
_NEAR = 3  # words
_SHORT_WORD = 3


def word_features(word: str, story: bool) -> list[str]:
    """All that the rough model sees of a word."""
    channel = _channel(story)
    return ["l" + channel, "w" + word, "b" + word[:4], f"t{channel} {stem(word)}", *["c" + c for c in classes(word)]]


def features(sentence: Sentence, *, story: bool) -> set[str]:
    words = [word.text for word in sentence.words]
    stems = [stem(word) for word in words]
    kinds = [classes(word) for word in words]
    channel = _channel(story)
    setting = [channel, *(mark for mark in "?!" if mark in sentence.stop)]
    if sentence.spoken:
        setting.append("spoken")
    in_order = list(dict.fromkeys(setting + [kind for word in kinds for kind in word]))
    shapes = [kind or (word if len(word) <= _SHORT_WORD else "*",) for word, kind in zip(words, kinds, strict=True)]
    return {
        f"l{channel}{min(len(words) // 3, 7)}",
        *["w" + word for word in words],
        *["b" + word[:4] for word in words],
        *[f"t{channel} {word}" for word in stems],
        *[f"s{first} {second}" for first, second in pairwise(["^", *stems, "$"])],
        *["c" + kind for kind in in_order],
        *[f"p{first} {second}" for first, second in combinations(in_order, 2)],
        *[f"n{a} {b}" for first, second in pairwise([("^",), *shapes, ("$",)]) for a in first for b in second],
        *_in_scope(stems, kinds),
        *_near_pairs(stems),
        *_endings(words),
    }


def scale(sentence: Sentence) -> float:
    """What each feature counts for: a long sentence has more of them, and says no more about the roll."""
    return float((len(sentence.words) + 2) ** -0.5)


def _channel(story: bool) -> str:
    return "story" if story else "talk"


def _in_scope(stems: Sequence[str], kinds: Sequence[tuple[str, ...]]) -> list[str]:
    """Stems and classes, marked where they are unreal (~) or negated (!)."""
    found, mood, negated_until = [], "m", -1
    for index, (word, kind) in enumerate(zip(stems, kinds, strict=True)):
        mark = mood + "!" if index <= negated_until else mood
        found += [mark + part for part in (word, *kind)]
        if word in _NEGATIONS:
            negated_until = index + 2
        if not _UNREAL.isdisjoint(kind):
            mood = "m~"
    return found


def _near_pairs(stems: Sequence[str]) -> list[str]:
    """Words that stand close together, in either order, since Russian allows both."""
    roots = [word if word[0] == "<" else word[:5] for word in stems]
    return [
        f"x{a} {b}" if a < b else f"x{b} {a}" for index, a in enumerate(roots, 1) for b in roots[index : index + _NEAR]
    ]


def _endings(words: Sequence[str]) -> list[str]:
    """Runs of endings and short words: the sentence's grammar without its meaning."""
    ends = ["^", *[word if len(word) <= _SHORT_WORD or word[0] == "<" else "-" + word[-2:] for word in words], "$"]
    return [
        *["e" + end for end in ends],
        *[f"e{a} {b}" for a, b in pairwise(ends)],
        *[f"e{a} {b} {c}" for a, b, c in zip(ends, ends[1:], ends[2:], strict=False)],
    ]
