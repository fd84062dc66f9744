"""What every request knows: the desk that it came to, the config, and the GM's language."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from flask import abort, current_app, g

from roundkeeper.config.rules import AnyRuleset
from roundkeeper.config.settings import Config
from roundkeeper.desk.plain_words import in_plain_words
from roundkeeper.failures import DESK, message_of
from roundkeeper.fights.fight import Fight, open_fight
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_templates.phrases import catalogue, key_at, phrase, sentence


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


def named_fight(name: str) -> AbstractContextManager[Fight]:
    """The one that the address names."""
    if name not in config().fights:
        abort(404)
    return open_fight(config(), name)


def language() -> str:
    """Before there is a config, a page may speak the language that the GM has just chosen for it."""
    if "is_set_up" not in g:  # every phrase asks
        g.is_set_up = config().file.exists()
    return config().language if g.is_set_up else str(g.get("language", desk().language))


def reread_config() -> None:
    """For a request that has written the file."""
    g.pop("config", None)
    g.pop("is_set_up", None)


def speak_of(ruleset: AnyRuleset) -> None:
    """For the rest of the request, these rules' own words outrank the catalogue's."""
    g.labels = ruleset.labels


def words(key: str, /, **params: Any) -> str:
    return phrase(language(), key, labels=g.get("labels", {}), **params)


def desk_key(key: str) -> str:
    """The desk's own wording of a phrase that sends the GM to the command line, or else the phrase itself."""
    return key_at(DESK, language(), key)


def told(problem: ProblemError) -> str:
    return sentence(message_of(language(), in_plain_words(problem, word_for, language()), DESK))


def word_for(key: str) -> str | None:
    """The phrase, if the catalogue or the rules have one."""
    return words(key) if key in catalogue(language()) or key in g.get("labels", {}) else None
