"""The way to a backup, whose pages serve all the fights and an empty desk too."""

from roundkeeper.desk.forms import Shown
from roundkeeper.desk.settings.section import Section
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.backup.restoring import replaced_states


def show(fight: Fight) -> Shown:
    return {"earlier": replaced_states(fight.config)}


SECTION = Section("backup", show, is_shared=True)
