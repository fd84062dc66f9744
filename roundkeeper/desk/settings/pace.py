"""What all fights share: how often they are polled, the time zone and the desk's language."""

from roundkeeper.desk.context import words
from roundkeeper.desk.forms import Shown, given
from roundkeeper.desk.settings.section import Section, saved
from roundkeeper.desk.settings.zones import zone_choices
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.changing import stamp_of
from roundkeeper.setup.fight_settings import SHARED_KEYS, set_shared

# By the minutes between two polls.
_SCHEDULES = {
    1: "* * * * *",
    **{minutes: f"*/{minutes} * * * *" for minutes in (2, 5, 10, 15, 30)},
    60: "0 * * * *",
    **{60 * hours: f"0 */{hours} * * *" for hours in (3, 6, 12)},
}


def show(fight: Fight) -> Shown:
    schedules = {schedule: words("settings.every", minutes=minutes) for minutes, schedule in _SCHEDULES.items()}
    schedules.setdefault(fight.config.schedule, words("settings.own_schedule"))
    return {
        "schedules": schedules.items(),
        "zones": zone_choices(fight.config.timezone),
        "stamp": stamp_of(fight.config, SHARED_KEYS),
    }


def save_pace(fight: Fight) -> None:
    set_shared(fight, given("language"), given("timezone"), given("schedule"), given("stamp"))
    saved()


SECTION = Section("pace", show, (save_pace,), is_shared=True)
