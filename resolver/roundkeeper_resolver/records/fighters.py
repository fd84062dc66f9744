"""What a fighter and a fight's options have under every rule system. Each ruleset extends both."""

from typing import Annotated, Literal

from pydantic import StringConstraints

from roundkeeper_resolver.records.base import Record

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Gender = Literal["m", "f", "n", "plural"]
Case = Literal["gen", "dat", "acc", "ins", "loc"]


class Fighter(Record):
    name: Name
    side: Name | None = None
    aliases: list[Name] = []
    player: Name | None = None
    authors: list[Name] = []  # other characters or accounts whose posts are this fighter's
    gender: Gender | None = None  # None: guessed from the name
    forms: dict[Case, Name] = {}  # cases in which the guess is wrong
    absent: bool = False
    out: bool = False

    @property
    def team(self) -> str:
        """A fighter with no side is a side of one."""
        return self.side or self.name


class Options(Record):
    conduct: bool = True  # check public text for C1 to C5
