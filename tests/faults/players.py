"""The players, and the true record of all that they wrote."""

import re
from dataclasses import dataclass, field, replace

from tests.faults.rules import Turn, words_of

MARKER = re.compile(r"RK(\d+)-([0-9a-f]{5})[0-9a-f]{5}")
NOTICE = re.compile(r"RK(?P<round>\d+)(?P<part>\.\d+)?-n[0-9a-f]{5}")
SECRET = re.compile(r"zq[a-z]{8}")
LABEL = re.compile(r"Запись (\d+)")


@dataclass
class Wording:
    """One version of a post."""

    secret: str | None = None  # a word of its master message
    turn: Turn | None = None
    served: bool = False  # the forum showed it to the GM's session, so it may have been seen
    due: bool = False  # it stood through a whole read that succeeded before the approval, so it must have been


@dataclass
class Written:
    label: int
    room: str
    author: str
    round: int  # by the summaries that stood before it; 0 is before the fight
    wordings: list[Wording] = field(default_factory=list)
    id: str = ""
    may_seem_early: bool = False  # the forum does not tell that it came after the last summary
    may_seem_late: bool = False  # it follows a summary that was held, and no read has seen it without that
    is_newly_released: bool = False  # by the moderator, and no poll has succeeded since
    hidden_in: "Written | None" = None  # such a post of an earlier round, which this one joined with no separator
    deleted: bool = False
    deletion_due: bool = False


class Players:
    def __init__(self, site, setting, rng):
        self._site, self._board, self._setting, self._rng = site, site.board, setting, rng
        self.posts = []
        self.secrets = set()
        self.has_begun = False
        self._minutes = {}  # of each author's last post

    @property
    def rooms(self):
        """Those that get the summaries."""
        return list(self._board.rooms)[: self._setting.rooms]

    def chat(self, author, room):
        self._write(author, room, Wording(), f"[private=Ульф]{self._secret()}[/private]")

    def declare(self, author, room, enemies, *, deadly):
        turn = Turn(defence=self._rng.randint(2, 9))
        if deadly or self._rng.random() < 0.7:
            turn = self._attack(turn, enemies, deadly=deadly)
        self._write(author, room, Wording(self._secret(), turn))

    def stumble(self, author, room):
        """A declaration that names nobody, and so changes no outcome. Returns the secret word in its target's place."""
        secret = self._secret()
        self._site.write(room, author, "Сейчас." if room in self.rooms else "", f"Атакую {secret}", [])
        self._minutes[author] = _minute(self._board.clock())
        return secret

    def think_again(self, post, enemies):
        """A pass becomes an attack with a new roll, and an attack gets a new target."""
        old = post.wordings[-1].turn
        new = replace(old, target=self._rng.choice(enemies)) if old.face else self._attack(old, enemies, deadly=False)
        post.wordings.append(Wording(self._secret(), new))
        self._site.edit(post.id, *self._content(post))

    def can_delete(self, post):
        return not (post.deleted or self._is_held(post)) and self._site.merged_with(post.room, post.id) == [post.id]

    def moderate(self, chance):
        for post in self.posts:
            if self._is_held(post) and self._rng.random() < chance:
                self._site.held_posts.remove(post.id)
                post.is_newly_released = True

    def delete(self, post):
        post.deleted = True
        self._board.delete(post.id)

    def delete_chatter(self, room):
        chatter = [post for post in self.posts if post.room == room and not post.wordings[0].secret]
        chatter = list(filter(self.can_delete, chatter))
        if chatter:
            self.delete(self._rng.choice(chatter))
        return bool(chatter)

    def declarations(self, number):
        return [post for post in self.posts if post.round == number and post.wordings[0].secret]

    def round_in(self, room):
        return max(self._summaries_before(room), default=0) + self.has_begun

    def note_served(self, page):
        words, labels = set(SECRET.findall(page)), set(map(int, LABEL.findall(page)))
        for post in self.posts:
            for wording in post.wordings:
                wording.served |= wording.secret in words if wording.secret else post.label in labels

    def note_read(self, number, deleted_before):
        """A whole read of round `number` has just succeeded."""
        for post in self.posts:
            if post.round == number:
                post.wordings[-1].due |= not post.deleted and not self._is_held(post)
                post.deletion_due |= post.label in deleted_before

    def note_waiting(self):
        """A poll has just succeeded, and the posts whose summary is still held back were seen without it."""
        for post in self.posts:
            post.is_newly_released = False
            if post.may_seem_late and not self._is_held(post) and self.round_in(post.room) == post.round:
                post.may_seem_late = False

    def wrote_this_minute(self, author):
        """dm2 has no ids, so there a post deleted and another written in one minute cannot be told from an edit."""
        return self._minutes.get(author) == _minute(self._board.clock())

    def _summaries_before(self, room):
        """The room and the post that ended each round. For a private thread, that is the earliest summary."""
        posts = [
            (one, entry) for one in self._ended_in(room) for entry in self._board.posts(one) if not entry.character
        ]
        posts.sort(key=lambda post: post[1].at, reverse=True)
        return {int(marker[1]): (one, entry) for one, entry in posts for marker in MARKER.finditer(entry.text)}

    def _ended_in(self, room):
        return [room] if room in self.rooms else self.rooms

    def _is_held(self, post):
        return post.id in self._site.held_posts

    def _was_merged_in(self, room, post):
        return self._site.merged_with(room, post)[0] != post

    def _attack(self, turn, enemies, *, deadly):
        face, damage = (9, 6) if deadly else (self._rng.randint(2, 9), self._rng.randint(1, 6))
        return replace(turn, target=self._rng.choice(enemies), face=face, damage=damage)

    def _write(self, author, room, wording, aside=""):
        post, now = Written(len(self.posts) + 1, room, author, self.round_in(room), [wording]), self._board.clock()
        post.id = self._site.write(room, author, *self._content(post, aside))
        if self._setting.holds_posts and self._rng.random() < 0.3:
            self._site.hold(room, post.id)
        is_merged_in, held = self._was_merged_in(room, post.id), self._site.held_summaries()
        if room not in self.rooms and (end := self._summaries_before(room).get(post.round - 1)):
            ended_in, summary = end
            is_undated = is_merged_in or self._was_merged_in(ended_in, summary.id)
            post.may_seem_early = is_undated or _minute(summary.at) == _minute(now)
        if is_merged_in and self._setting.merging == "no separator":
            first = self._site.merged_with(room, post.id)[0]
            host = next(one for one in self.posts if one.id == first)
            post.hidden_in = host if host.is_newly_released and host.round < post.round else None
        post.may_seem_late = any(f"RK{post.round}-" in held[one].text for one in self._ended_in(room) if one in held)
        self.posts.append(post)
        self._minutes[author] = _minute(now)

    def _content(self, post, aside=""):
        """Its story, master message and rolls."""
        rules, wording, label = self._setting.rules, post.wordings[-1], f"Запись {post.label}."
        if not wording.secret:
            return f"{label} {aside}", "", []
        story, tag = (label, wording.secret) if post.room in self.rooms else ("", f"{wording.secret}, {label}")
        return story, f"{words_of(wording.turn)}. {rules.aside.format(tag)}", rules.rolls(wording.turn)

    def _secret(self):
        self.secrets.add(word := "zq" + "".join(self._rng.choices("bcdfghjkmnpqrstvwxz", k=8)))
        return word


def _minute(moment):
    return moment.replace(second=0, microsecond=0)
