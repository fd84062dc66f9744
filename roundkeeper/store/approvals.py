"""What the GM approved, and how far each copy of it has got."""

import json
from collections.abc import Sequence
from datetime import datetime
from itertools import product
from typing import Any, Literal

from sqlite_utils import Database

from roundkeeper import clock
from roundkeeper.store.dice_secrets import renew_dice_secret
from roundkeeper.store.drafts import Draft, parsed_draft
from roundkeeper.store.errors import decoding
from roundkeeper.store.rows import Row
from roundkeeper_resolver.records.rounds import RoundFile

Kind = Literal["summary", "call", "reminder"]
Lateness = Literal["silent", "mending"]
# Of a player with no post in a round: they were awaited, the GM gave their turn, or nothing was asked of them.
Attendance = Literal["missed", "played_for", "excused"]


class Approval(Row):
    table = "approvals"
    key_columns = ("id",)
    json_columns = ("missed", "unposted", "parts", "named")

    id: int
    fight: str
    round: int
    kind: Kind
    state: Literal["approved", "published", "cancelled", "dropped"]  # dropped: no longer true when it could go
    manual: bool  # the GM pastes it
    approved: datetime
    marker: str
    missed: list[str]  # who was still awaited: they let the round go by, or were `rejected`
    unposted: dict[str, Attendance] | None = None  # by lasting id; the first release did not keep it
    text: str
    parts: list[str]  # the posts that it makes, each ending with a marker: `text` alone, unless that is too long
    restored: bool = False  # it comes from a backup, so it is looked for on the forum and never sent
    # Of a reminder:
    due: datetime | None = None  # the set time that it answers for, unless the GM made it by hand
    sent: datetime | None = None  # the last try
    private: bool = False  # it is a note in one player's own room
    named: dict[str, Lateness] = {}

    def marker_of(self, part: int) -> str:
        return self.parts[part].split()[-1] if part < len(self.parts) - 1 else self.marker


class Copy(Row):
    """One part of an approved text in one room."""

    table = "copies"
    key_columns = ("approval", "room", "part")

    approval: int
    room: str
    part: int = 0
    intent: float | None = None  # the machine's uptime at the last send that may have reached the forum
    vanished: int = 0  # sends that the forum took and never showed
    held: bool = False  # the forum said that it awaits a moderator
    last_before: int = 0  # the serial of the last post that was seen while this one was not
    post: int | None = None  # the serial of the post that it became
    merged_at: float | None = None  # when it appeared, if that post is an older one and was its thread's last

    @property
    def is_in_doubt(self) -> bool:
        """It was sent, and has not been seen."""
        return self.post is None and (self.intent is not None or self.held)


class Approvals:
    def __init__(self, db: Database, fight: str) -> None:
        self._db = db
        self._fight = fight

    def add(self, number: int, kind: Kind, marker: str, text: str, *, manual: bool) -> Approval:
        """It goes nowhere until it is given its `plan`."""
        row = {"fight": self._fight, "round": number, "kind": kind, "state": "approved", "manual": manual}
        row |= {"approved": clock.now().isoformat(), "marker": marker, "missed": [], "text": text, "parts": [text]}
        added = self._db.table("approvals").insert(row).last_pk
        return Approval.select(self._db, "id = ?", [added])[0]

    def add_summary(self, draft: Draft, *, manual: bool) -> Approval:
        """Freezes the round's input, outcome and text."""
        approval = self.add(draft.file.round, "summary", draft.marker, draft.text, manual=manual)
        self._db.execute("UPDATE approvals SET draft = ? WHERE id = ?", [draft.model_dump_json(), approval.id])
        outcome = draft.outcome
        if outcome.finished and draft.file.dice == "roundkeeper":  # even if it is cancelled, it may have been seen
            renew_dice_secret(self._db, self._fight, draft.file.round + 1)
        # One who has moved, and is awaited only for an answer that the next round takes, has missed nothing.
        answering = {order.carried.target for order in outcome.next_orders if order.carried}
        answering &= {declaration.actor for declaration in outcome.declarations}
        return approval.save(self._db, missed=[name for name in outcome.waiting.awaited if name not in answering])

    def plan(self, approval: Approval, parts: Sequence[str], rooms: Sequence[str], last_before: int = 0) -> Approval:
        """One copy of each part for each room. Those that it had stay as they are."""
        had = {(copy.room, copy.part): copy for copy in self.copies(approval)}
        self._db.execute("DELETE FROM copies WHERE approval = ?", [approval.id])
        for room, part in product(rooms, range(len(parts))):
            new = Copy(approval=approval.id, room=room, part=part, last_before=last_before)
            had.get((room, part), new).save(self._db)
        return approval.save(self._db, parts=list(parts))

    def draft(self, approval: Approval) -> Draft:
        stored = self._db.execute("SELECT draft FROM approvals WHERE id = ?", [approval.id]).fetchone()[0]
        with decoding():
            return parsed_draft(stored)

    def part_of_draft(self, approval: Approval, path: str) -> list[dict[str, Any]]:
        """One of its lists, as JSON. A whole draft takes too long to read for every round of a fight."""
        query = "SELECT coalesce(json_extract(draft, ?), '[]') FROM approvals WHERE id = ?"
        with decoding():
            return list(json.loads(self._db.execute(query, [f"$.{path}", approval.id]).fetchone()[0]))

    def rejected(self, approval: Approval) -> list[str]:
        """Those of its `missed` who did post, but nothing that could be counted."""
        if not approval.missed:
            return []
        faults = [one for one in self.part_of_draft(approval, "outcome.declarations") if not one["accepted"]]
        faults += [one for one in self.part_of_draft(approval, "outcome.findings") if one["severity"] == "error"]
        return [name for name in approval.missed if any(one["actor"] == name and one["post"] for one in faults)]

    def pending(self) -> list[Approval]:
        return Approval.select(self._db, "fight = ? AND state = 'approved' ORDER BY id", [self._fight])

    def pending_summary(self) -> Approval | None:
        return next((approval for approval in self.pending() if approval.kind == "summary"), None)

    def of_round(self, number: int) -> list[Approval]:
        return Approval.select(self._db, "fight = ? AND round = ? ORDER BY id", [self._fight, number])

    def published_summary(self, number: int) -> Approval | None:
        """Its last correction, if it has any."""
        published = [one for one in self.of_round(number) if one.kind == "summary" and one.state == "published"]
        return published[-1] if published else None

    def published_draft(self, number: int) -> Draft | None:
        approval = self.published_summary(number)
        return self.draft(approval) if approval else None

    def all_published_summaries(self) -> list[Approval]:
        clause = "fight = ? AND state = 'published' AND kind = 'summary' ORDER BY round, id"
        return Approval.select(self._db, clause, [self._fight])

    def published_summaries(self) -> list[Approval]:
        """The last edition of each."""
        return list({one.round: one for one in self.all_published_summaries()}.values())

    def published_states(self) -> list[tuple[RoundFile, list[dict[str, Any]]]]:
        """Each round's last edition, in order: its file without the posts, and its fighters as it ended."""
        query = """
            SELECT json_remove(json_extract(draft, '$.file'), '$.posts', '$.last_round', '$.remarks'),
                   json_extract(draft, '$.outcome.fighters')
            FROM approvals WHERE id IN (
                SELECT max(id) FROM approvals WHERE fight = ? AND state = 'published' AND kind = 'summary'
                GROUP BY round
            ) ORDER BY round"""
        with decoding():
            rows = self._db.execute(query, [self._fight])
            return [(RoundFile.model_validate_json(file), json.loads(fighters)) for file, fighters in rows]

    def last_published(self) -> int:
        """The id of the latest summary or correction that was, or 0."""
        query = "SELECT max(id) FROM approvals WHERE fight = ? AND state = 'published' AND kind = 'summary'"
        return int(self._db.execute(query, [self._fight]).fetchone()[0] or 0)

    def is_held(self, approval: Approval) -> bool:
        return any(copy.held and copy.post is None for copy in self.copies(approval))

    def pending_copies(self) -> list[Copy]:
        return [copy for approval in self.pending() for copy in self.copies(approval)]

    def may_be_out(self, approval: Approval) -> bool:
        """Whether any of it is on the forum, or may be for all that is known."""
        return any(copy.post or copy.held or copy.vanished or copy.intent is not None for copy in self.copies(approval))

    def copies(self, approval: Approval) -> list[Copy]:
        return Copy.select(self._db, "approval = ? ORDER BY rowid", [approval.id])
