"""Changes the settings of a fight that may be under way, and tells what that does to its open round."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from roundkeeper.config.load import load_config
from roundkeeper.config.settings import Config
from roundkeeper.config.sites import site_of
from roundkeeper.config.times import parse_duration, parse_moment
from roundkeeper.fights.beginning import can_renumber
from roundkeeper.fights.drafting import redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.log import effect_since
from roundkeeper.fights.standing import is_watched
from roundkeeper.setup.changing import Changes, Key, change_config, of_fight
from roundkeeper.setup.signing_in import needs_link
from roundkeeper.sync.connection import Connection
from roundkeeper.sync.poll import catch_up
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_scraper.profile import Dm2Profile
from roundkeeper_scraper.registry import profile_of

SHARED_KEYS: list[Key] = [("language",), ("timezone",), ("schedule",)]


@contextmanager
def reconfigured(fight: Fight, *, reread: list[ProblemError] | None = None) -> Iterator[None]:
    """Around a change of the config. A broken fight has no draft to compare, which must not stop its mending.

    With `reread`, the forum is read by the new settings, and the list is given the reason if it cannot be.
    """
    with fight.locked():
        before = None
        with suppress(ProblemError):
            before = redraft(fight) if fight.ledger.first_round() else None
        yield
        changed = Fight(load_config(fight.config.file), fight.db, fight.name)
        with suppress(ProblemError):
            redraft(changed)
            if reread is not None:
                reread += _read_again(changed)
            fight.effect = (effect_since(changed, before) if before else None) or None
            redraft(changed)


def change_fight(
    fight: Fight, changes: Changes, *, seen: str | None = None, check: Callable[[Config], object] | None = None
) -> Config:
    with reconfigured(fight):
        return change_config(fight.config.file, changes, seen=seen, check=check)


def set_times(fight: Fight, deadline: str, remind_before: str, seen: str) -> None:
    """An empty deadline is none."""
    if deadline and not parse_duration(deadline):
        raise BadInputError("settings.bad_deadline", value=deadline[:60])
    if remind_before and parse_duration(remind_before) is None:
        raise BadInputError("settings.bad_deadline", value=remind_before[:60])
    change_fight(fight, of_fight(fight.name, deadline=deadline or None, remind_before=remind_before or None), seen=seen)


def set_first_round(fight: Fight, typed: str, seen: str) -> None:
    def check(config: Config) -> None:
        if config.fights[fight.name].first_round != fight.ledger.first_round() and not can_renumber(fight):
            raise ProblemError("settings.numbered")

    if not (typed.isascii() and typed.isdecimal() and len(typed) < 7 and int(typed)):
        raise BadInputError("settings.bad_first_round", value=typed[:60])
    change_fight(fight, of_fight(fight.name, first_round=int(typed)), seen=seen, check=check)


def forum_keys(fight: Fight) -> list[Key]:
    return [("fights", fight.name, "polling"), ("forums", fight.settings.forum, "timezone")]


def set_forum(fight: Fight, zone: str, seen: str, *, polling: bool) -> list[ProblemError]:
    """Returns why the forum could not be read since, if so."""
    unread: list[ProblemError] = []
    with reconfigured(fight, reread=unread):
        if polling and needs_link(fight):
            raise BadInputError("settings.nothing_to_poll")
        change_config(fight.config.file, dict(zip(forum_keys(fight), (polling, zone or None), strict=True)), seen=seen)
    return unread


def set_shared(fight: Fight, language: str, zone: str, schedule: str, seen: str) -> None:
    old, changes = fight.config, dict(zip(SHARED_KEYS, (language, zone, schedule), strict=True))
    config = change_config(old.file, changes, seen=seen, also=_kept_times)
    for name in config.fights if (config.language, config.timezone) != (old.language, old.timezone) else ():
        with suppress(ProblemError), (other := Fight(config, fight.db, name)).locked():
            if other.ledger.first_round():
                redraft(other)


def _kept_times(old: Config, new: Config) -> Changes:
    """What was read by the old zone keeps its meaning: a start with no offset, and a forum that never tells its own."""
    kept: dict[Key, Any] = {}
    if old.timezone == new.timezone:
        return kept
    for name, fight in old.fights.items():
        if (start := parse_moment(fight.start, old.zone)) != parse_moment(fight.start, new.zone):
            kept |= of_fight(name, start=start)
    for name, forum in old.forums.items():
        with suppress(BadInputError):
            if forum.timezone is None and isinstance(profile_of(site_of(old, name)), Dm2Profile):
                kept["forums", name, "timezone"] = old.timezone
    return kept


def _read_again(fight: Fight) -> list[ProblemError]:
    if fight.settings.is_suspended or not is_watched(fight):
        return []
    try:
        catch_up(fight, Connection(fight.config, fight.db, fight.settings.forum))
    except ProblemError as problem:
        return [problem]
    with fight.transaction():
        fight.health().succeed(fight.db)
    return []
