"""Counts missed rounds. It needs no rules, which `status` must not wait to load."""

from collections.abc import Mapping
from dataclasses import dataclass

from roundkeeper.store.approvals import Attendance


@dataclass(frozen=True)
class Absence:
    in_all: int
    played_for: int  # of those, the rounds in which the GM gave their turn
    run: list[int]  # the rounds missed since they last posted


def absences_in(rounds: Mapping[int, Mapping[str, Attendance]]) -> dict[str, Absence]:
    """Of those who have missed any. A round in which nothing was asked of them neither adds to a run nor ends it."""
    found = {}
    for fighter in dict.fromkeys(fighter for unposted in rounds.values() for fighter in unposted):
        own = {number: unposted.get(fighter) for number, unposted in rounds.items()}
        last_posted = max((number for number in own if own[number] is None), default=0)
        if missed := [number for number in own if own[number] in ("missed", "played_for")]:
            run = [number for number in missed if number > last_posted]
            found[fighter] = Absence(len(missed), list(own.values()).count("played_for"), run)
    return found
