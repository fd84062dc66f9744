import subprocess
import sys

import pytest

from roundkeeper_resolver.conduct.model import Network, Threshold, dump_model, load_model, shipped_model
from roundkeeper_resolver.conduct.sentences import split_sentences
from roundkeeper_resolver.conduct.table import NO_WEIGHT, WEIGHT_UNIT, Table
from roundkeeper_resolver.conduct.weighing import ALLOWED, FORBIDDEN, TOPICS
from training.examples import fingerprint, load_examples, load_samples
from training.retrain import train


@pytest.fixture(scope="module")
def examples():
    return load_examples()


@pytest.fixture(scope="module")
def samples():
    return load_samples()


def test_the_weights_are_not_stale():
    assert shipped_model().fingerprint == fingerprint(), "run `python -m training.retrain`"


def test_every_training_sentence_has_words_and_a_topic_that_fits_its_label(examples):
    assert {example.topic for example in examples} == set(TOPICS)
    assert [one for one in examples if not one.sentence.words or (one.label == "clean") != (one.topic in ALLOWED)] == []


def test_a_training_post_marks_a_fault_unless_it_is_clean(samples):
    assert [one for one in samples if any(one.at_fault) == (one.label == "clean")] == []
    assert {one.topic for one in samples if one.label != "clean"} == set(FORBIDDEN)


def test_a_table_adds_up_the_rows_of_the_features_that_it_knows():
    table = Table("a\nb\nc", bytes(NO_WEIGHT + units for units in (-128, 127, 3, -5, 9, 9)), [1.0, -1.0])
    total = table.total(["a", "unknown"]) + table.total(["b", "b"])
    assert table.scores(total, 0.5) == pytest.approx([1 - 61 * WEIGHT_UNIT, -1 + 58.5 * WEIGHT_UNIT])
    assert table.scores(table.total([]), 1.0) == [1.0, -1.0]


def test_the_network_cuts_off_negative_units_and_adds_the_biases():
    post = shipped_model().scales.weigh_post(split_sentences("Шаг.", []), story=True)
    inputs = len(shipped_model().network.hidden[0]) - 1
    network = Network([[0.0] * inputs + [2.0], [0.0] * inputs + [-2.0]], [3.0, 5.0, 1.0])
    assert network.odds(post) == {0: 7.0}


def test_the_threshold_rises_only_for_long_posts():
    assert [Threshold(1.0, 2.0).at(length) for length in (0, 8, 16)] == pytest.approx([1.0, 1.0, 2.386], abs=0.001)


def test_training_is_deterministic_and_its_file_reads_back(examples, samples):
    first, second = (dump_model(train(examples[::40], samples[::11])) for _ in range(2))
    assert first == second == dump_model(load_model(first))


def test_the_weights_load_lazily_and_need_no_numpy():
    script = """
import sys
from roundkeeper_resolver.conduct import check, model
assert model.shipped_model.cache_info().currsize == 0
model.shipped_model()
assert not {"numpy", "sklearn"} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
