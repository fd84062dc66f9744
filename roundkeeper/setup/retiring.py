"""Pausing a fight, archiving it and removing it."""

from roundkeeper.config.settings import Config
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import standing
from roundkeeper.setup.changing import change_config, of_fight, stamp_of
from roundkeeper.setup.rooms import fights_in
from roundkeeper.store.whole_fights import erase
from roundkeeper_resolver.records.problems import ProblemError


def set_paused(fight: Fight, *, paused: bool) -> None:
    """It does not wait for the fight's lock: a poll that holds it looks at the config again before it sends."""
    change_config(fight.config.file, of_fight(fight.name, paused=paused or None))


def archive(fight: Fight) -> None:
    with fight.locked():
        _require_no_send_in_doubt(fight)
        # Nobody expects it to go out on the day that the fight is brought back. A set reminder is judged anew then.
        if any(not (approval.manual or approval.due) for approval in fight.approvals.pending()):
            raise ProblemError("settings.still_to_send")
        change_config(fight.config.file, of_fight(fight.name, archived=True))


def bring_back(fight: Fight) -> None:
    def require_free_rooms(config: Config) -> None:
        is_over = standing(fight).state == "published"
        for room in () if is_over else (*fight.settings.rooms, *fight.settings.private_rooms):
            if others := fights_in(config, fight.db, fight.name, room):
                raise ProblemError("settings.rooms_taken", title=others[0].title)

    change_config(fight.config.file, of_fight(fight.name, archived=None), check=require_free_rooms)


def removal_stamp(fight: Fight) -> str:
    """It tells this fight from a later one of its name, and from itself a round later."""
    return f"{stamp_of(fight.config, [('fights', fight.name)])}.{fight.approvals.last_published()}"


def remove(fight: Fight, seen: str) -> None:
    """Its table in the config and its rows go together. No file is deleted: it may be the GM's own, or shared."""
    with fight.locked(), fight.transaction():
        _require_no_send_in_doubt(fight)
        if seen != removal_stamp(fight):
            raise ProblemError("settings.changed_before_removal")
        erase(fight.db, fight.name)
        change_config(fight.config.file, {("fights", fight.name): None})


def _require_no_send_in_doubt(fight: Fight) -> None:
    if any(copy.is_in_doubt for copy in fight.approvals.pending_copies()):
        raise ProblemError("settings.in_doubt")
