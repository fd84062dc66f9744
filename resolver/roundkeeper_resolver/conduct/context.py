"""What the network sees of a suspect sentence: its own weighing, its neighbours' and its place in the post."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import log

from roundkeeper_resolver.conduct.weighing import TOPICS, Weighed
from roundkeeper_resolver.conduct.words import classes

_BLOWS = frozenset({"strike", "shoot"})
_LOOKING_BACK = frozenset({"earlier", "memory", "habit", "kin", "<fallen>", "<fallen/>"})
_TELLING = (
    _BLOWS,
    _LOOKING_BACK,
    frozenset({"<target>", "<target/>"}),
    frozenset({"<actor>", "i"}),
    frozenset({"<ally>", "<ally/>"}),
    frozenset({"<enemy>", "<enemy/>"}),
    frozenset({"weapon", "gun", "missile"}),
    frozenset({"killed", "pierced", "hit", "fell"}),
    frozenset({"missed", "dodged", "glanced"}),
    frozenset({"help", "distract", "together"}),
    *[frozenset({kind}) for kind in ("past", "done", "present", "not", "trying", "if", "doubt", "will", "already")],
    *[frozenset({kind}) for kind in ("but", "you", "game", "dice")],
)
_FADING = 0.6  # how much of an attack, or of a memory, is still felt one sentence later
_LONG_POST = 20  # sentences; the training posts are seldom longer


def contexts(post: Sequence[Weighed]) -> Iterator[tuple[int, list[float]]]:
    """Each suspect sentence's place in the post, and the network's inputs for it."""
    kinds = [{kind for word in one.sentence.words for kind in classes(word.text)} for one in post]
    attempts = [one.weighing.shares["attempt"] for one in post]
    blows = [float(not _BLOWS.isdisjoint(own) and _LOOKING_BACK.isdisjoint(own)) for own in kinds]
    trails = [
        *_around(attempts, _FADING),
        *_around(attempts, 1.0),
        *_around(blows, _FADING),
        *_around([float(not _LOOKING_BACK.isdisjoint(own)) for own in kinds], _FADING),
        *_around([one.weighing.shares["past"] for one in post], _FADING),
        *_around([one.weighing.shares["hit"] for one in post], _FADING),
        *_around([one.weighing.shares["miss"] for one in post], _FADING),
    ]
    for index, one in enumerate(post):
        if one.weighing.suspect:
            own = [*_itself(one), *[float(not wanted.isdisjoint(kinds[index])) for wanted in _TELLING]]
            near = [*_neighbour(post, index, -1), *_neighbour(post, index, 1)]
            yield index, [*own, *near, *_place(index, len(post)), *[trail[index] for trail in trails]]


def _around(values: Sequence[float], fading: float) -> tuple[list[float], list[float]]:
    """For each sentence, the strongest value before it and the strongest after it, faded by distance."""

    def before(ordered: Sequence[float]) -> list[float]:
        return list(accumulate(ordered[:-1], lambda felt, value: max(felt * fading, value), initial=0.0))

    return before(values), before(values[::-1])[::-1]


def _itself(one: Weighed) -> list[float]:
    sentence, story, weighing = one
    form = [float(story), float(sentence.spoken), float("?" in sentence.stop), log(len(sentence.words)) / 2]
    return [weighing.score / 2, max(weighing.outright, -4.0) / 2, *[weighing.shares[topic] for topic in TOPICS], *form]


def _neighbour(post: Sequence[Weighed], index: int, step: int) -> list[float]:
    """Not its length: the training posts set up a leak with a curt attack, which players need not do."""
    if not 0 <= index + step < len(post):
        return [0.0] * 7
    weighing = post[index + step].weighing
    return [
        1.0,
        max(weighing.score, -4.0) / 4,
        max(weighing.outright, -4.0) / 4,
        *[weighing.shares[topic] for topic in ("scene", "self", "threat", "uncertain")],
    ]


def _place(index: int, length: int) -> list[float]:
    return [log(min(count, _LONG_POST)) / 2 for count in (length, index + 1, length - index)]
