"""A player's turn, from their posts and edits in order (D1, D7)."""

from collections.abc import Sequence
from dataclasses import replace

from roundkeeper_resolver.records.posts import Post, Roll
from roundkeeper_resolver.rulesets.history import Revision, timeline
from roundkeeper_resolver.rulesets.tactical.reader.tokens import Speaker
from roundkeeper_resolver.rulesets.tactical.reader.turn import Reading
from roundkeeper_resolver.rulesets.tactical.rolls.thrown import Thrown
from roundkeeper_resolver.rulesets.tactical.steps import CHECKED, FOR_THE_GM, MOST_STEPS, Step
from roundkeeper_resolver.rulesets.tactical.turns.agreement import (
    agrees,
    lacks_target,
    restates,
    supplied,
    with_comments,
)
from roundkeeper_resolver.rulesets.tactical.turns.turn import LateChange, Passage, Turn, read_passage, read_roll


def posted_turn(posts: Sequence[Post], speaker: Speaker, *, attacked: bool, rolls_count: bool) -> Turn:
    """`attacked`: a d10 with no words may be a defence. `rolls_count` is false when the product rolls all dice."""
    history = _History(speaker, attacked=attacked, rolls_count=rolls_count)
    for revision in timeline(posts):
        history.take(revision)
    turn = history.turn
    if not turn.steps:
        turn.undeclared = next((post for post in reversed(posts) if post.channel == "game" and not post.deleted), None)
    return turn


class _History:
    def __init__(self, speaker: Speaker, *, attacked: bool, rolls_count: bool) -> None:
        self.speaker, self.attacked, self.rolls_count = speaker, attacked, rolls_count
        self.turn = Turn()
        self.messages: list[tuple[str, tuple[Step, ...]]] = []  # each post's declaration, the last in force
        self.comments: list[Thrown] = []

    def take(self, revision: Revision) -> None:
        added = self._thrown(revision, revision.added)
        reworded = self._thrown(revision, revision.reworded)
        reading = self._message(revision, added)
        if self.turn.locked:
            self._after_the_roll(reading, [*added, *reworded])
        else:
            self._before_the_roll(revision, reading, [*added, *reworded])
            self.turn.locked = self.rolls_count and any(map(self._locks, added))
            # A bare d10 that locked nothing must not become the check of a turn declared once it is seen.
            added = [roll if self.turn.locked or roll.purpose else replace(roll, purpose="defense") for roll in added]
        self.turn.rolls += added if self.rolls_count else []

    def _thrown(self, revision: Revision, rolls: Sequence[tuple[int, Roll]]) -> list[Thrown]:
        field = "rolls.{}.comment" if revision.current else ""
        return [read_roll(roll, self.speaker, revision.post.id, field.format(place) or None) for place, roll in rolls]

    def _message(self, revision: Revision, added: Sequence[Thrown]) -> Reading:
        post = revision.post
        withdrawn = post.deleted and not any(roll.for_own_turn for roll in added) and not self._rolled_later(revision)
        if not revision.new_message or withdrawn:
            return Reading()
        seen = revision.version.master_message == post.master_message
        field = "master_message" if seen else None
        reading = read_passage(Passage.of(revision.version.master_message), self.speaker, post.id, field)
        if reading.says_more and seen:
            self.turn.says_more.append(post.id)
        return reading

    def _rolled_later(self, revision: Revision) -> bool:
        post = revision.post
        later = (roll for version in (*post.versions[revision.number :], post) for roll in version.rolls)
        return any(read_roll(roll, self.speaker, post.id, None).for_own_turn for roll in later)

    def _before_the_roll(self, revision: Revision, reading: Reading, comments: Sequence[Thrown]) -> None:
        post = revision.post.id
        if revision.new_message and self.messages and self.messages[-1][0] == post:
            self.messages.pop()
        earlier = self.messages[-1][1] if self.messages else ()
        if reading.bare and any(map(lacks_target, earlier)):
            self.messages.append((post, supplied(earlier, reading.steps)))
        elif reading.steps and not (reading.idle and earlier):
            self.messages.append(
                (post, ((*earlier, *reading.steps) if reading.adds else reading.steps)[: MOST_STEPS + 1])
            )
            self.comments = []
        self.comments += [roll for roll in comments if roll.for_own_turn]
        declared = self.messages[-1][1] if self.messages else ()
        self.turn.steps = with_comments(declared, self.comments, bare_d10_attacks=not self.attacked)
        self.comments = [roll for roll in self.comments if roll.says][-MOST_STEPS:]

    def _locks(self, roll: Thrown) -> bool:
        """Only a check or a damage roll locks the turn."""
        if roll.purpose or not roll.is_d10:
            return roll.for_own_turn
        return any(step.action in CHECKED | FOR_THE_GM for step in self.turn.steps)

    def _after_the_roll(self, reading: Reading, comments: Sequence[Thrown]) -> None:
        turn = self.turn
        said = [roll.says for roll in comments if roll.says and roll.says.targets and not agrees(roll.says, turn.steps)]
        later = reading.steps if reading.steps and not reading.idle else tuple(said)
        if not later:
            return
        before, source = turn.steps, later[0].source
        turn.changes = [change for change in turn.changes if change.supplied or not reading.steps]
        turn.steps = supplied(before, later)
        if turn.steps != before:
            turn.changes.append(LateChange(before, turn.steps, source, supplied=True))
        if not restates(later, turn.steps):
            whole = (*turn.steps, *later) if reading.adds else later
            turn.changes = [change for change in turn.changes if change.supplied]
            turn.changes.append(LateChange(turn.steps, whole[: MOST_STEPS + 1], source, supplied=False))
