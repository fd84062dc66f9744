"""Resolves a round file, and remembers the last few outcomes.

A decision is tried against the round without it and with it. The last draft was the first, and the next is the second.
"""

from dataclasses import dataclass, field
from functools import lru_cache

from roundkeeper_resolver import resolve as resolver
from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.rounds import RoundFile


@dataclass(frozen=True)
class _Asked:
    text: str
    file: RoundFile = field(compare=False)


def resolve(file: RoundFile) -> Outcome:
    """The outcome may be shared, so nothing in it is to be changed."""
    return _outcome(_Asked(repr(file.model_dump()), file))


@lru_cache(maxsize=8)
def _outcome(asked: _Asked) -> Outcome:
    return resolver.resolve(asked.file)
