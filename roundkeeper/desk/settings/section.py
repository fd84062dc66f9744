"""What a section of the settings page is, and how its form is saved."""

from collections.abc import Callable
from dataclasses import dataclass

from roundkeeper.config.settings import Config
from roundkeeper.desk.context import reread_config
from roundkeeper.desk.forms import Action, Shown, done, given
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.changing import Changes, change_config


@dataclass(frozen=True)
class Section:
    """Its template is `settings/<name>.html`, which gets what `show` returns as `it`.

    Its heading is the phrase `settings_section.<name>`, and the ids of its forms begin with its name.
    """

    name: str
    show: Callable[[Fight], Shown]
    actions: tuple[Action, ...] = ()
    is_shared: bool = False  # by all the fights


def save(fight: Fight, changes: Changes, check: Callable[[Config], object] | None = None) -> Config:
    """The form's `stamp` is `stamp_of` the same keys."""
    config = change_config(fight.config.file, changes, seen=given("stamp"), check=check)
    reread_config()
    done("settings.saved")
    return config
