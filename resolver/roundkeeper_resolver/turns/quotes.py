"""A step of a turn as the GM is shown it."""

from typing import Any

from roundkeeper_resolver.records.readings import ReadStep, recast
from roundkeeper_resolver.turns.turn import Declared


def read_step(step: Declared, **known: Any) -> ReadStep:
    """`known` is what only the ruleset can tell. Words that contradict each other are all unclear."""
    quotes = step.quotes
    if step.fault and step.fault.code in ("conflicting_declaration", "multiple_actions"):
        quotes = recast(quotes, "action", "target", to="unclear")
    elif step.fault and not step.fault.beside:
        quotes = recast(quotes, "target", to="unclear")
    read: dict[str, Any] = {
        "target": step.target,
        "targets": list(step.targets) if step.target else [],
        "post": step.source.post,
        "choices": sorted(step.choices),
        "amounts": dict(step.amounts),
        "things": {kind: list(names) for kind, names in step.things.items() if names},
        "fallbacks": list(step.fallbacks),
        "only_if_fallen": step.only_if_fallen,
        "fault": step.fault and step.fault.code,
        "quotes": list(quotes),
    }
    return ReadStep(**read | known)
