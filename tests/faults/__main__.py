"""python -m tests.faults [COUNT] [--first SEED] [--jobs N] [--reminders]: plays that many fights under faults."""

import argparse
import gc
import os
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.faults.game import play
from tests.faults.setting import Setting

# A kill loses nothing that the system has taken, so waiting for a real disk would prove no more.
SCRATCH = "/dev/shm" if Path("/dev/shm").is_dir() else None


def attempt(seed, reminds):
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        try:
            fired = play(seed, Path(folder), reminds=reminds)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            print(f"seed {seed}: {type(error).__name__} at {Path(place.filename).name}:{place.lineno}: {error}")
            print(f"seed {seed} has {', '.join(Setting.drawn(random.Random(seed)).traits())}")
            sys.stdout.flush()
            return None
    # What has been loaded is then not copied into each fork by the collector.
    gc.collect()
    gc.freeze()
    return fired


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description="Plays whole fights under faults.")
    parser.add_argument("count", type=int, nargs="?", default=20)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--reminders", action="store_true", help="the players are slow, and are reminded")
    options = parser.parse_args()
    began = time.monotonic()
    with ProcessPoolExecutor(options.jobs) as pool:
        seeds = range(options.first, options.first + options.count)
        results = list(pool.map(partial(attempt, reminds=options.reminders), seeds))
    for name, count in sorted(sum(filter(None, results), Counter()).items()):
        print(f"{count:7} {name}")
    failed = results.count(None)
    print(f"{options.count} fights in {time.monotonic() - began:.0f} s, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
