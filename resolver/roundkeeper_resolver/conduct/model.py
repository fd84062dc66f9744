"""The trained model and its file. `python -m training.retrain` makes it."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from math import log
from operator import mul

from roundkeeper_resolver.conduct.context import contexts
from roundkeeper_resolver.conduct.table import Table
from roundkeeper_resolver.conduct.weighing import Scales, Weighed

WEIGHTS_FILE = "weights.gz"
USUAL_POST = 8  # sentences


@dataclass(frozen=True, slots=True)
class Network:
    """One hidden layer of rectifiers. Each unit's last weight is its bias."""

    hidden: Sequence[Sequence[float]]
    output: Sequence[float]

    def odds(self, post: Sequence[Weighed]) -> dict[int, float]:
        """The log odds that each suspect sentence is at fault, by its place in the post."""
        return {index: self._forward(inputs) for index, inputs in contexts(post)}

    def _forward(self, inputs: Sequence[float]) -> float:
        return _unit(self.output, [max(_unit(weights, inputs), 0.0) for weights in self.hidden])


def _unit(weights: Sequence[float], inputs: Sequence[float]) -> float:
    total: float = sum(map(mul, weights, inputs))
    return total + weights[-1]


@dataclass(frozen=True, slots=True)
class Threshold:
    """It rises with a long post's length, since each sentence is one more chance of a false alarm."""

    usual: float
    per_length: float

    def at(self, sentences: int) -> float:
        return self.usual + self.per_length * log(max(sentences / USUAL_POST, 1))


@dataclass(frozen=True, slots=True)
class Model:
    scales: Scales
    network: Network
    threshold: Threshold
    fingerprint: str  # of the data and the code that it was trained with


def dump_model(model: Model) -> bytes:
    """A line of JSON, then the tables' rows."""
    tables = model.scales.rough, model.scales.fine
    head = {
        "fingerprint": model.fingerprint,
        "network": asdict(model.network),
        "threshold": asdict(model.threshold),
        "tables": [{"names": table.names, "bias": table.bias} for table in tables],
    }
    line = json.dumps(head, ensure_ascii=False, separators=(",", ":")).encode()
    return gzip.compress(b"".join([line, b"\n", *(table.rows for table in tables)]), mtime=0)


def load_model(saved: bytes) -> Model:
    line, _, rows = gzip.decompress(saved).partition(b"\n")
    head = json.loads(line)
    rough, fine = head["tables"]
    cut = (rough["names"].count("\n") + 1) * len(rough["bias"])
    scales = Scales(Table(rows=rows[:cut], **rough), Table(rows=rows[cut:], **fine))
    return Model(scales, Network(**head["network"]), Threshold(**head["threshold"]), head["fingerprint"])


@cache
def shipped_model() -> Model:
    return load_model(files(__package__).joinpath(WEIGHTS_FILE).read_bytes())
