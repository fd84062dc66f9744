"""A measured figure beside its goal, and the ways to time one."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

from tests.app.table import COMMAND

_RUSAGE_UNITS_IN_MB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    goal: float
    unit: str = ""
    at_least: bool = False

    @property
    def is_met(self):
        return self.value >= self.goal if self.at_least else self.value <= self.goal

    def __str__(self):
        value, goal = (
            f"{round(self.value, 2):g} {self.unit}",
            f"{'>=' if self.at_least else '<='} {self.goal:g} {self.unit}",
        )
        return f"{self.measure:<66} {value:<12} {goal:<14} {'ok' if self.is_met else 'SHORT'}"


def medians(*actions, runs):
    """Of each action's seconds. They take turns, so that a busy moment slows them alike."""
    seconds = [[] for _ in actions]
    for _ in range(runs):
        for action, taken in zip(actions, seconds, strict=True):
            began = time.perf_counter()
            action()
            taken.append(time.perf_counter() - began)
    return [statistics.median(taken) for taken in seconds]


def run_installed(*arguments):
    """Runs the command, and returns its seconds and its peak memory in MB."""
    # A child's peak counts from its parent's size at the fork, so a small process stands between.
    launcher = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-S", "-c", launcher, COMMAND, *map(os.fspath, arguments)]
    seconds, peak = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()
    return float(seconds), int(peak) / _RUSAGE_UNITS_IN_MB


def median_of_command(*arguments):
    return statistics.median(run_installed(*arguments)[0] for _ in range(7))
