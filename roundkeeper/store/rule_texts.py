"""The texts that a GM has had in the editor of a fight's rules."""

from datetime import datetime
from typing import Self

from sqlite_utils import Database

from roundkeeper.store.rows import Row


class RuleText(Row):
    table = "rule_texts"
    key_columns = ("fight", "id")
    json_columns = ("typed",)

    fight: str
    id: str  # a digest of the text
    number: int  # the highest is the one in the editor
    saved: datetime
    text: str
    base: str  # a digest of the fight's own rulebook, as it was when the GM began
    sound: str  # this text, or the last before it that could be loaded
    typed: dict[str, str]  # the page's other fields

    @classmethod
    def of(cls, db: Database, fight: str) -> list[Self]:
        """The latest first."""
        return cls.select(db, "fight = ? ORDER BY number DESC", [fight])

    def forget(self, db: Database) -> None:
        db.execute("DELETE FROM rule_texts WHERE fight = ? AND id = ?", [self.fight, self.id])
