import subprocess
import sys

from roundkeeper_resolver.conduct.model import ALLOWED, TOPICS, pack, shipped_model, unpack
from training.examples import fingerprint, load_examples
from training.retrain import train


def test_the_weights_are_not_stale():
    assert shipped_model().fingerprint == fingerprint(), "run `python -m training.retrain`"


def test_every_training_sentence_has_words_and_a_topic_that_fits_its_label():
    examples = load_examples()
    assert {example.topic for example in examples} == set(TOPICS)
    assert [one for one in examples if not one.sentence.words or (one.label == "clean") != (one.topic in ALLOWED)] == []


def test_packed_rows_add_up_column_by_column():
    first, second = range(-8, 8), range(3000, -5000, -500)
    assert unpack(pack(first) + pack(second)) == [a + b for a, b in zip(first, second, strict=True)]


def test_training_is_deterministic():
    sample = load_examples()[::25]
    assert train(sample) == train(sample)


def test_the_weights_load_lazily_and_need_no_numpy():
    script = """
import sys
from roundkeeper_resolver.conduct import check, model
assert model.shipped_model.cache_info().currsize == 0
model.shipped_model()
assert not {"numpy", "sklearn"} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
