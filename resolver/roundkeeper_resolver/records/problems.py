"""Failures that a GM reads. Each is a phrase's key and its parameters, and the templates word it."""

from typing import Any


class ProblemError(Exception):
    """Something could not be done: exit status 1. `params` never hold a secret, since they are logged."""

    def __init__(self, code: str, /, **params: Any) -> None:
        super().__init__(code, params)
        self.code = code
        self.params = params


class BadInputError(ProblemError):
    """The GM's own input is at fault: exit status 2. `place` leads to the field, and `source` names the file."""

    def __init__(self, code: str, /, *, place: str = "", source: str = "", **params: Any) -> None:
        super().__init__(code, **params)
        self.place = place
        self.source = source

    @property
    def first_key(self) -> str:
        """The one that `place` begins with."""
        return self.place.lstrip(".").partition(".")[0].partition("[")[0]
