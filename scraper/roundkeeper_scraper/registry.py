"""The engines by name."""

from typing import Any

from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.engines.dm3 import Dm3
from roundkeeper_scraper.http import own_state
from roundkeeper_scraper.profile import Profile, merged, shipped
from roundkeeper_scraper.protocol import Forum, Site

ENGINES = (
    "dm2",
    "dm3",
    "phpbb",
    "xenforo",
    "mybb",
    "fluxbb",
    "punbb",
    "mybb.ru",
    "rusff",
    "vbulletin",
    "machina",
    "custom",
)


def connect(site: Site, state: dict[str, Any]) -> Forum:
    return Dm3(site, _profile(site), own_state(site, state))


def check_address(site: Site, address: str) -> None:
    Dm3(site, _profile(site), {}).check_address(address)


def in_dialect(site: Site, bbcode: str) -> str:
    return _profile(site).dialect.translate(bbcode)


def _profile(site: Site) -> Profile:
    if site.engine not in ENGINES:
        raise BadInputError("invalid.choice", place="engine", value=site.engine, choices=", ".join(ENGINES))
    return Profile.parse(merged(shipped(site.engine), site.profile), place="profile")
