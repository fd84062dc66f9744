import re
from pathlib import Path

import pytest

import roundkeeper_scraper
from roundkeeper_resolver.bbcode import escape
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.addresses import origin
from roundkeeper_scraper.profile import DicePlugin, Dm2Profile, ForumProfile
from roundkeeper_scraper.protocol import Site
from roundkeeper_scraper.registry import ENGINES, check_address, connect, in_dialect, profile_of
from roundkeeper_templates.phrases import catalogue
from tests.scraper.helpers import failure

URL = "https://forum.example"
SHIPPED = [engine for engine in ENGINES if engine != "custom"]


@pytest.mark.parametrize("engine", SHIPPED)
def test_addresses(engine):
    example = profile_of(Site(engine)).example
    site = Site(engine, origin(example) or URL)
    check_address(site, example)
    assert failure(BadInputError, check_address, site, f"{site.url}/index.php").code == "forum.bad_address"
    assert failure(BadInputError, check_address, site, "https://other.example/").code == "forum.foreign_address"


@pytest.mark.parametrize(
    ("engine", "profile", "place"),
    [
        ("phpbb", {"autor": "b"}, "profile"),
        ("phpbb", {"post": "div["}, "profile.post"),
        ("phpbb", {"post": ""}, "profile.post"),
        ("phpbb", {"thread_pattern": "("}, "profile.thread_pattern"),
        ("phpbb", {"page_url": "?p={number}"}, "profile.page_url"),
        ("phpbb", {"rolls": [{"pattern": "d6"}]}, "profile.rolls[0].pattern"),
        ("phpbb", {"time": ""}, "profile.time"),
        ("dm2", {"page_size": 0}, "profile.page_size"),
        ("custom", {}, "profile.post"),
        ("phpBB4", {}, "engine"),
    ],
)
def test_a_bad_profile_names_its_place(engine, profile, place):
    assert failure(BadInputError, connect, Site(engine, URL, profile=profile), {}).place == place


def test_a_bad_url_or_zone_names_its_place():
    assert failure(BadInputError, connect, Site("dm3", "dm.am"), {}).place == "url"
    assert failure(BadInputError, connect, Site("dm3", URL, timezone="Moscow"), {}).place == "timezone"


@pytest.mark.parametrize(
    ("engine", "sent"),
    [
        ("dm2", "[b]Счёт[/b]\n[spoiler][ul][li][strike]а[/strike][/li][/ul][/spoiler]б"),
        ("dm3", '[spoiler text="Счёт"][ul][li][strike]а[/strike][/li][/ul][/spoiler]б'),
        ("xenforo", '[spoiler="Счёт"][list][*][s]а[/s][/list][/spoiler][color=red]б[/color]'),
        ("phpbb", "[b]Счёт[/b]\n[quote][list][*]а[/list][/quote][color=red]б[/color]"),
        ("rusff", '[spoiler="Счёт"][s]а[/s]\n[/spoiler][color=red]б[/color]'),
    ],
)
def test_dialects(engine, sent):
    canonical = "[spoiler=Счёт][ul][li][strike]а[/strike][/li][/ul][/spoiler][color=red]б[/color]"
    assert in_dialect(Site(engine), canonical) == sent


@pytest.mark.parametrize("engine", SHIPPED)
@pytest.mark.parametrize("name", ["[b]x", "[/noparse][img]x", "[/PLAIN][url=x]", "[\u202e/noparse][hide]", "[[b]b]"])
def test_escaped_text_is_inert_in_every_dialect(engine, name):
    site = Site(engine)
    inert = profile_of(site).dialect.tags.get("noparse", "noparse") or "none"
    assert "[" not in re.sub(rf"(?i)\[{inert}\].*?\[/{inert}\]", "", in_dialect(site, escape(name)))


def test_every_problem_has_words_and_every_wording_is_used():
    source = "".join(
        file.read_text(encoding="utf-8") for file in Path(roundkeeper_scraper.__file__).parent.rglob("*.py")
    )
    for language in ("ru", "en"):
        worded = {key for key in catalogue(language) if key.startswith("forum.")}
        assert worded == set(re.findall(r'"(forum\.\w+)"', source))


def test_the_manual_has_every_engine_and_profile_key():
    manual = (Path(__file__).parents[2] / "docs" / "forums.md").read_text(encoding="utf-8")
    names = {*ENGINES, *ForumProfile.model_fields, *Dm2Profile.model_fields, *DicePlugin.model_fields}
    assert {name for name in names if f"`{name}`" not in manual} == set()
