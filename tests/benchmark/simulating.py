"""How long a simulated round takes, against a round through the first release, which comes from git's history."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmark.figures import Figure
from tests.benchmark.rounds import round_file

ROOT = Path(__file__).parents[2]
RELEASE = "0b9fcce"
SIZE, ROUNDS, RUNS = 16, 40, 5
# Each script prints the processor's seconds for one round, with the collector set as the command sets it.
_TIMED = """
import gc, json, sys, time
gc.set_threshold(50_000)
first, *files = json.load(sys.stdin)
{prepare}
play(first)
began = time.process_time()
for file in files:
    play(file)
gc.collect(0)
print((time.process_time() - began) / len(files))
"""
_RESOLVED = "from roundkeeper import resolve_round as play"
# Only a fight's first round is played, so that all the fighters stand.
_SIMULATED = """
from roundkeeper_resolver.odds.simulation import Simulation
from roundkeeper_resolver.records.rounds import RoundFile
simulation, files = Simulation(RoundFile.parse(first)), range(10 * len(files))
play = lambda seed: next(simulation.rounds(str(seed)))
"""


def simulating():
    bare, told = ([round_file(SIZE, length, seed) for seed in range(ROUNDS + 1)] for length in (0, 1))
    with tempfile.TemporaryDirectory() as release:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=release, check=True)
        measures = [(ROOT, _SIMULATED, bare), (release, _RESOLVED, told), (release, _RESOLVED, bare)]
        # They take turns, so that a busy moment slows them alike.
        runs = [[_seconds(*measure) for measure in measures] for _ in range(RUNS)]
    own, with_story, without = map(statistics.median, zip(*runs, strict=True))
    yield Figure("a simulated skirmish round of 16, all standing", own * 1000, 2, "ms")
    for posts, seconds in (("a paragraph a post", with_story), ("no story", without)):
        measure = f"its speed against {RELEASE}'s {seconds * 1000:.0f} ms, with {posts}"
        yield Figure(measure, seconds / own, 10, "times", at_least=True)


def _seconds(tree, prepare, files):
    paths = os.pathsep.join(str(Path(tree) / folder) for folder in ("", "resolver", "scraper", "templates"))
    command = [sys.executable, "-c", _TIMED.format(prepare=prepare)]
    given = {"cwd": tree, "env": os.environ | {"PYTHONPATH": paths}, "input": json.dumps(files).encode()}
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE, **given).stdout)
