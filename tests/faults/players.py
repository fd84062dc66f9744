"""The players, and the true record of all that they wrote."""

import re
from dataclasses import dataclass, field

from roundkeeper.demo.forum.board import Throw

MARKER = re.compile(r"RK(\d+)-([0-9a-f]{5})[0-9a-f]{5}")
SECRET = re.compile(r"zq[a-z]{8}")
LABEL = re.compile(r"Запись (\d+)")


@dataclass(frozen=True)
class Sheet:
    side: str
    player: str
    accusative: str
    coolness: int
    weapon: int
    armor: int


SHEETS = {
    "Бьорн": Sheet("Север", "bjorn77", "Бьорна", 8, 2, 0),
    "Ульф": Sheet("Север", "ulf", "Ульфа", 7, 2, 1),
    "Клава": Sheet("Юг", "klava", "Клаву", 7, 1, 1),
    "Вася": Sheet("Юг", "vasya", "Васю", 8, 2, 0),
}
ROSTER = "Имя;Сторона;Игрок;Крутизна;Оружие;Броня\n" + "".join(
    f"{name};{sheet.side};{sheet.player};{sheet.coolness};{sheet.weapon};{sheet.armor}\n"
    for name, sheet in SHEETS.items()
)


@dataclass
class Wording:
    """One version of a post."""

    secret: str | None = None  # a word of its master message
    target: str | None = None
    face: int | None = None
    served: bool = False  # the forum showed it to the GM's session, so it may have been seen
    due: bool = False  # it stood through a whole read that succeeded before the approval, so it must have been


@dataclass
class Written:
    label: int
    id: str
    room: str
    author: str
    round: int  # by the summaries that stood before it in its room; 0 is before the fight
    wordings: list[Wording] = field(default_factory=list)
    deleted: bool = False
    deletion_due: bool = False


class Players:
    def __init__(self, board, rng):
        self._board, self._rng = board, rng
        self.posts = []
        self.secrets = set()
        self.has_begun = False
        self._minutes = {}  # of each author's last post

    def chat(self, author, room):
        self._write(author, room, Wording(), f"[private=Ульф]{self._secret()}[/private]")

    def declare(self, author, room, enemies, *, deadly):
        passes = not deadly and self._rng.random() < 0.3
        face = 9 if deadly else self._rng.randint(2, 9)
        self._write(author, room, Wording(self._secret(), *(() if passes else (self._rng.choice(enemies), face))))

    def think_again(self, post, enemies):
        """A pass becomes an attack with a new roll, and an attack gets a new target."""
        old = post.wordings[-1]
        new = Wording(self._secret(), self._rng.choice(enemies), old.face or self._rng.randint(2, 9))
        post.wordings.append(new)
        self._board.edit(post.id, master_message=_message(new), rolls=_rolls(new))

    def delete(self, post):
        post.deleted = True
        self._board.delete(post.id)

    def delete_chatter(self, room):
        chatter = [post for post in self.posts if post.room == room and not (post.deleted or post.wordings[0].secret)]
        if chatter:
            self.delete(self._rng.choice(chatter))
        return bool(chatter)

    def declarations(self, number):
        return [post for post in self.posts if post.round == number and post.wordings[0].secret]

    def round_in(self, room):
        markers = (MARKER.search(entry.text) for entry in self._board.posts(room) if entry.character is None)
        return max((int(marker[1]) for marker in markers if marker), default=0) + self.has_begun

    def note_served(self, page):
        words, labels = set(SECRET.findall(page)), set(map(int, LABEL.findall(page)))
        for post in self.posts:
            for wording in post.wordings:
                wording.served |= wording.secret in words if wording.secret else post.label in labels

    def note_read(self, number, deleted_before):
        """A whole read of round `number` has just succeeded."""
        for post in self.posts:
            if post.round == number:
                post.wordings[-1].due |= not post.deleted
                post.deletion_due |= post.label in deleted_before

    def wrote_this_minute(self, author):
        """dm2 has no ids, so there a post deleted and another written in one minute cannot be told from an edit."""
        minute = self._board.clock().replace(second=0, microsecond=0)
        return self._minutes.get(author) == minute

    def _write(self, author, room, wording, aside=""):
        label = len(self.posts) + 1
        id_ = self._board.add_post(
            room,
            author,
            SHEETS[author].player,
            f"Запись {label}. {aside}",
            master_message=_message(wording),
            rolls=_rolls(wording),
        )
        self.posts.append(Written(label, id_, room, author, self.round_in(room), [wording]))
        self._minutes[author] = self._board.clock().replace(second=0, microsecond=0)

    def _secret(self):
        self.secrets.add(word := "zq" + "".join(self._rng.choices("bcdfghjkmnpqrstvwxz", k=8)))
        return word


def _message(wording):
    action = f"Атакую {SHEETS[wording.target].accusative}" if wording.target else "Пропускаю ход"
    return f"{action}. Пароль: {wording.secret}" if wording.secret else ""


def _rolls(wording):
    return [Throw([wording.face], hidden=True)] if wording.face else []
