"""The linear model that weighs one sentence. `python -m training.retrain` makes its weights."""

import gzip
import json
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import exp, log
from typing import Literal, NamedTuple

from roundkeeper_resolver.conduct.features import features, scale
from roundkeeper_resolver.conduct.sentences import Sentence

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
# A row of weights has a column for each topic, and a last one for a violation of any kind.
TOPICS = (*FORBIDDEN, *ALLOWED)
WEIGHTS_FILE = "weights.json.gz"
WEIGHT_UNIT = 0.05
# A row is packed into one integer, 32 bits to a column, so that a single addition adds up all its columns.
_COLUMNS = struct.Struct(f"<{len(TOPICS) + 1}I")
_ZERO = 1 << 31
_ZEROS = int.from_bytes(_COLUMNS.pack(*[_ZERO] * (len(TOPICS) + 1)), "little")


def pack(row: Sequence[int]) -> int:
    return int.from_bytes(_COLUMNS.pack(*[weight + _ZERO for weight in row]), "little") - _ZEROS


def unpack(packed: int) -> list[int]:
    return [column - _ZERO for column in _COLUMNS.unpack((packed + _ZEROS).to_bytes(_COLUMNS.size, "little"))]


class Weighing(NamedTuple):
    score: float  # the log odds of a violation
    code: Code  # the likeliest violation
    topic: str  # the likeliest topic, forbidden or not


@dataclass(frozen=True, slots=True)
class Model:
    bias: Sequence[float]
    weights: Mapping[str, int]  # packed rows, in units of WEIGHT_UNIT
    fingerprint: str  # of the data and the code that it was trained with

    def weigh(self, sentence: Sentence, *, story: bool) -> Weighing:
        sums = unpack(sum(filter(None, map(self.weights.get, features(sentence, story=story)))))
        unit = WEIGHT_UNIT * scale(sentence)
        *by_topic, any_kind = [bias + unit * total for bias, total in zip(self.bias, sums, strict=True)]
        scores = dict(zip(TOPICS, by_topic, strict=True))
        if story:
            del scores["tactics"]  # C4 is about talk outside the story
        forbidden = [topic for topic in FORBIDDEN if topic in scores]
        odds = _log_sum([scores[topic] for topic in forbidden]) - _log_sum([scores[topic] for topic in ALLOWED])
        worst = max(forbidden, key=scores.__getitem__)
        return Weighing((odds + any_kind) / 2, FORBIDDEN[worst], max(scores, key=scores.__getitem__))


def _log_sum(scores: Sequence[float]) -> float:
    top = max(scores)
    return top + log(sum([exp(score - top) for score in scores]))


@cache
def shipped_model() -> Model:
    saved = json.loads(gzip.decompress(files(__package__).joinpath(WEIGHTS_FILE).read_bytes()))
    return Model(saved["bias"], {name: pack(row) for name, row in saved["weights"].items()}, saved["fingerprint"])
