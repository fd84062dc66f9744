"""Finds the violations in one text, from the rules, the model and each sentence's place in the story."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from roundkeeper_resolver.conduct import rules
from roundkeeper_resolver.conduct.model import Code, Model
from roundkeeper_resolver.conduct.sentences import Sentence
from roundkeeper_resolver.conduct.words import classes

# All of these are in the model's log odds.
THRESHOLD = 0.0
LIKELY = 1.5  # a margin over the threshold
_CERTAIN = 10.0
_PER_LENGTH = 0.5  # each sentence is one more chance of a false alarm
_AWAY_FROM_ATTACK = 1.5
_WITHOUT_ATTACK = 2.0

_STORY_CODES: tuple[Code, ...] = ("result_leak", "bonus_attack_leak", "assist_request")
_TALK_CODES: tuple[Code, ...] = (*_STORY_CODES, "meta_tactics")
_ATTACK_CLASSES = frozenset({"<target>", "<target/>", "strike", "shoot"})
_AFTERMATH = 2  # sentences after the attack in which its outcome is usually told


class Suspicion(NamedTuple):
    code: Code
    span: tuple[int, int]
    margin: float  # over the threshold: a violation if positive


def suspicions(sentences: Sequence[Sentence], model: Model, *, story: bool, attacks: bool) -> Iterator[Suspicion]:
    """One for each sentence, and one for long orders."""
    if story and (orders := rules.long_orders(sentences)):
        span, far_over = orders
        yield Suspicion("long_orders", span, _CERTAIN if far_over else LIKELY / 2)
    threshold = THRESHOLD + _PER_LENGTH * log(max(len(sentences), 2) / 2)
    for sentence, near_attack in zip(sentences, _near_attack(sentences), strict=True):
        score, code = _weigh(sentence, model, story=story)
        if story and not attacks:
            score -= _WITHOUT_ATTACK
        elif story and not near_attack and code == "result_leak":
            score -= _AWAY_FROM_ATTACK
        yield Suspicion(code, sentence.span, score - threshold)


def _weigh(sentence: Sentence, model: Model, *, story: bool) -> tuple[float, Code]:
    if rules.states_roll(sentence):
        return _CERTAIN, "result_leak"
    if rules.calls_to_assist(sentence):
        return _CERTAIN, "assist_request"
    return model.weigh(sentence, _STORY_CODES if story else _TALK_CODES, story=story)


def _near_attack(sentences: Sequence[Sentence]) -> list[bool]:
    """Which sentences tell of the attack or follow it closely. All, if none does."""
    attacks = [any(not _ATTACK_CLASSES.isdisjoint(classes(word.text)) for word in one.words) for one in sentences]
    if not any(attacks):
        return [True] * len(sentences)
    return [any(attacks[max(index - _AFTERMATH, 0) : index + 1]) for index in range(len(sentences))]
