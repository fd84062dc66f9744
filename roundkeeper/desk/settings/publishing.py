"""Who posts the summary, who approves it, and who rolls the dice."""

from contextlib import suppress

from roundkeeper.config.sites import site_of
from roundkeeper.desk.forms import Shown, given
from roundkeeper.desk.settings.section import Section, save
from roundkeeper.desk.site import is_polled
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.changing import fight_keys, of_fight, stamp_of
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.registry import connect


def show(fight: Fight) -> Shown:
    can_post = False
    with suppress(BadInputError):
        can_post = is_polled(fight) and connect(site_of(fight.config, fight.settings.forum), {}).can_publish
    keys = fight_keys(fight.name, ("publish", "auto_approve", "dice"))
    return {"can_post": can_post, "stamp": stamp_of(fight.config, keys)}


def save_publishing(fight: Fight) -> None:
    is_automatic = bool(given("auto_approve"))
    save(fight, of_fight(fight.name, publish=given("publish"), auto_approve=is_automatic, dice=given("dice")))


SECTION = Section("publishing", show, (save_publishing,))
