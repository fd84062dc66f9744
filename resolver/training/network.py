"""Trains the network that judges a sentence in its post, and sets its threshold."""

import random
import warnings
from collections.abc import Iterator, Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from roundkeeper_resolver.conduct.context import contexts
from roundkeeper_resolver.conduct.model import USUAL_POST, Network, Threshold
from roundkeeper_resolver.conduct.weighing import Weighed
from training.examples import Sample

NETWORKS = 3  # averaged, since small ones differ by their seed
UNITS = 6
PENALTY = 0.1
EPOCHS = 30
OUTRIGHT_WEIGHT = 3  # missing an outcome told outright is worse than missing a hint
DIGITS = 3
FALSE_ALARMS = 0.049
LONG_POST = 50  # sentences, or about 3,000 characters


class HeldOut(NamedTuple):
    sample: Sample
    post: Sequence[Weighed]


Marked = list[tuple[Weighed, bool]]  # each sentence, and whether it is at fault


class Fold(NamedTuple):
    """Some writers' posts and lone sentences, weighed by tables that have seen nothing of theirs."""

    posts: Sequence[HeldOut]
    sentences: Sequence[HeldOut]


def train_network(folds: Sequence[Fold]) -> Network:
    posts = _marked([one for fold in folds for one in fold.posts])
    lone = _marked([one for fold in folds for one in fold.sentences])
    posts += lone[::2] + _recombined(_stories(posts), _stories(lone[1::2]))
    rows = [(inputs, post[index][1]) for post in posts for index, inputs in contexts([one for one, _ in post])]
    inputs, at_fault = map(np.array, zip(*rows, strict=True))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it is stopped early on purpose
        parts = [
            MLPClassifier((UNITS,), alpha=PENALTY, max_iter=EPOCHS, learning_rate_init=0.004, random_state=seed).fit(
                inputs, at_fault
            )
            for seed in range(NETWORKS)
        ]
    hidden = np.hstack([np.vstack([part.coefs_[0], part.intercepts_[0]]) for part in parts]).T
    output = np.append([part.coefs_[1] for part in parts], sum(part.intercepts_[1] for part in parts)) / NETWORKS
    return Network(hidden.round(DIGITS).tolist(), output.round(DIGITS).tolist())


def _marked(held_out: Sequence[HeldOut]) -> list[Marked]:
    return [
        list(zip(post, sample.at_fault, strict=True))
        for sample, post in held_out
        for _ in range(OUTRIGHT_WEIGHT if sample.label == "explicit" else 1)
    ]


def _stories(posts: Sequence[Marked]) -> list[Marked]:
    return [post for post in posts if all(one.story for one, _ in post)]


def _recombined(stories: Sequence[Marked], lone: Sequence[Marked]) -> list[Marked]:
    """Each ending alone and after other openings, so that how a writer leads up to the attack tells nothing."""
    dice = random.Random(0)
    halves = [(story[:cut], story[cut:]) for story in stories if (cut := _after_attack(story))]
    openings = [opening for opening, _ in halves]
    long_openings = [opening for opening in openings if len(opening) >= USUAL_POST]
    endings = [ending for _, ending in halves if ending]
    return [
        *endings[::2],
        *[dice.choice(openings) + ending for ending in (*endings, *lone)],
        *[dice.choice(long_openings) + ending for ending in endings[::3]],
    ]


def _after_attack(story: Marked) -> int:
    """The place after the last attempt that comes before any fault. 0 if there is none."""
    cut = 0
    for index, (one, at_fault) in enumerate(story, 1):
        if at_fault:
            break
        if one.weighing.topic == "attempt":
            cut = index
    return cut


def highest_odds(network: Network, post: Sequence[Weighed]) -> float:
    return max(network.odds(post).values(), default=-inf)


def held_out_networks(folds: Sequence[Fold]) -> list[tuple[Network, Sequence[HeldOut]]]:
    """Each fold's posts, with a network trained on the other folds."""
    return [(train_network([other for other in folds if other is not fold]), fold.posts) for fold in folds]


def set_threshold(judged: Sequence[tuple[Network, Sequence[HeldOut]]]) -> Threshold:
    usual, long = [], []
    for network, posts in judged:
        clean = [one for one in posts if one.sample.label == "clean"]
        usual += [highest_odds(network, one.post) for one in clean]
        long += [highest_odds(network, post) for post in long_posts(clean)]
    at_usual, at_long = (float(np.quantile(odds, 1 - FALSE_ALARMS, method="higher")) for odds in (usual, long))
    return Threshold(round(at_usual, DIGITS), round(max(at_long - at_usual, 0) / log(LONG_POST / USUAL_POST), DIGITS))


def long_posts(clean: Sequence[HeldOut]) -> Iterator[list[Weighed]]:
    """Long clean stories, joined into longer ones."""
    dice = random.Random(0)
    stories = [one.post for one in clean if one.sample.story and len(one.post) >= USUAL_POST]
    for story in stories:
        post = list(story)
        while len(post) < LONG_POST:
            post += dice.choice(stories)
        yield post
