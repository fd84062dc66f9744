"""Reminders to late players, and the limit of missed rounds."""

from roundkeeper import clock
from roundkeeper.config.settings import MOST_REMINDERS
from roundkeeper.config.sites import site_of
from roundkeeper.desk.forms import Shown, given
from roundkeeper.desk.reminders import reminders_of
from roundkeeper.desk.settings.section import Section, save
from roundkeeper.desk.settings.timing import in_words
from roundkeeper.fights.fight import Fight
from roundkeeper.setup import reminders
from roundkeeper.setup.changing import fight_keys, of_fight, stamp_of
from roundkeeper_scraper.private_text import has_private_text

_KEYS = ("reminders", "quiet_hours", "private_notes", "missed_limit")


def show(fight: Fight) -> Shown:
    settings, draft = fight.settings, fight.drafts.draft()
    before = settings.reminders or reminders.suggested(settings)
    has_tag = has_private_text(site_of(fight.config, settings.forum))
    return {
        "stamp": stamp_of(fight.config, fight_keys(fight.name, _KEYS)),
        "before": ", ".join(map(in_words, before)),
        "most": MOST_REMINDERS,
        "night": [f"{one:%H:%M}" for one in settings.quiet_hours],
        "now": f"{clock.now().astimezone(fight.config.zone):%H:%M}",
        "private_place": "private_text" if has_tag else "private_rooms" if settings.private_rooms else None,
        "chase": reminders_of(fight, draft) if draft and settings.reminders else None,
    }


def save_reminders(fight: Fight) -> None:
    before = reminders.reminder_times(fight.settings, given("before")) if given("is_on") else None
    changes = of_fight(
        fight.name,
        reminders=before,
        quiet_hours=reminders.quiet_hours(given("night_begins"), given("night_ends")),
        private_notes=bool(given("private_notes")),
        missed_limit=reminders.missed_limit(given("limit")),
    )
    save(fight, changes)


SECTION = Section("reminders", show, (save_reminders,))
