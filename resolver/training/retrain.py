"""Trains the conduct model and writes its weights into the package: `python -m training.retrain`."""

import gzip
import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from roundkeeper_resolver.conduct.features import features, scale
from roundkeeper_resolver.conduct.model import FORBIDDEN, TOPICS, WEIGHT_UNIT, WEIGHTS_FILE, Model, pack, unpack
from training.examples import CONDUCT, Example, fingerprint, load_examples

# How freely each kind of feature may take weight, by its first letter.
FREEDOM = {"l": 1.0, "w": 0.7, "b": 0.9, "t": 0.7, "s": 1.1, "c": 1.0, "p": 0.6, "n": 0.8, "m": 0.7}
# Kinds that are kept even if only one sentence has them. The rest would treble the file.
KEPT_IF_RARE = "wbm"
INVERSE_PENALTY = 20.0
BAYES_SHARE = 0.4
BAYES_SMOOTHING = 0.1


def train(examples: Sequence[Example]) -> Model:
    """Each topic's weights are a logistic regression's plus a share of naive Bayes's, which trusts rare words more."""
    names, matrix = _feature_matrix(examples)
    topics = np.array([example.topic for example in examples])
    columns, biases = [], []
    for topic in TOPICS:
        weights, bias = _regression(matrix, topics == topic)
        columns.append(weights + BAYES_SHARE * _bayes(matrix, topics == topic))
        biases.append(bias)
    weights, bias = _regression(matrix, np.isin(topics, list(FORBIDDEN)))
    table = np.array([*columns, weights]).T * np.array([[FREEDOM[name[0]]] for name in names])
    rows = map(pack, np.rint(table / WEIGHT_UNIT).astype(int).tolist())
    return Model([round(one, 3) for one in (*biases, bias)], dict(zip(names, rows, strict=True)), fingerprint())


def _feature_matrix(examples: Sequence[Example]) -> tuple[list[str], Any]:
    counts = [Counter(features(example.sentence, story=example.story)) for example in examples]
    seen_in = Counter(feature for count in counts for feature in count)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {
            feature: times * scale(example.sentence) * FREEDOM[feature[0]]
            for feature, times in count.items()
            if seen_in[feature] > 1 or feature[0] in KEPT_IF_RARE
        }
        for example, count in zip(examples, counts, strict=True)
    )
    return vectorizer.feature_names_, matrix


def _totals(matrix: Any) -> NDArray[np.float64]:
    return np.asarray(matrix.sum(axis=0), dtype=np.float64).ravel()


def _bayes(matrix: Any, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
    """How much more common each feature is in the chosen sentences than in all. 0 for one that they lack."""
    own, overall = _totals(matrix[chosen]), _totals(matrix)
    lift = own / own.sum() * overall.sum() / overall
    return np.asarray(np.log1p(lift * (1 - BAYES_SMOOTHING) / BAYES_SMOOTHING))


def _regression(matrix: Any, chosen: NDArray[np.bool_]) -> tuple[NDArray[np.float64], float]:
    """Tells the chosen sentences from the rest, with a lighter penalty on features that lean to one side."""
    inside, outside = _totals(matrix[chosen] > 0) + 1, _totals(matrix[~chosen] > 0) + 1
    factors = (np.abs(np.log(inside / inside.sum() * outside.sum() / outside)) + 0.3) / 1.3
    scaled = matrix.multiply(factors).tocsr()
    scaled.indices, scaled.indptr = scaled.indices.astype(np.int32), scaled.indptr.astype(np.int32)  # for liblinear
    regression = LogisticRegression(C=INVERSE_PENALTY, solver="liblinear", random_state=0).fit(scaled, chosen)
    return regression.coef_[0] * factors, float(regression.intercept_[0])


def main() -> None:
    examples = load_examples()
    with threadpool_limits(1):  # threads add up in another order, which changes the last digits
        model = train(examples)
    weights = {name: unpack(row) for name, row in model.weights.items()}
    saved = {"fingerprint": model.fingerprint, "bias": model.bias, "weights": weights}
    packed = gzip.compress(json.dumps(saved, ensure_ascii=False, separators=(",", ":")).encode(), mtime=0)
    (CONDUCT / WEIGHTS_FILE).write_bytes(packed)
    print(f"{len(examples)} sentences, {len(model.weights)} features, {len(packed) // 1000} kB")


if __name__ == "__main__":
    main()
