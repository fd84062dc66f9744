"""One whole fight under faults, from a seed."""

import os
import random
from collections import Counter
from contextlib import ExitStack
from functools import cache
from unittest.mock import patch

from roundkeeper import cli
from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.dm3 import dm3
from roundkeeper.demo.forum.server import serve
from tests.app.table import Table
from tests.faults import oracle
from tests.faults.forum import PAGE_SIZE, Phone, UnreliableForum
from tests.faults.machine import POLL, Machine
from tests.faults.players import MARKER, ROSTER, SHEETS, Players
from tests.faults.virtual_time import VirtualTime
from tests.standins.dm2 import dm2, room_url

PHONE_TOKEN = "phone-token-31415"
FAULTY_TRIES = 5  # to publish a round; then the faults stop, and a few more must do
CALM_TRIES = 5
_built_once = cache(cli.build)


def play(seed, folder):
    """Returns how often each fault fired. A broken promise is an AssertionError."""
    rng, fired = random.Random(seed), Counter()
    engine = rng.choice(["dm3", "dm2"])
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, DM_PASSWORD=Board.password, ROUNDKEEPER_DEBUG="1"))
        stack.enter_context(patch("roundkeeper.cli.build", _built_once))
        # A forked process would wait for ever on Apprise's pool of threads, which it does not inherit.
        stack.enter_context(patch.multiple("apprise.AppriseAsset", async_mode=False, _service_timeout=0, create=True))
        board = Board(stack.enter_context(VirtualTime().in_force()))
        players = Players(board, random.Random(rng.random()))
        forum = UnreliableForum(board, players, random.Random(rng.random()), fired)
        phone = Phone(random.Random(rng.random()), fired)
        url = stack.enter_context(serve(board, {"dm3": dm3, "dm2": dm2}[engine], wrap=forum))
        table = _table(folder, board, url, engine, stack.enter_context(serve(Board(), phone)), rng)
        machine = Machine(table, forum, phone, random.Random(rng.random()), fired)
        game = Game(table, players, forum, machine, rng, fired)
        game.play()
        game.check(phone)
    return fired + Counter([engine, f"publish = {table.fight['publish']}", f"rooms: {len(board.rooms)}"])


def _table(folder, board, url, engine, phone_url, rng):
    table = Table(folder, board, url, engine=engine)
    table.write_roster(ROSTER)
    if rng.random() < 0.5:
        table.add_room()
    if engine == "dm2":
        table.forum["profile"] = {"page_size": PAGE_SIZE}
        table.configure(game=None, rooms=[room_url(url, board, room) for room in board.rooms])
    table.settings = {"notify": [f"{phone_url.replace('http', 'json')}/{PHONE_TOKEN}"], **table.settings}
    table.configure(publish="forum" if rng.random() < 0.75 else "manual")
    return table


class Game:
    def __init__(self, table, players, forum, machine, rng, fired):
        self._table, self._players, self._forum, self._machine = table, players, forum, machine
        self._rng, self._fired = rng, fired
        self._rooms = list(table.board.rooms)
        self._standing = list(SHEETS)
        self._approved = {}  # by its text, each `status` that the GM said yes to
        self._promised = []  # the texts that were then reported as approved or published, and not withdrawn
        self._pasted = set()

    def play(self):
        for _ in range(self._rng.randint(0, 4)):
            self._chat()
        self._forum.pass_time(120)
        self._table.configure(start=self._table.clock())
        self._players.has_begun = True
        number = 0
        while len({SHEETS[name].side for name in self._standing}) > 1:
            number += 1
            self._collect(number)
            self._publish(number)
            if self._rng.random() < 0.1:
                self._table.ok("reopen", "bridge")
                self._fired["corrections"] += 1
                self._publish(number)
            self._standing = [one["name"] for one in self._approved[self._promised[-1]]["fighters"] if not one["out"]]
        self._forum.pass_time(2 * 3600)
        assert self._machine.run(POLL, calm=True), self._machine.logs[-1]
        self._fired["rounds"] += number

    def check(self, phone):
        table, forum = self._table, self._forum
        assert not forum.refused_as_duplicates, "a summary was sent twice"
        assert table.fight["publish"] == "forum" or not forum.sends, "manual mode posted to the forum"
        oracle.check_publications(table.board, self._approved, self._promised, self._pasted)
        shown = list({self._approved[text]["round"]: self._approved[text] for text in self._promised}.values())
        files = [table.json("export", "bridge", status["round"]) for status in shown]
        oracle.check_posts(self._players, files)
        oracle.check_outcomes(self._players, files, shown)
        secrets = {*self._players.secrets, *forum.cookies, table.board.password, PHONE_TOKEN}
        public = {"a summary": self._approved, "a notification": phone.messages, "a log": self._machine.logs}
        oracle.check_secrecy(secrets, public)
        assert table.status()["state"] == "published"
        self._fired["notifications"] += len(phone.messages)

    def _collect(self, number):
        for name in self._rng.sample(self._standing, len(self._standing)):
            if self._rng.random() < 0.85:
                self._declare(name, number)
            if self._rng.random() < 0.5:
                self._chat()
            if self._rng.random() < 0.35:
                self._read(POLL, number)
                self._tamper(number)

    def _publish(self, number):
        """The GM approves what `status` shows, and keeps at it until the round is over."""
        status = self._table.status()
        for attempt in range(FAULTY_TRIES + CALM_TRIES):
            calm = attempt >= FAULTY_TRIES
            if calm:
                self._table.clock.set_wall_clock(0)
            else:
                self._meanwhile(number)
            self._forum.pass_time(3600 if calm else self._rng.choice([0, 5, 40, 150, 310, 310, 900]))
            if status["state"] == "approved":
                self._see_through(status, calm=calm)
                status = self._table.status()
            else:
                status = self._approve(status, calm=calm)
            if status["round"] > number or status["state"] == "published":
                return
        raise AssertionError(f"round {number} is stuck: {self._machine.logs[-1]}")

    def _approve(self, status, *, calm):
        self._approved[status["summary"]] = status
        deleted = self._deleted()
        self._machine.run(_approval(status), calm=calm)
        after = self._table.status()
        if after["round"] > status["round"] or after["state"] in ("approved", "published"):
            self._promised.append(status["summary"])
            self._players.note_read(status["round"], deleted)
        return after

    def _see_through(self, status, *, calm):
        marker = MARKER.search(status["summary"])[0]
        lacking = [room for room in self._rooms if all(marker not in text for text in self._table.summaries(room))]
        if not calm and self._rng.random() < 0.1:
            # Only with a forum that can be read is a withdrawal sure that nothing has landed.
            if self._machine.run(POLL, calm=True) and self._machine.run(("approve", "bridge", "--cancel"), calm=True):
                self._promised.pop()
                self._fired["approvals withdrawn"] += 1
            return
        if status["to_paste"] and lacking:
            text = self._rng.choice([status["summary"], f"Бой кипит, итоги своими словами. {marker}"])
            self._pasted.add(text)
            self._table.board.add_post(self._rng.choice(lacking), None, text=text)
        self._machine.run(self._rng.choice([POLL, POLL, _approval(status)]), calm=calm)

    def _meanwhile(self, number):
        """Players do not wait for the GM: they write before a summary, and after its first copy."""
        self._machine.upset_the_clock()
        if self._rng.random() < 0.2:
            self._declare(self._rng.choice(self._standing), number)
        if self._rng.random() < 0.1:
            self._chat()
        if self._rng.random() < 0.2:
            self._tamper(number)

    def _read(self, command, number):
        self._machine.upset_the_clock()
        deleted = self._deleted()
        if self._machine.run(command):
            self._players.note_read(number, deleted)

    def _declare(self, name, number):
        room = self._turn_to_write(name)
        if all(post.author != name for post in self._players.declarations(self._players.round_in(room))):
            self._players.declare(name, room, self._enemies(name), deadly=number > 1)

    def _chat(self):
        name = self._rng.choice(self._standing)
        self._players.chat(name, self._turn_to_write(name))

    def _turn_to_write(self, name):
        self._forum.pass_time(60 if self._players.wrote_this_minute(name) else self._rng.choice([1, 20, 90]))
        return self._rng.choice(self._rooms)

    def _tamper(self, number):
        posts = [post for post in self._players.declarations(number) if not post.deleted]
        if posts and self._rng.random() < 0.6:
            post = self._rng.choice(posts)
            if self._rng.random() < 0.7:
                self._players.think_again(post, self._enemies(post.author))
                self._fired["declaration edited"] += 1
            else:
                self._players.delete(post)
                self._fired["declaration deleted"] += 1

    def _enemies(self, name):
        return [other for other in self._standing if SHEETS[other].side != SHEETS[name].side]

    def _deleted(self):
        return {post.label for post in self._players.posts if post.deleted}


def _approval(status):
    return "approve", "bridge", "--yes", "--force", "--draft", status["draft_id"]
