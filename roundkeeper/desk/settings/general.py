"""The fight's title, and the language of its summaries."""

from roundkeeper.desk.forms import Shown, given
from roundkeeper.desk.settings.section import Section, save
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.changing import fight_keys, of_fight, stamp_of
from roundkeeper_resolver.records.problems import BadInputError

LONGEST_TITLE = 200


def show(fight: Fight) -> Shown:
    return {"stamp": stamp_of(fight.config, fight_keys(fight.name, ("title", "language")))}


def save_general(fight: Fight) -> None:
    title = " ".join(given("title").split())
    if len(title) > LONGEST_TITLE:
        raise BadInputError("settings.long_title", most=LONGEST_TITLE)
    save(
        fight,
        of_fight(fight.name, title=None if title in ("", fight.name) else title, language=given("language") or None),
    )


SECTION = Section("general", show, (save_general,))
