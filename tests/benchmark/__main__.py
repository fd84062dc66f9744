"""python -m tests.benchmark [PART …]: prints each figure beside its goal, and exits with 1 if any falls short."""

import os
import sys

from roundkeeper.demo.forum.board import Board
from tests.benchmark.pages import pages
from tests.benchmark.polling import fairness, history, sweep
from tests.benchmark.resolving import resolving
from tests.benchmark.simulating import simulating

PARTS = {part.__name__: part for part in (resolving, simulating, pages, history, fairness, sweep)}


def main(names):
    if unknown := [name for name in names if name not in PARTS]:
        sys.exit(f"There is no part {unknown[0]}. Choose from: {', '.join(PARTS)}.")
    os.environ["DM_PASSWORD"] = Board.password
    figures = []
    for name in names or PARTS:
        for figure in PARTS[name]():
            print(figure, flush=True)
            figures.append(figure)
    return 0 if all(figure.is_met for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
