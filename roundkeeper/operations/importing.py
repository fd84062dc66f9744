"""A saved page or copied text in place of a poll."""

from dataclasses import dataclass

from roundkeeper.fights.fight import Fight
from roundkeeper.fights.log import recorded
from roundkeeper.store.first_imports import first_import, keep_first_import
from roundkeeper.sync.fetching import file_news
from roundkeeper.sync.poll import absorb, prepare


@dataclass(frozen=True)
class Imported:
    added: int = 0
    changed: int = 0
    outdated: bool = False  # the file is older than what was stored, so nothing was taken from it


def import_posts(fight: Fight, data: bytes, room: str | None = None) -> Imported:
    with fight.locked(), recorded(fight, "import") as told:
        prepare(fight)
        if (news := file_news(fight, data, room)) is None:
            return Imported(outdated=True)
        absorb(fight, [news], all_read=False)
        told |= {"added": len(news.added), "changed": len(news.changed)}
    return Imported(len(news.added), len(news.changed))


def import_first(fight: Fight) -> Imported | None:
    """Takes in the page or text that the fight was set up from, if one waits. It is tried once."""
    data = first_import(fight.db, fight.name)
    with fight.transaction():
        keep_first_import(fight.db, fight.name, b"")
    return import_posts(fight, data) if data else None
