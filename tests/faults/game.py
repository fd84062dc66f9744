"""One whole fight under faults, from a seed."""

import os
import random
import re
from collections import Counter
from contextlib import ExitStack
from functools import cache
from itertools import count
from unittest.mock import patch

from roundkeeper import cli
from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.server import serve
from tests.app.table import Table
from tests.faults import oracle
from tests.faults.forum import Phone, UnreliableForum
from tests.faults.machine import POLL, Machine
from tests.faults.master import Master
from tests.faults.players import NOTICE, Players
from tests.faults.reminders import Reminders
from tests.faults.rules import PLAYERS
from tests.faults.setting import Setting
from tests.faults.sites import site_for
from tests.faults.virtual_time import VirtualTime

PHONE_TOKEN = "phone-token-31415"
FAULTY_TRIES = 5  # to publish a round; then the faults stop, and a few more must do
CALM_TRIES = 8
_built_once = cache(cli.build)


def play(seed, folder, *, reminds=False):
    """Returns how often each fault fired. A broken promise is an AssertionError."""
    rng, fired = random.Random(seed), Counter()
    setting = Setting.drawn(rng)
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, DM_PASSWORD=Board.password, ROUNDKEEPER_DEBUG="1"))
        stack.enter_context(patch("roundkeeper.cli.build", _built_once))
        # A forked process would wait for ever on Apprise's pool of threads, which it does not inherit.
        stack.enter_context(patch.multiple("apprise.AppriseAsset", async_mode=False, _service_timeout=0, create=True))
        site = site_for(Board(stack.enter_context(VirtualTime().in_force()), login=Board.master), setting)
        players = Players(site, setting, random.Random(rng.random()))
        forum = UnreliableForum(site, players, random.Random(rng.random()), fired)
        phone = Phone(random.Random(rng.random()), fired)
        url = stack.enter_context(serve(site.board, site, wrap=forum))
        table = _table(folder, site, url, setting, stack.enter_context(serve(Board(), phone)))
        machine = Machine(table, forum, phone, random.Random(rng.random()), fired)
        master = Master(table, site, setting, players, machine, random.Random(rng.random()), fired)
        game = Game(table, setting, players, forum, machine, master, rng, fired)
        if reminds:
            game.reminders = Reminders(table, setting, players, forum, master, random.Random(f"slow {seed}"), fired)
        game.play()
        game.check(phone)
    return fired + Counter(setting.traits())


def _table(folder, site, url, setting, phone_url):
    table = Table(folder, site.board, url, engine=setting.engine)
    table.write_roster(setting.rules.roster())
    for _ in range(setting.rooms + setting.private_room - 1):
        table.add_room()
    for room in site.board.rooms:
        site.board.add_post(room, None, text=oracle.OPENING)
    site.configure(table)
    table.settings = {"notify": [f"{phone_url.replace('http', 'json')}/{PHONE_TOKEN}"], **table.settings}
    table.configure(ruleset=setting.rules.name, publish=setting.publish, auto_approve=setting.auto_approve)
    return table


class Game:
    def __init__(self, table, setting, players, forum, machine, master, rng, fired):
        self._table, self._setting, self._players, self._forum = table, setting, players, forum
        self._machine, self._master, self._rng, self._fired = machine, master, rng, fired
        self.reminders = None

    def play(self):
        master = self._master
        for _ in range(self._rng.randint(0, 4)):
            self._chat()
        self._forum.pass_time(120)
        self._table.configure(start=self._table.clock())
        self._players.has_begun = True
        master.look()
        if self._setting.merging:  # or nothing would tell what was added to a post from before the start
            master.run(POLL, calm=True)
        while master.status["state"] != "published":
            # Only the last closed round is watched, so no post is held back for longer.
            self._players.moderate(chance=1)
            number = master.begin_round()
            self._collect(number)
            self._publish(number)
            if self._rng.random() < 0.1 and master.reopen(number):
                self._publish(number)
        self._forum.pass_time(2 * 3600)
        assert self._machine.run(POLL, calm=True), self._machine.logs[-1]
        self._fired["rounds"] += master.status["round"]

    def check(self, phone):
        table, forum, master, players = self._table, self._forum, self._master, self._players
        assert not forum.refused_as_duplicates, "a summary was sent twice"
        assert table.fight["publish"] == "forum" or not forum.sends, "manual mode posted to the forum"
        rooms = [[one.text for one in table.board.posts(room) if one.character is None] for room in players.rooms]
        oracle.check_publications(rooms, [promise.text for promise in master.promised], master.pasted)
        last = {promise.round: promise for promise in master.promised}
        files = [table.json("export", "bridge", number) for number in last]
        oracle.check_posts(players, files)
        shown = {number: promise.fighters for number, promise in last.items() if promise.fighters}
        oracle.check_outcomes(self._setting.rules, players, files, master.orders, shown)
        for file in files:
            if last[file["round"]].unattended:
                oracle.check_unattended(self._setting.rules, players, file)
        secrets = {*players.secrets, *forum.cookies, table.board.password, PHONE_TOKEN}
        summaries = [*master.agreed, *(promise.text for promise in master.promised)]
        public = {"a summary": summaries, "a notification": phone.messages, "a log": self._machine.logs}
        oracle.check_secrecy(secrets, public)
        if self.reminders:
            self.reminders.check()
        assert self.reminders or not any(NOTICE.search(text) for room in rooms for text in room), "an unasked reminder"
        assert table.status()["state"] == "published"
        self._fired["notifications"] += len(phone.messages)

    def _collect(self, number):
        names = self._writers()
        if self.reminders:
            self.reminders.keep_waiting(names)
        for name in self._rng.sample(names, len(names)):
            if self._rng.random() < (0.95 if self._setting.auto_approve else 0.85):
                self._declare(name, number)
            if self._rng.random() < 0.5:
                self._chat()
            if self._rng.random() < 0.35:
                self._machine.upset_the_clock()
                self._master.run(POLL)
                self._tamper(number)

    def _publish(self, number):
        """The GM keeps at it until the round is over. With `auto_approve`, they first leave it to the polls."""
        self._master.look()
        for attempt in count():
            if self._master.is_over(number):
                return
            tries = FAULTY_TRIES + CALM_TRIES + self._held_parts(number)
            assert attempt < tries, f"round {number} is stuck: {self._machine.logs[-1]}"
            calm = attempt >= FAULTY_TRIES
            if calm:
                self._table.clock.set_wall_clock(0)
            else:
                self._meanwhile(number)
            self._forum.pass_time(3600 if calm else self._rng.choice([0, 5, 40, 150, 310, 310, 900]))
            self._master.act(calm=calm, is_away=self._setting.auto_approve and attempt < 2)

    def _held_parts(self, number):
        """Each that the moderator has released took a try, since the next is not sent before."""
        texts = self._table.summaries() if self._setting.holds_summaries else []
        return len(set(re.findall(rf"RK{number}\.\d+-\w+", " ".join(texts))))

    def _meanwhile(self, number):
        """Players do not wait for the GM: they write before a summary, and after its first copy."""
        self._machine.upset_the_clock()
        self._players.moderate(chance=0.4)
        if self._rng.random() < 0.2:
            self._declare(self._rng.choice(self._writers()), number)
        if self._rng.random() < 0.1:
            self._chat()
        if self._rng.random() < 0.2:
            self._tamper(number)

    def _declare(self, name, number):
        room = self._turn_to_write(name, list(self._table.board.rooms))
        if all(post.author != name for post in self._players.declarations(self._players.round_in(room))):
            self._players.declare(name, room, self._master.enemies(name), deadly=number > 1)

    def _chat(self):
        name = self._rng.choice(self._writers())
        self._players.chat(name, self._turn_to_write(name, self._players.rooms))

    def _turn_to_write(self, name, rooms):
        self._forum.pass_time(60 if self._players.wrote_this_minute(name) else self._rng.choice([1, 20, 90]))
        return self._rng.choice(rooms)

    def _tamper(self, number):
        posts = [post for post in self._players.declarations(number) if not post.deleted]
        if posts and self._rng.random() < 0.6 and not self._master.is_over(number):
            post = self._rng.choice(posts)
            if self._rng.random() < 0.7:
                self._players.think_again(post, self._master.enemies(post.author))
                self._fired["declaration edited"] += 1
            elif self._players.can_delete(post):
                self._players.delete(post)
                self._fired["declaration deleted"] += 1

    def _writers(self):
        return [name for name in self._master.standing if name in PLAYERS]
