"""The linear model that weighs one sentence. `python -m training.retrain` makes its weights."""

import gzip
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import exp, log
from typing import Literal

from roundkeeper_resolver.conduct.features import features, scale
from roundkeeper_resolver.conduct.sentences import Sentence

Code = Literal["result_leak", "bonus_attack_leak", "assist_request", "meta_tactics", "long_orders"]

# Each head tells one kind of violation from clean text. A row of weights has one more column, for any kind at all.
HEADS: Mapping[str, Code] = {
    "hit": "result_leak",
    "miss": "result_leak",
    "told": "result_leak",
    "second": "bonus_attack_leak",
    "assist": "assist_request",
    "tactics": "meta_tactics",
}
WEIGHTS_FILE = "weights.json.gz"
WEIGHT_UNIT = 0.02


@dataclass(frozen=True, slots=True)
class Model:
    bias: Sequence[float]
    weights: Mapping[str, Sequence[int]]  # in units of WEIGHT_UNIT
    fingerprint: str  # of the data and the code that it was trained with

    def weigh(self, sentence: Sentence, codes: Collection[Code], *, story: bool) -> tuple[float, Code]:
        """The log odds that the sentence is a violation of one of `codes`, and the likeliest of them."""
        rows = filter(None, map(self.weights.get, features(sentence, story=story)))
        sums = map(sum, zip([0] * len(self.bias), *rows, strict=True))
        unit = WEIGHT_UNIT * scale(sentence)
        *by_head, any_kind = (bias + unit * total for bias, total in zip(self.bias, sums, strict=True))
        odds = dict.fromkeys(codes, 0.0)
        for code, score in zip(HEADS.values(), by_head, strict=True):
            if code in odds:
                odds[code] += exp(max(-50.0, min(score, 50.0)))
        return (log(sum(odds.values())) + any_kind) / 2, max(odds, key=odds.__getitem__)


@cache
def shipped_model() -> Model:
    return Model(**json.loads(gzip.decompress(files(__package__).joinpath(WEIGHTS_FILE).read_bytes())))
