"""Whether the fight's forum is polled, and how its times are read."""

from roundkeeper.desk.forms import Shown, given
from roundkeeper.desk.settings.section import Section, saved
from roundkeeper.desk.settings.zones import zone_choices
from roundkeeper.desk.site import is_polled
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.changing import stamp_of
from roundkeeper.setup.fight_settings import forum_keys, set_forum
from roundkeeper.setup.signing_in import needs_link
from roundkeeper_scraper.addresses import host


def show(fight: Fight) -> Shown:
    forum = fight.config.forums[fight.settings.forum]
    return {
        "forum": forum,
        "host": "" if needs_link(fight) else host(forum.url),
        "needs_account": fight.settings.polling and not is_polled(fight),
        "zones": zone_choices(forum.timezone),
        "stamp": stamp_of(fight.config, forum_keys(fight)),
    }


def save_forum(fight: Fight) -> None:
    saved(unread=set_forum(fight, given("timezone"), given("stamp"), polling=bool(given("polling"))))


SECTION = Section("forum", show, (save_forum,))
