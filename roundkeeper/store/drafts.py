"""The latest draft of each fight. It is derived, and kept so that an unchanged round is not resolved again."""

from functools import lru_cache, partial
from textwrap import shorten
from typing import Any

from sqlite_utils import Database

from roundkeeper.store.errors import decoding
from roundkeeper.store.lines import Line, StaleWording
from roundkeeper_resolver.bbcode import plain, without_controls
from roundkeeper_resolver.records.base import Record
from roundkeeper_resolver.records.outcomes import Finding, Outcome
from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_templates.phrases import phrase

PAGE_BREAK = "\f"


class Glance(Record):
    """What the list of fights shows of a draft."""

    round: int
    draft_id: str
    waiting_for: list[str]
    errors: int
    warnings: int
    finished: bool
    winner: str | None


class Draft(Record):
    id: str
    file: RoundFile
    outcome: Outcome
    generated: str  # the templates' words
    body: str  # with the GM's edits
    marker: str
    text: str  # what goes to the forum
    changed_under_prose: list[str]  # lines that came (+) or went (-) since the GM's last edit
    result: dict[str, Any]  # the round file's output
    report: str
    rulings: list[dict[str, Any]]  # those in force, each with its wording as `message`
    destination: str = ""  # a hash of where it goes; the first release kept none
    lines: list[Line] = []  # `body` and `generated` line by line, if the GM has edits
    stale_wordings: list[StaleWording] = []  # each must be settled before approval
    edits_digest: str = ""  # of the edits as they were saved, which a late post does not change

    def with_text(self, text: str) -> "Draft":
        return self.model_copy(update={"text": text, "result": self.result | {"summary": text}})

    def headline(self, finding: Finding) -> str:
        """For a refusal, which may end up in a log, and so quotes no master message."""
        return ": ".join(filter(None, (finding.actor, phrase(self.file.language, f"kind.{finding.code}"))))

    def outline(self) -> str:
        """The lines by which two drafts are compared."""
        findings = (f"[{finding.id}] {self.headline(finding)}" for finding in self.outcome.findings)
        return "\n".join([self.body, *findings, *(line["text"] for line in self.result["trace"])])

    def questions(self, *, quoted: bool = False) -> list[str]:
        """The master messages that hold more than a declaration. What may end up in a log is not `quoted`."""
        say = partial(phrase, self.file.language, "draft_line.says" if quoted else "draft_line.says_more")
        return [
            say(actor=post.character or post.player, id=post.id, words=_words(post))
            for post in self.file.posts
            if post.id in self.outcome.says_more
        ]

    def as_seen(self) -> str:
        """The outline and the questions, and after a page break what tells two drafts apart when those do not."""
        say = partial(phrase, self.file.language)
        posts = [
            say("draft_line.post", id=post.id, actor=post.character, edits=len(post.versions), deleted=post.deleted)
            for post in self.file.posts
        ]
        rulings = [say("draft_line.ruling", id=one["id"], message=one["message"]) for one in self.rulings]
        awaited = [say("draft_line.awaited", actor=name) for name in self.outcome.waiting_for]
        return "\n".join([self.outline(), *self.questions()]) + PAGE_BREAK + "\n".join([*posts, *rulings, *awaited])

    def glance(self) -> Glance:
        severities = [finding.severity for finding in self.outcome.findings]
        return Glance(
            round=self.file.round,
            draft_id=self.id,
            waiting_for=self.outcome.waiting_for,
            errors=severities.count("error"),
            warnings=severities.count("warning"),
            finished=self.outcome.finished,
            winner=self.outcome.winner,
        )


@lru_cache(maxsize=4)
def parsed_draft(stored: str) -> Draft:
    """One page or decision reads the same few again and again. They are shared, so nothing in one is to be changed."""
    return Draft.model_validate_json(stored)


def _words(post: Post) -> str:
    said = post.master_message or post.comment or post.text
    return shorten(without_controls(plain(said).text), 1000, placeholder="…")


class DraftCache:
    def __init__(self, db: Database, fight: str) -> None:
        self._db = db
        self._fight = fight

    def key(self) -> str | None:
        """None with no draft, and empty once anything stored that it was made of has changed."""
        return self._column("key")

    def glance(self) -> Glance | None:
        stored = self._column("glance")
        with decoding():
            return Glance.model_validate_json(stored) if stored else None

    def draft(self) -> Draft | None:
        stored = self._column("draft")
        with decoding():
            return parsed_draft(stored) if stored else None

    def draft_like(self, draft: Draft) -> Draft | None:
        """The kept one, if it reads like `draft` and yet has another id."""
        query = """SELECT draft FROM drafts WHERE fight = ? AND json_valid(glance) AND json_valid(draft)
            AND json_extract(glance, '$.draft_id') != ? AND json_extract(draft, '$.body') = ?"""
        row = self._db.execute(query, [self._fight, draft.id, draft.body]).fetchone()
        try:
            return Draft.model_validate_json(row[0]) if row else None
        except ValueError:
            return None  # it is about to be replaced

    def keep(self, key: str, draft: Draft) -> None:
        row = [self._fight, key, draft.glance().model_dump_json(), draft.model_dump_json()]
        self._db.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)", row)
        self._db.execute("INSERT OR REPLACE INTO outlines VALUES (?, ?, ?)", [self._fight, draft.id, draft.as_seen()])

    def outline(self, draft_id: str) -> str | None:
        """That of any draft of the open round, to show a GM what has changed since they saw it."""
        query = "SELECT outline FROM outlines WHERE fight = ? AND id = ?"
        row = self._db.execute(query, [self._fight, draft_id]).fetchone()
        return str(row[0]) if row else None

    def outdate(self) -> None:
        """For a change that no trigger of the store's follows."""
        self._db.execute("UPDATE drafts SET key = '' WHERE fight = ?", [self._fight])

    def drop(self) -> None:
        for table in ("drafts", "outlines"):
            self._db.execute(f"DELETE FROM {table} WHERE fight = ?", [self._fight])

    def _column(self, column: str) -> str | None:
        row = self._db.execute(f"SELECT {column} FROM drafts WHERE fight = ?", [self._fight]).fetchone()
        return str(row[0]) if row else None
