"""How long a round takes to resolve."""

import roundkeeper
from tests.benchmark.figures import Figure, medians
from tests.benchmark.rounds import round_file

RUNS = 5


def resolving():
    _resolver(40, runs=1, first_seed=100)()
    small, large = medians(_resolver(40), _resolver(400), runs=RUNS)
    yield Figure("resolving 40 fighters with 2,000-character posts, once loaded", small, 0.5, "s")
    yield Figure("resolving 400 fighters against 40", large / small, 15, "times")


def _resolver(size, runs=RUNS, first_seed=0):
    """Each run gets other posts, so that none is answered from a cache."""
    files = [round_file(size, 2000, seed) for seed in range(first_seed, first_seed + runs)]

    def resolve_next():
        declarations = roundkeeper.resolve_round(files.pop())["declarations"]
        assert sum(declaration["accepted"] for declaration in declarations) == size

    return resolve_next
