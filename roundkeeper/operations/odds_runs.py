"""Odds that are played a little at a time. A run is kept in memory, and goes on where it stopped.

Nothing plays between calls, so a run that the GM has walked away from costs nothing.
"""

from functools import lru_cache
from threading import Lock
from time import monotonic

from roundkeeper_resolver.odds.figures import Odds, Totals
from roundkeeper_resolver.odds.simulation import ROUND_LIMIT, SEED, Simulation
from roundkeeper_resolver.records.rounds import RoundFile

KEPT_RUNS = 12
# A fight that has begun is played out, since dropping the long ones would tilt the odds. This is for an endless one.
OVERTIME_SECONDS = 10


class Run:
    def __init__(self, file: RoundFile) -> None:
        self._simulation, self._totals, self._lock = Simulation(file), Totals(), Lock()

    @property
    def fights(self) -> int:
        return self._totals.fights

    def play(self, fights: int, seconds: float) -> None:
        """Until there are so many in all, or the time is up. They are those of the command `odds`."""
        with self._lock:
            end = monotonic() + seconds
            while self.fights < fights:
                fight = self._simulation.fight(
                    f"{SEED}/{self.fights}", ROUND_LIMIT, lambda: monotonic() < end + OVERTIME_SECONDS
                )
                if fight:
                    self._totals.add(fight)
                if monotonic() >= end:
                    return

    def odds(self) -> Odds:
        """Raises ProblemError if no fight was played."""
        with self._lock:
            return self._simulation.summed_up(self._totals, SEED, ROUND_LIMIT)


def run_of(file: RoundFile) -> Run:
    """Raises BadInputError for a fight that cannot be simulated."""
    return _kept(file.model_dump_json())


@lru_cache(maxsize=KEPT_RUNS)
def _kept(file: str) -> Run:
    return Run(RoundFile.model_validate_json(file))
