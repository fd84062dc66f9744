"""Trains the linear models that weigh one sentence."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from roundkeeper_resolver.conduct.features import features, scale, word_features
from roundkeeper_resolver.conduct.table import NO_WEIGHT, WEIGHT_UNIT, Table
from roundkeeper_resolver.conduct.weighing import ALLOWED, FORBIDDEN, TOPICS, Scales
from training.examples import Example, joined

# How freely each kind of feature may take weight, by its first letter.
FREEDOM = {"l": 1.0, "w": 0.7, "b": 0.9, "t": 0.7, "s": 1.1, "c": 1.0, "p": 0.6, "n": 0.8, "m": 0.7, "x": 0.6, "e": 0.5}
# Kinds that are kept even if only one sentence has them. The rest would treble the file.
KEPT_IF_RARE = "wbm"
INVERSE_PENALTY = 0.5
LOG_ODDS_PER_MARGIN = 4.0
BAYES_SHARE = 0.25
BAYES_SMOOTHING = 0.1
CURT = 6  # words


def train_scales(examples: Sequence[Example]) -> Scales:
    examples = _with_topics(examples)
    examples += _run_on(examples)
    fine = _table(examples, [features(example.sentence, story=example.story) for example in examples])
    return Scales(_rough_table(examples), fine)


def _with_topics(examples: Sequence[Example]) -> list[Example]:
    """A clean sentence of a whole post takes the allowed topic that the other examples suggest."""
    known = [example for example in examples if example.topic]
    table = _rough_table(known)
    for example in examples:
        if not example.topic:
            scores = table.scores(table.total(_rough_features(example)), scale(example.sentence))
            known.append(replace(example, topic=max(ALLOWED, key=dict(zip(TOPICS, scores, strict=False)).__getitem__)))
    return known


def _run_on(examples: Sequence[Example]) -> list[Example]:
    """An attack and what follows it, as one sentence. Without these, the attack's words would excuse a leak."""
    dice = random.Random(0)
    attacks = [one.sentence for one in examples if one.topic == "attempt" and len(one.sentence.words) <= CURT]
    outcomes = [one for one in examples if one.topic in ("hit", "miss")]
    endings = [
        *[one for one in outcomes if one.label == "explicit"],
        *[one for one in outcomes if one.label == "veiled"][::6],
        *[replace(one, topic="attempt") for one in examples if one.topic in ("scene", "self", "uncertain")][::10],
    ]
    return [replace(one, sentence=joined([dice.choice(attacks), one.sentence])) for one in endings]


def _rough_features(example: Example) -> list[str]:
    return [feature for word in example.sentence.words for feature in word_features(word.text, example.story)]


def _rough_table(examples: Sequence[Example]) -> Table:
    return _table(examples, [_rough_features(example) for example in examples])


def _table(examples: Sequence[Example], found: Sequence[Iterable[str]]) -> Table:
    """Each topic's weights are a support vector machine's plus a share of naive Bayes's, which trusts rare words."""
    names, matrix = _feature_matrix(examples, found)
    topics = np.array([example.topic for example in examples])
    fits = [_separate(matrix, topics == topic) for topic in TOPICS]
    fits.append(_separate(matrix, np.isin(topics, list(FORBIDDEN))))
    labels = np.array([example.label for example in examples])
    clear = np.isin(labels, ["clean", "explicit"])
    fits.append(_separate(matrix[clear], labels[clear] == "explicit"))
    weights = np.array([column for column, _ in fits])
    weights[: len(TOPICS)] += BAYES_SHARE * np.array([_bayes(matrix, topics == topic) for topic in TOPICS])
    units = np.rint(weights * [FREEDOM[name[0]] for name in names] / WEIGHT_UNIT)
    rows = np.clip(units.T + NO_WEIGHT, 0, 255).astype(np.uint8).tobytes()
    return Table("\n".join(names), rows, [round(bias, 3) for _, bias in fits])


def _feature_matrix(examples: Sequence[Example], found: Sequence[Iterable[str]]) -> tuple[list[str], Any]:
    counts = Counter(feature for own in found for feature in own)
    names = sorted(name for name, count in counts.items() if count > 1 or name[0] in KEPT_IF_RARE)
    places = {name: place for place, name in enumerate(names)}
    rows = [[places[feature] for feature in own if feature in places] for own in found]
    sizes, columns = [len(row) for row in rows], np.array([place for row in rows for place in row], dtype=np.int32)
    freedoms = np.array([FREEDOM[name[0]] for name in names])
    values = np.repeat([scale(example.sentence) for example in examples], sizes) * freedoms[columns]
    matrix = csr_matrix((values, columns, np.cumsum([0, *sizes], dtype=np.int32)), shape=(len(rows), len(names)))
    matrix.sum_duplicates()  # also sorts each row, so that the order of a set does not reach the weights
    return names, matrix


def _totals(matrix: Any) -> NDArray[np.float64]:
    return np.asarray(matrix.sum(axis=0), dtype=np.float64).ravel()


def _bayes(matrix: Any, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
    """How much more common each feature is in the chosen sentences than in all. 0 for one that they lack."""
    own, overall = _totals(matrix[chosen]), _totals(matrix)
    lift = own / own.sum() * overall.sum() / overall
    return np.asarray(np.log1p(lift * (1 - BAYES_SMOOTHING) / BAYES_SMOOTHING))


def _separate(matrix: Any, chosen: NDArray[np.bool_]) -> tuple[NDArray[np.float64], float]:
    """Tells the chosen sentences from the rest, with a lighter penalty on features that lean to one side."""
    inside, outside = matrix[chosen].getnnz(axis=0) + 1, matrix[~chosen].getnnz(axis=0) + 1
    factors = (np.abs(np.log(inside / inside.sum() * outside.sum() / outside)) + 0.3) / 1.3
    scaled = matrix.copy()
    scaled.data *= factors[scaled.indices]
    machine = LinearSVC(C=INVERSE_PENALTY, dual=True, tol=0.05, random_state=0).fit(scaled, chosen)
    return LOG_ODDS_PER_MARGIN * machine.coef_[0] * factors, LOG_ODDS_PER_MARGIN * float(machine.intercept_[0])
