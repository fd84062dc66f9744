"""What a section of the settings page is, and how its form is saved."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from roundkeeper.desk.context import reread_config, told
from roundkeeper.desk.forms import Action, Shown, done, given, not_done
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.changing import Changes
from roundkeeper.setup.fight_settings import change_fight
from roundkeeper_resolver.records.problems import ProblemError


@dataclass(frozen=True)
class Section:
    """Its template is `settings/<name>.html`, which gets what `show` returns as `it`.

    Its heading is the phrase `settings_section.<name>`, and the ids of its forms begin with its name.
    """

    name: str
    show: Callable[[Fight], Shown]
    actions: tuple[Action, ...] = ()
    is_shared: bool = False  # by all the fights


def save(fight: Fight, changes: Changes) -> None:
    """The form's `stamp` is `stamp_of` the same keys."""
    change_fight(fight, changes, seen=given("stamp"))
    saved()


def saved(key: str = "settings.saved", unread: Iterable[ProblemError] = (), **params: Any) -> None:
    reread_config()
    done(key, **params)
    for problem in unread:
        not_done("settings.unread", reason=told(problem))
