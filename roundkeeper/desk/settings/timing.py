"""The time allowed for a round."""

from datetime import timedelta

from roundkeeper.desk.context import words
from roundkeeper.desk.forms import Shown, given
from roundkeeper.desk.settings.section import Section, saved
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.changing import fight_keys, stamp_of
from roundkeeper.setup.fight_settings import set_times


def show(fight: Fight) -> Shown:
    return {
        "deadline": in_words(fight.settings.deadline) if fight.settings.deadline is not None else "",
        "remind_before": in_words(fight.settings.remind_before),
        "is_overridden": bool(fight.ledger.first_round() and fight.ledger.open_round().deadline),
        "stamp": stamp_of(fight.config, fight_keys(fight.name, ("deadline", "remind_before"))),
    }


def save_timing(fight: Fight) -> None:
    set_times(fight, given("deadline"), given("remind_before"), given("stamp"))
    saved()


def in_words(span: timedelta) -> str:
    """Such as `parse_duration` reads back."""
    minutes, seconds = divmod(span.seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return " ".join(words("settings.span", days=span.days, hours=hours, minutes=minutes, seconds=seconds).split())


SECTION = Section("timing", show, (save_timing,))
