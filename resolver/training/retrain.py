"""Trains the conduct model and writes its weights into the package: `python -m training.retrain`."""

from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from roundkeeper_resolver.conduct.model import WEIGHTS_FILE, Model, dump_model
from roundkeeper_resolver.conduct.weighing import Scales
from training.examples import CONDUCT, Example, Sample, fingerprint, load_examples, load_samples
from training.network import Fold, HeldOut, held_out_networks, set_threshold, train_network
from training.tables import train_scales

# Each fold holds out one writer of whole posts and one of lone sentences.
FOLDS = (("writer-g", "writer-a"), ("writer-h", "writer-b"), ("writer-i", "writer-c"))


def train(examples: Sequence[Example], samples: Sequence[Sample]) -> Model:
    with threadpool_limits(1):  # threads add up in another order, which changes the last digits
        folds = weigh_folds(examples, samples)
        threshold = set_threshold(held_out_networks(folds))
        return Model(_scales(examples, samples), train_network(folds), threshold, fingerprint())


def weigh_folds(examples: Sequence[Example], samples: Sequence[Sample]) -> list[Fold]:
    """The network must learn how far to trust the tables on text that they have never seen."""
    return [_fold(examples, samples, writers) for writers in FOLDS]


def _fold(examples: Sequence[Example], samples: Sequence[Sample], writers: Sequence[str]) -> Fold:
    scales = _scales(
        [one for one in examples if one.writer not in writers], [one for one in samples if one.writer not in writers]
    )
    lone = [
        Sample(one.writer, one.label, one.topic, one.story, [one.sentence], [one.label != "clean"]) for one in examples
    ]

    def weighed(among: Sequence[Sample]) -> list[HeldOut]:
        return [
            HeldOut(one, scales.weigh_post(one.sentences, story=one.story)) for one in among if one.writer in writers
        ]

    return Fold(weighed(samples), weighed(lone))


def _scales(examples: Sequence[Example], samples: Sequence[Sample]) -> Scales:
    return train_scales([*examples, *(example for sample in samples for example in sample.examples())])


def main() -> None:
    model = train(load_examples(), load_samples())
    saved = dump_model(model)
    (CONDUCT / WEIGHTS_FILE).write_bytes(saved)
    print(f"{len(saved) // 1000} kB, {model.threshold}")


if __name__ == "__main__":
    main()
