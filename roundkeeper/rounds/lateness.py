"""Whom a reminder names, and what each of them alone may be told."""

from dataclasses import dataclass

from roundkeeper_resolver.records.outcomes import Finding, Outcome


@dataclass(frozen=True)
class Late:
    silent: list[str]  # they have not posted
    mending: list[str]  # they have, and it cannot be counted as it stands
    faults: list[Finding]  # why not

    def __bool__(self) -> bool:
        return bool(self.silent or self.mending)


def late_in(outcome: Outcome) -> Late:
    """Only those of the waiting view, so that no hidden fighter, and no wait for a bonus attack, is among them."""
    names = list(dict.fromkeys([*outcome.waiting.awaited, *(debt.actor for debt in outcome.waiting.debts)]))
    errors = (one for one in outcome.findings if one.severity == "error" and one.post and not one.secret)
    faults = [one for one in errors if one.actor in names]
    refused = {one.actor for one in outcome.declarations if one.post and not one.accepted}
    posted = {one.actor for one in faults} | refused.intersection(outcome.waiting.awaited)
    return Late(
        silent=[name for name in names if name and name not in posted],
        mending=[name for name in names if name and name in posted],
        faults=faults,
    )
