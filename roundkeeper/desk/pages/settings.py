"""A fight's settings. The page opens whatever is wrong with the fight, since this is where it is mended."""

from functools import wraps

from flask import request

from roundkeeper.desk.forms import Action, Page, Shown, given, page_url
from roundkeeper.desk.settings import (
    backup,
    forum,
    general,
    notify,
    options,
    pace,
    publishing,
    reminders,
    rooms,
    start,
    state,
    timing,
)
from roundkeeper.desk.settings.section import Section
from roundkeeper.fights.fight import Fight
from roundkeeper_resolver.records.problems import ProblemError

SECTIONS = (
    general.SECTION,
    rooms.SECTION,
    start.SECTION,
    timing.SECTION,
    reminders.SECTION,
    publishing.SECTION,
    options.SECTION,
    forum.SECTION,
    notify.SECTION,
    pace.SECTION,
    backup.SECTION,
    state.SECTION,
)


def show(fight: Fight) -> Shown:
    named = given("form") or request.args.get("at", "")
    return {
        "sections": [(section, *_shown(section, fight)) for section in SECTIONS],
        "at": next((section.name for section in SECTIONS if named.startswith(section.name)), None),
    }


def _shown(section: Section, fight: Fight) -> tuple[Shown | None, ProblemError | None]:
    try:
        return section.show(fight), None
    except ProblemError as problem:
        return None, problem


def _returning(section: Section, action: Action) -> Action:
    """What came of it is told in its own section."""

    @wraps(action)
    def act(fight: Fight) -> str:
        return action(fight) or page_url(fight, "settings", at=section.name)

    return act


Page("settings", "/settings", show, *(_returning(one, action) for one in SECTIONS for action in one.actions))
