"""Finds the violations in one text, from the rules, the model and each sentence's place in the story."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from roundkeeper_resolver.conduct import rules
from roundkeeper_resolver.conduct.model import Code, Model, Weighing
from roundkeeper_resolver.conduct.sentences import Sentence
from roundkeeper_resolver.conduct.words import classes

# All of these are in the model's log odds.
LIKELY = 3.0  # a margin over the threshold
_THRESHOLD = 1.75  # one in twenty of the hard clean sentences by an unseen writer scores more
_CERTAIN = 20.0
_PER_LENGTH = 1.3  # each sentence is one more chance of a false alarm
_AFTER_ATTACK = 1.0
_AWAY_FROM_ATTACK = -2.0
_ASKS_NOBODY = -2.0
_WITHOUT_ATTACK = -8.0  # leaves only the blatant: the attack may be unread, or not yet rolled

_AFTERMATH = 2  # sentences after the attack in which its outcome is usually told
_TARGET = frozenset({"<target>", "<target/>"})
_ATTACK_CLASSES = _TARGET | {"strike", "shoot"}
_ASIDE_MARKS = frozenset({"((", "офф", "оффтоп", "офтоп", "ooc", "оос", "ps", "зы", "внеигровое"})
_ASKING_CLASSES = frozenset({"<ally>", "<ally/>", "help", "distract", "together"})
_BACKGROUND = frozenset({"scene", "past", "self", "order", "chat"})


class Suspicion(NamedTuple):
    code: Code
    span: tuple[int, int]
    margin: float  # over the threshold: a violation if positive


def suspicions(sentences: Sequence[Sentence], model: Model, *, story: bool, attacks: int) -> Iterator[Suspicion]:
    """One for each sentence, and one for long orders. `attacks` is how many the author makes this round."""
    threshold = _THRESHOLD + _PER_LENGTH * log(max(len(sentences), 2) / 2)
    asides = _asides(sentences)
    weighings = [_weigh(one, model, story=story and one.paragraph not in asides) for one in sentences]
    if story:
        yield from _long_orders(sentences, weighings)
    for sentence, (score, code, topic), place in zip(sentences, weighings, _places(sentences, weighings), strict=True):
        in_story = story and sentence.paragraph not in asides
        if in_story and not attacks:
            score += _WITHOUT_ATTACK
        elif in_story and attacks > 1 and topic == "attempt" and _aims_elsewhere(sentence):
            score, code = threshold + LIKELY / 2, "bonus_attack_leak"
        elif in_story and code == "result_leak":
            score += place
        elif in_story and code == "assist_request" and not _has_class(sentence, _ASKING_CLASSES):
            score += _ASKS_NOBODY
        yield Suspicion(code, sentence.span, score - threshold)


def _long_orders(sentences: Sequence[Sentence], weighings: Sequence[Weighing]) -> Iterator[Suspicion]:
    """A taunt or a memory may be as long as it likes."""
    topics = {(one.paragraph, weighing.topic) for one, weighing in zip(sentences, weighings, strict=True)}
    idle = {paragraph for paragraph, topic in topics if topic in ("threat", "past")}
    idle -= {paragraph for paragraph, topic in topics if topic == "order"}
    rest = [sentence for sentence in sentences if sentence.paragraph not in idle]
    if orders := rules.long_orders(rest):
        span, far_over = orders
        yield Suspicion("long_orders", span, _CERTAIN if far_over else LIKELY / 2)


def _asides(sentences: Sequence[Sentence]) -> set[int]:
    """The paragraphs that the player marked as out of character."""
    openings = {sentence.paragraph: sentence.words[0].text for sentence in reversed(sentences)}
    return {paragraph for paragraph, word in openings.items() if word in _ASIDE_MARKS}


def _aims_elsewhere(sentence: Sentence) -> bool:
    words = {word.text for word in sentence.words}
    return "<enemy/>" in words and words.isdisjoint(_TARGET)


def _weigh(sentence: Sentence, model: Model, *, story: bool) -> Weighing:
    if rules.states_roll(sentence):
        return Weighing(_CERTAIN, "result_leak", "told")
    weighing = model.weigh(sentence, story=story)
    if rules.calls_to_assist(sentence):
        weighing = Weighing(_CERTAIN, "assist_request", "assist")
    if weighing.code == "assist_request" and rules.is_prayer(sentence):
        return Weighing(-_CERTAIN, "assist_request", "uncertain")
    return weighing


def _places(sentences: Sequence[Sentence], weighings: Sequence[Weighing]) -> Iterator[float]:
    """What each sentence's place adds to the odds of a leak. An outcome follows its attack; scenery can be anywhere."""
    attempts = [weighing.topic == "attempt" for weighing in weighings]
    on_attack = [
        attempt or (weighing.topic not in _BACKGROUND and _has_class(sentence, _ATTACK_CLASSES))
        for sentence, weighing, attempt in zip(sentences, weighings, attempts, strict=True)
    ]
    for index in range(len(sentences)):
        first = max(index - _AFTERMATH, 0)
        if any(attempts[first:index]):
            yield _AFTER_ATTACK
        elif any(on_attack[first : index + 1]) or len(sentences) <= _AFTERMATH:
            yield 0.0
        else:
            yield _AWAY_FROM_ATTACK


def _has_class(sentence: Sentence, wanted: frozenset[str]) -> bool:
    return any(not wanted.isdisjoint(classes(word.text)) for word in sentence.words)
