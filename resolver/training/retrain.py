"""Trains the conduct model and writes its weights into the package: `python -m training.retrain`, from resolver/."""

import gzip
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from roundkeeper_resolver.conduct.features import features, scale
from roundkeeper_resolver.conduct.model import HEADS, WEIGHT_UNIT, WEIGHTS_FILE, Model
from training.examples import CONDUCT, Example, fingerprint, load_examples

# How freely each kind of feature may take weight, by its first letter.
FREEDOM = {"l": 1.0, "w": 0.5, "b": 0.6, "t": 0.35, "s": 1.1, "c": 1.0, "p": 0.6, "n": 0.8, "m": 0.7}
INVERSE_PENALTY = 10.0


def train(examples: Sequence[Example]) -> Model:
    counts = [Counter(features(example.sentence, story=example.story)) for example in examples]
    seen_in = Counter(feature for count in counts for feature in count)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {feature: times * scale(example.sentence) for feature, times in count.items() if seen_in[feature] > 1}
        for example, count in zip(examples, counts, strict=True)
    )
    names = vectorizer.feature_names_
    freedom = np.array([FREEDOM[name[0]] for name in names])
    heads = np.array([example.head for example in examples])
    clean = heads == "clean"
    tasks = [clean | (heads == head) for head in HEADS] + [np.full_like(clean, True)]
    fitted = [_fit(matrix[rows], ~clean[rows], freedom) for rows in tasks]
    table = np.rint(np.array([weights for weights, _ in fitted]).T / WEIGHT_UNIT).astype(int).tolist()
    weights = {name: row for name, row in zip(names, table, strict=True) if any(row)}
    return Model([round(bias, 3) for _, bias in fitted], weights, fingerprint())


def _fit(matrix: Any, guilty: NDArray[np.bool_], freedom: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
    """Logistic regression, with more freedom for the features that naive Bayes finds telling."""
    in_guilty, in_clean = (np.asarray((matrix[rows] > 0).sum(axis=0)).ravel() + 1 for rows in (guilty, ~guilty))
    telling = np.abs(np.log(in_guilty / in_guilty.sum() * in_clean.sum() / in_clean))
    factors = freedom * (telling + 0.3) / 1.3
    scaled = matrix.multiply(factors).tocsr()
    scaled.indices, scaled.indptr = scaled.indices.astype(np.int32), scaled.indptr.astype(np.int32)  # for liblinear
    regression = LogisticRegression(C=INVERSE_PENALTY, solver="liblinear", random_state=0).fit(scaled, guilty)
    return regression.coef_[0] * factors, float(regression.intercept_[0])


def main() -> None:
    examples = load_examples()
    model = train(examples)
    packed = gzip.compress(json.dumps(asdict(model), ensure_ascii=False, separators=(",", ":")).encode(), mtime=0)
    (CONDUCT / WEIGHTS_FILE).write_bytes(packed)
    print(f"{len(examples)} sentences, {len(model.weights)} features, {len(packed) // 1000} kB")


if __name__ == "__main__":
    main()
