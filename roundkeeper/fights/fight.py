"""One fight: its settings, and its part of the store."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlite_utils import Database

from roundkeeper.config.load import as_it_is_now, require_known
from roundkeeper.config.rules import AnyRuleset, Rules, load_rules
from roundkeeper.config.settings import Config
from roundkeeper.store.approvals import Approvals
from roundkeeper.store.database import open_database, transaction
from roundkeeper.store.decisions import Seen
from roundkeeper.store.drafts import DraftCache
from roundkeeper.store.fights import Ledger
from roundkeeper.store.health import Health
from roundkeeper.store.locks import fight_lock
from roundkeeper.store.posts import PostLog, StoredPost
from roundkeeper.store.rules import RulesRow
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_resolver.records.rounds import Language
from roundkeeper_templates.render import Voice


class Fight:
    """It holds a database connection, so it belongs to one thread."""

    def __init__(self, config: Config, db: Database, name: str) -> None:
        self.config = config
        self.db = db
        self.name = name
        self.settings = config.fights[name]
        self.ledger = Ledger(db, name)
        self.posts = PostLog(db, name)
        self.drafts = DraftCache(db, name)
        self.approvals = Approvals(db, name)
        self.seen: Seen | None = None  # what the GM had before them, if they decide on a page
        self.effect: list[str] | None = None  # of the last decision or undo that went through this object

    def follow(self, config: Config) -> None:
        """For an operation that has rewritten the config."""
        self.config, self.settings = config, config.fights[self.name]

    @property
    def title(self) -> str:
        return self.settings.title or self.name

    @property
    def language(self) -> Language:
        return self.settings.language or self.config.language

    @property
    def templates(self) -> Path | None:
        return self.config.path(self.settings.templates) if self.settings.templates else None

    @property
    def ruleset(self) -> AnyRuleset:
        """The open round's, whatever the config names by now."""
        if self.ledger.first_round() is None:
            return load_rules(self.config, self.name).ruleset
        return rules_in(RulesRow.of_round(self.db, self.name, self.ledger.open_round().number)).ruleset

    @property
    def voice(self) -> Voice:
        return self.voice_for(self.ruleset)

    def voice_for(self, ruleset: AnyRuleset) -> Voice:
        return Voice(self.language, ruleset.templates, self.templates, ruleset.labels)

    @property
    def summary_rooms(self) -> list[str]:
        return self.settings.summary_rooms or self.settings.rooms

    def watches(self, stored: StoredPost) -> bool:
        """A room that the GM took out of the config no longer counts."""
        rooms = (*self.settings.rooms, *self.settings.private_rooms)
        return stored.thread in rooms or stored.post.channel == "discussion"

    def is_suspended(self) -> bool:
        """By the config as it is now: the GM may have paused or removed the fight since this object was made."""
        settings = as_it_is_now(self.config).fights.get(self.name)
        return settings is None or settings.is_suspended

    def require_active(self) -> None:
        if self.is_suspended():
            raise ProblemError("settings.suspended", archived=self.settings.archived)

    def health(self) -> Health:
        return Health.of(self.db, self.name)

    def locked(self, seconds: float | None = None) -> AbstractContextManager[None]:
        """Whatever changes a fight holds this, in any process."""
        return fight_lock(self.config.path(self.config.database), self.name, seconds)

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.db)


def rules_in(row: RulesRow) -> Rules:
    return Rules(row.ruleset, row.rulebook)


@contextmanager
def open_fights(config: Config, names: Iterable[str]) -> Iterator[list[Fight]]:
    with open_database(config.path(config.database)) as db:
        yield [Fight(config, db, name) for name in names]


@contextmanager
def open_fight(config: Config, name: str) -> Iterator[Fight]:
    require_known(name, config.fights)
    with open_fights(config, [name]) as (fight,):
        yield fight
