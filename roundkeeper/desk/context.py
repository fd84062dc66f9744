"""What every request knows: the desk that it came to, the config, and the GM's language."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flask import current_app, g

from roundkeeper.config.settings import Config
from roundkeeper.failures import message_of
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_templates.phrases import catalogue, phrase


@dataclass(frozen=True)
class Desk:
    config: Callable[[], Config]
    token: str = field(repr=False)
    language: str = "ru"  # until there is a config
    # The demo's players, who are told the name of each action that the GM has taken.
    players: Callable[[str], None] | None = None


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found


def config() -> Config:
    """The same one all through a request."""
    if "config" not in g:
        g.config = desk().config()
    found: Config = g.config
    return found


def language() -> str:
    return config().language if config().file.exists() else desk().language


def words(key: str, /, **params: Any) -> str:
    return phrase(language(), key, **params)


def desk_key(key: str) -> str | None:
    """The desk's own wording of a phrase that sends the GM to the command line."""
    own = "at_desk." + key.replace(".", "_")
    return own if own in catalogue(language()) else None


def told(problem: ProblemError) -> str:
    code = desk_key(problem.code) or problem.code
    params = {key: value for key, value in problem.params.items() if key != "stays_approved"}
    if isinstance(problem, BadInputError):
        place = "" if problem.place.startswith(("rulings", "--")) else problem.place
        message = message_of(language(), BadInputError(code, place=place, source=problem.source, **params))
    else:
        message = message_of(language(), ProblemError(code, **params))
    if "stays_approved" in problem.params:
        message += " " + words("desk.stays_approved")
    return sentence(message)


def sentence(text: str) -> str:
    """A message is worded to follow its place, such as a file's name, which keeps its own case."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].rstrip(":,").isalpha() else text
