"""Finds the violations in one text, from the rules, the model and what is known of the author's attack."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roundkeeper_resolver.conduct import rules
from roundkeeper_resolver.conduct.model import Model
from roundkeeper_resolver.conduct.sentences import Sentence
from roundkeeper_resolver.conduct.weighing import Code, Weighed
from roundkeeper_resolver.conduct.words import classes

# All of these are margins over the threshold, in the model's log odds.
LIKELY = 2.0
_POSSIBLE = LIKELY / 2
_CERTAIN = 20.0
_WITHOUT_ATTACK = -5.0  # leaves only the blatant: the attack may be unread, or not yet rolled
_ASKS_NOBODY = -2.0

_TARGET = frozenset({"<target>", "<target/>"})
_ASKING = frozenset({"<ally>", "<ally/>", "help", "distract", "together"})


class Suspicion(NamedTuple):
    code: Code
    span: tuple[int, int]
    margin: float  # over the threshold: a violation if positive


def suspicions(sentences: Sequence[Sentence], model: Model, *, story: bool, attacks: int) -> Iterator[Suspicion]:
    """At most one for each sentence, and one for long orders. `attacks` is how many the author makes this round."""
    post = model.scales.weigh_post(sentences, story=story)
    if story:
        yield from _long_orders(post)
    odds, threshold = model.network.odds(post), model.threshold.at(len(post))
    for index, one in enumerate(post):
        if ruled := _by_rule(one, attacks):
            yield ruled
        elif index in odds:
            yield Suspicion(one.weighing.code, one.sentence.span, odds[index] + _doubt(one, attacks) - threshold)


def _by_rule(one: Weighed, attacks: int) -> Suspicion | None:
    sentence = one.sentence
    if rules.states_roll(sentence):
        return Suspicion("result_leak", sentence.span, _CERTAIN)
    if rules.calls_to_assist(sentence) and not rules.is_prayer(sentence):
        return Suspicion("assist_request", sentence.span, _CERTAIN)
    if one.story and attacks > 1 and one.weighing.topic in ("attempt", "second") and _aims_elsewhere(sentence):
        return Suspicion("bonus_attack_leak", sentence.span, LIKELY if one.weighing.topic == "second" else _POSSIBLE)
    return None


def _doubt(one: Weighed, attacks: int) -> float:
    """What the model cannot see, and speaks against its suspicion."""
    calls = one.weighing.code == "assist_request"
    if calls and rules.is_prayer(one.sentence):
        return -_CERTAIN
    if one.story and not attacks:
        return _WITHOUT_ATTACK
    if one.story and calls and all(_ASKING.isdisjoint(classes(word.text)) for word in one.sentence.words):
        return _ASKS_NOBODY
    return 0.0


def _long_orders(post: Sequence[Weighed]) -> Iterator[Suspicion]:
    """A taunt or a memory may be as long as it likes."""
    topics = {(one.sentence.paragraph, one.weighing.topic) for one in post}
    idle = {paragraph for paragraph, topic in topics if topic in ("threat", "past")}
    idle -= {paragraph for paragraph, topic in topics if topic == "order"}
    if orders := rules.long_orders([one.sentence for one in post if one.sentence.paragraph not in idle]):
        span, far_over = orders
        yield Suspicion("long_orders", span, _CERTAIN if far_over else _POSSIBLE)


def _aims_elsewhere(sentence: Sentence) -> bool:
    words = {word.text for word in sentence.words}
    return "<enemy/>" in words and words.isdisjoint(_TARGET)
