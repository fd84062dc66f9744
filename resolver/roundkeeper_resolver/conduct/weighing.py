"""Weighs each sentence by its own words."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import exp, log
from typing import Literal, NamedTuple

from roundkeeper_resolver.conduct.features import features, scale, word_features
from roundkeeper_resolver.conduct.sentences import Sentence, in_story
from roundkeeper_resolver.conduct.table import Table

Code = Literal["result_leak", "bonus_attack_leak", "assist_request", "meta_tactics", "long_orders"]

FORBIDDEN: Mapping[str, Code] = {
    "hit": "result_leak",
    "miss": "result_leak",
    "told": "result_leak",  # outside the story
    "second": "bonus_attack_leak",
    "assist": "assist_request",
    "tactics": "meta_tactics",
}
ALLOWED = ("attempt", "uncertain", "threat", "order", "assist_pickup", "self", "past", "scene", "chat")
# A table has a column for each topic, one for a violation of any kind, and one for an outcome told outright.
TOPICS = (*FORBIDDEN, *ALLOWED)
_SUSPECT = 1.0  # in a long post, a rough score under this is not worth a closer look
_SHORT_POST = 6  # sentences


class Weighing(NamedTuple):
    score: float  # about the log odds of a violation
    outright: float  # the same, of an outcome told in so many words
    shares: Mapping[str, float]  # each topic's probability
    topic: str  # the likeliest
    suspect: bool  # weighed by the fine table

    @property
    def code(self) -> Code:
        """The likeliest violation."""
        return FORBIDDEN[max(FORBIDDEN, key=self.shares.__getitem__)]


class Weighed(NamedTuple):
    sentence: Sentence
    story: bool
    weighing: Weighing


class Scales:
    """The rough table knows single words, and is quick. In a long post, the fine one weighs only what that suspects."""

    def __init__(self, rough: Table, fine: Table) -> None:
        self.rough, self.fine = rough, fine
        self._word_total = lru_cache(maxsize=50_000)(lambda word, story: rough.total(word_features(word, story)))

    def weigh_post(self, sentences: Sequence[Sentence], *, story: bool) -> list[Weighed]:
        weigh = self.weigh_finely if len(sentences) <= _SHORT_POST else self._weigh_quickly
        return [
            Weighed(sentence, told, weigh(sentence, story=told))
            for sentence, told in zip(sentences, in_story(sentences, story=story), strict=True)
        ]

    def _weigh_quickly(self, sentence: Sentence, *, story: bool) -> Weighing:
        total = sum([self._word_total(word.text, story) for word in sentence.words])
        rough = _weighing(self.rough.scores(total, scale(sentence)), story=story, suspect=False)
        return self.weigh_finely(sentence, story=story) if max(rough.score, rough.outright) > _SUSPECT else rough

    def weigh_finely(self, sentence: Sentence, *, story: bool) -> Weighing:
        total = self.fine.total(features(sentence, story=story))
        return _weighing(self.fine.scores(total, scale(sentence)), story=story, suspect=True)


def _weighing(scores: Sequence[float], *, story: bool, suspect: bool) -> Weighing:
    *by_topic, any_kind, outright = scores
    odds = list(map(exp, by_topic))
    if story:
        odds[TOPICS.index("tactics")] = 0.0  # C4 is about talk outside the story
    forbidden, allowed = sum(odds[: len(FORBIDDEN)]), sum(odds[len(FORBIDDEN) :])
    shares = {topic: one / (forbidden + allowed) for topic, one in zip(TOPICS, odds, strict=True)}
    return Weighing((log(forbidden / allowed) + any_kind) / 2, outright, shares, TOPICS[odds.index(max(odds))], suspect)
