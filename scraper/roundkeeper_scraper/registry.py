"""The engines by name."""

from typing import Any, Protocol
from zoneinfo import ZoneInfo

from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.addresses import origin
from roundkeeper_scraper.engines.dm2.forum import Dm2
from roundkeeper_scraper.engines.dm3.forum import Dm3
from roundkeeper_scraper.engines.profiled.forum import Profiled
from roundkeeper_scraper.http import own_state
from roundkeeper_scraper.profile import Dm2Profile, ForumProfile, Profile, merged, shipped
from roundkeeper_scraper.protocol import Forum, Site, Thread

PROFILED = ("phpbb", "xenforo", "mybb", "fluxbb", "punbb", "mybb.ru", "rusff", "vbulletin", "machina")
_ENGINES: dict[str, tuple[Any, type[Profile]]] = {
    "dm2": (Dm2, Dm2Profile),
    "dm3": (Dm3, Profile),
    **dict.fromkeys((*PROFILED, "custom"), (Profiled, ForumProfile)),
}
ENGINES = tuple(_ENGINES)


class _Engine(Forum, Protocol):
    def check_address(self, address: str) -> None: ...

    def thread_key(self, thread: Thread) -> str: ...

    def is_discussion(self, address: str) -> bool: ...


def connect(site: Site, state: dict[str, Any]) -> Forum:
    return _engine(site, own_state(site, state))


def check_address(site: Site, address: str) -> None:
    _engine(site, {}).check_address(address)


def thread_key(site: Site, thread: Thread) -> str:
    """The same for any link to one thread of a forum, as far as can be told with no request."""
    return _engine(site, {}).thread_key(thread)


def is_discussion(site: Site, address: str) -> bool:
    """Whether the address alone shows it to be a game's discussion."""
    return _engine(site, {}).is_discussion(address)


def in_dialect(site: Site, bbcode: str) -> str:
    return profile_of(site).dialect.translate(bbcode)


def fits(site: Site, text: str) -> bool:
    """Whether the forum takes a post this long. `text` is in its dialect."""
    profile = profile_of(site)
    return profile.length_of(text) <= profile.longest_post


def profile_of(site: Site) -> Profile:
    """The engine's profile with the GM's overrides."""
    if site.engine not in _ENGINES:
        raise BadInputError("invalid.choice", place="engine", value=site.engine, choices=", ".join(ENGINES))
    try:
        ZoneInfo(site.timezone)
    except (KeyError, ValueError, OSError):
        raise BadInputError("forum.bad_timezone", place="timezone", value=site.timezone) from None
    return _ENGINES[site.engine][1].parse(merged(shipped(site.engine), site.profile), place="profile")


def _engine(site: Site, state: dict[str, Any]) -> _Engine:
    profile = profile_of(site)
    if site.url and not origin(site.url):
        raise BadInputError("forum.bad_url", place="url")
    engine: _Engine = _ENGINES[site.engine][0](site, profile, state)
    return engine
