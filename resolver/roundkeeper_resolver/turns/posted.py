"""A player's turn, from their posts and edits in order (D1, D7)."""

import re
from collections.abc import Sequence
from dataclasses import replace

from roundkeeper_resolver.reading.steps import MOST_STEPS, OTHER
from roundkeeper_resolver.records.posts import Post, Roll
from roundkeeper_resolver.records.readings import Quote
from roundkeeper_resolver.turns.agreement import agreed, following, is_covered, with_comments
from roundkeeper_resolver.turns.history import Revision, timeline
from roundkeeper_resolver.turns.locked import ExtraSteps, declare, rolled_for
from roundkeeper_resolver.turns.texts import Texts
from roundkeeper_resolver.turns.turn import Declared, PostedRoll, Said, Turn

_INSTEAD = re.compile(r"(?i)\b(?:заявк\w+|вместо|передумал\w*|отмен\w+|меняю (?:ход|действи\w)|instead|new turn)\b")


def posted_turn(texts: Texts, actor: str, *, attacked: bool, posts: Sequence[Post] = ()) -> Turn:
    """`attacked`: a check with no words may be a defence. `posts` are the turn's, if not all the fighter's."""
    scene = texts.rules.scene
    posts = posts or scene.posts[actor]
    builder = _TurnBuilder(texts, actor, attacked=attacked)
    for revision in timeline(posts, with_story=scene.declared_in_story):
        builder.take(revision)
    turn = builder.finish()
    turn.last_post = next((one for one in posts[::-1] if one.channel == "game" and not one.deleted), None)
    return turn


class _TurnBuilder:
    def __init__(self, texts: Texts, actor: str, *, attacked: bool) -> None:
        self._texts, self._rules, self._attacked = texts, texts.rules, attacked
        self._rolls_count = texts.rules.scene.file.dice == "forum"
        self._turn = Turn(actor)
        self._extra = ExtraSteps(self._turn, self._rules)
        self._last_said: dict[str, Said] = {}  # by post
        self._drafts: dict[str, Said] = {}  # before the roll: each post's declaration, in the order made
        self._standing = Said()  # what they come to
        self._stood: list[Declared] = []  # every aimed step that has stood
        self._comments: list[PostedRoll] = []  # on the rolls since the last declaration
        self._reworded: dict[Quote, Quote] = {}  # where an edit that changed no meaning has put the words

    def take(self, revision: Revision) -> None:
        turn, rules = self._turn, self._rules
        added, reworded = self._rolls(revision, revision.added), self._rolls(revision, revision.reworded)
        message = self._message(revision)
        if turn.locked and rules.several_steps:
            comments = (roll.said.first for roll in (*added, *reworded))
            news = [one for one in comments if one and one.targets and not is_covered(one, turn.part().steps, rules)]
            declare(turn, 1, message if message and not message.tentative else Said(tuple(news)), rules)
        elif turn.locked:
            self._extra.take(revision, message, [roll for roll in added if rules.locks(roll, ())], reworded)
        else:
            if message is not None:
                self._draft(revision.post.id, message)
            (self._lock_all if rules.several_steps else self._lock_first)(added, reworded)
            if not turn.locked:  # a bare roll must not become the check of a turn declared once it is seen
                added = [one if one.purpose else replace(one, purpose=rules.defense, is_check=False) for one in added]
        turn.rolls += added if self._rolls_count else []

    def finish(self) -> Turn:
        if not self._turn.locked:
            steps = with_comments(self._standing.steps, self._comments, self._rules, attacked=self._attacked)
            declare(self._turn, 1, replace(self._standing, steps=steps), self._rules)
            earlier = (step for step in self._stood[::-1] if steps and step.target != steps[0].target)
            self._turn.part().replaced = next(earlier, None)
        for part in self._turn.parts.values() if self._reworded else ():
            part.steps = tuple(replace(step, quotes=tuple(map(self._as_now, step.quotes))) for step in part.steps)
        return self._turn

    def _as_now(self, quote: Quote) -> Quote:
        return self._reworded.get(quote, quote)

    def _note_rewording(self, old: Said, new: Said) -> None:
        pairs = zip((*old.steps, *old.planned), (*new.steps, *new.planned), strict=True)
        moved = {was.quotes[0]: now.quotes[0] for was, now in pairs}
        self._reworded = {first: moved.get(last, last) for first, last in self._reworded.items()} | moved

    def _rolls(self, revision: Revision, rolls: Sequence[tuple[int, Roll]]) -> list[PostedRoll]:
        post, actor = revision.post, self._turn.actor
        fields = (f"rolls.{place}.comment" if post.rolls[place : place + 1] == [one] else None for place, one in rolls)
        read = [self._texts.roll(roll, actor, post.id, field) for (_, roll), field in zip(rolls, fields, strict=True)]
        return list(map(self._as_answer, read)) if post.id in self._rules.scene.answering_posts else read

    def _as_answer(self, roll: PostedRoll) -> PostedRoll:
        return replace(roll, purpose=roll.purpose or self._rules.answer_in(roll), for_own_turn=False, is_check=False)

    def _message(self, revision: Revision) -> Said | None:
        """None if that is no news. A mended typo is none once rolled, and a polished story never."""
        turn, post, version = self._turn, revision.post, revision.version
        if not revision.new_message or (post.deleted and not self._was_rolled_for(post)):
            return None
        said = self._texts.declaration(post, version, turn.actor)
        if self._only_answers(post, said):
            said = replace(said, tentative=True, talks=said.talks or bool(version.master_message))
        if version.master_message == post.master_message:
            turn.says_more += [post.id] if said.talks else []
            turn.to_the_gm += [post.id] if said.to_the_gm else []
        same = self._last_said.get(post.id, Said()) == said
        if same and said:
            self._note_rewording(self._last_said[post.id], said)
        self._last_said[post.id] = said
        if same and not turn.locked and not version.master_message and post.id in self._drafts:
            self._drafts[post.id] = said  # so that its spans point into the story as it is now
            self._refold()
            return None
        return None if same and turn.locked else said

    def _was_rolled_for(self, post: Post) -> bool:
        """Deleting a post withdraws its declaration, unless it ever held a roll for the fighter's own turn."""
        rolls = {roll.comment: roll for version in (*post.versions, post) for roll in version.rolls}
        return any(self._texts.roll(roll, self._turn.actor, post.id, None).for_own_turn for roll in rolls.values())

    def _only_answers(self, post: Post, said: Said) -> bool:
        """A post that pays a defence or a save replaces no turn, unless it plainly says so."""
        rules, purposes = self._rules, {self._rules.purpose(roll.comment) for roll in post.rolls}
        if not (said and purposes and purposes <= rules.answers and any(one != post.id for one in self._drafts)):
            return False
        aims = any(step.targets and (step.action or rules.default) in rules.attacks for step in said.steps)
        return not (aims or said.adds or _INSTEAD.search(post.master_message))

    def _draft(self, post: str, said: Said) -> None:
        if (step := self._standing.first) and step.target and self._rules.is_default(step):
            self._stood.append(step)
        old = self._withdraw(post)
        if said:
            self._drafts[post] = following(old, said, self._rules) if said.is_extra else said
            self._standing = following(self._standing, self._drafts[post], self._rules)
            self._comments = self._comments if said.tentative else []

    def _withdraw(self, post: str) -> Said:
        if old := self._drafts.pop(post, Said()):
            self._refold()
        return old

    def _refold(self) -> None:
        self._standing = Said()
        for said in self._drafts.values():
            self._standing = following(self._standing, said, self._rules)

    def _lock_all(self, added: Sequence[PostedRoll], reworded: Sequence[PostedRoll]) -> None:
        self._comments += [roll for roll in (*added, *reworded) if roll.for_own_turn]
        steps = with_comments(self._standing.steps, self._comments, self._rules, attacked=self._attacked)
        if self._rolls_count and (roll := next((one for one in added if self._rules.locks(one, steps)), None)):
            self._lock(Said(steps), roll)
        self._comments = self._comments[-2 * MOST_STEPS :]

    def _lock_first(self, added: Sequence[PostedRoll], _: Sequence[PostedRoll]) -> None:
        """With one step to a turn, a roll in a later post is a later declaration, and with no verb an attack."""
        rules = self._rules
        good = [roll for roll in added if self._rolls_count and rules.locks(roll, self._standing.steps)]
        for roll in added if self._rolls_count and not good else ():
            # A wrong die locks nothing, but its comment may be all the declaration that there is.
            own = self._drafts.get(post := roll.source.post or "", Said())
            unaimed = own.first is None or (rules.is_default(own.first) and not own.first.names_someone)
            if unaimed and roll.said.first and roll.said.first.target:
                self._draft(post, agreed(own, roll.said))
        if not good:
            return
        post, comment = good[0].source.post or "", replace(good[0].said, is_extra=False)
        message = self._withdraw(post) if next(reversed(self._drafts), None) == post else Said()
        earlier, says = self._standing, comment.first
        if message.is_extra and says and says.target:
            message = Said(planned=message.steps)
        doubts = says is not None and says.names_someone and not says.target and rules.is_default(earlier.first)
        unknown = earlier.first is not None and earlier.first.action == OTHER and not (says and says.target)
        if not message and (doubts or unknown):
            message, earlier = earlier, Said()
        own = rolled_for(agreed(message, comment), good[0], rules)
        self._lock(following(earlier, own, rules), good[0])
        for roll in good[1:]:
            self._extra.add(roll, roll.said)

    def _lock(self, said: Said, roll: PostedRoll) -> None:
        declare(self._turn, 1, said, self._rules)
        self._turn.part().roll, self._turn.locked = roll, 1
