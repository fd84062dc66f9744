"""Slow players, and what must hold of the reminders that they get."""

import re
from collections import Counter
from datetime import timedelta

from roundkeeper.demo.forum.rendering import render
from tests.faults.forum import LONGEST_HOLD, is_send
from tests.faults.machine import POLL
from tests.faults.players import NOTICE, SECRET
from tests.faults.virtual_time import START
from tests.standins.threads import MOSCOW

LAST_DAY = START + timedelta(days=24)  # the phpBB stand-in knows only March
SLOW_SEND = timedelta(minutes=5)  # a form that drips may carry a send this far into the night
_NIGHTS = [(22, 9), (23, 7), (1, 14)]


class Reminders:
    """It draws from a generator of its own, so a seed's setting is the same with it and without it."""

    def __init__(self, table, setting, players, forum, master, rng, fired):
        self._table, self._setting, self._players, self._forum = table, setting, players, forum
        self._master, self._rng, self._fired = master, rng, fired
        self._before, self._night = rng.choice([["36h"], ["40h", "30h", "6h"]]), rng.choice(_NIGHTS)
        self._owners = {}  # of the secrets that a reason may quote
        self._sent_at = []
        forum.watchers.append(self._note_send)
        table.configure(reminders=self._before, quiet_hours="{}-{}".format(*self._night), private_notes=True)

    def keep_waiting(self, names):
        """Hours go by before these declare, and one of them may write what cannot be read."""
        if not (self._setting.merging or self._setting.holds_posts):
            self._forum.pass_time(60)
            name = self._rng.choice(names)
            self._owners[self._players.stumble(name, self._rng.choice(list(self._table.board.rooms)))] = name
        for _ in range(self._rng.randint(2, 4) if self._table.clock() < LAST_DAY else 0):
            self._forum.pass_time(3600 * self._rng.uniform(4, 14))
            for _ in range(self._rng.randint(1, 3)):
                self._master.run(POLL)
                self._forum.pass_time(LONGEST_HOLD if self._setting.holds_summaries else self._rng.choice([5, 600]))

    def check(self):
        for room in self._table.board.rooms:
            texts = [one.text for one in self._table.board.posts(room) if not one.character and NOTICE.search(one.text)]
            markers = [NOTICE.search(text) for text in texts]
            assert len({marker[0] for marker in markers}) == len(markers), "a reminder is on the forum twice"
            if room in self._players.rooms:
                self._check_public(texts, Counter(marker["round"] for marker in markers if not marker["part"]))
            else:
                self._fired["notes in a private room"] += len(texts)
        for moment in self._sent_at:
            assert not (self._is_night(moment) and self._is_night(moment - SLOW_SEND)), f"a reminder went at {moment}"

    def _check_public(self, texts, by_round):
        assert max(by_round.values(), default=0) <= len(self._before), f"too many reminders: {by_round}"
        self._fired["reminders"] += by_round.total()
        for text in texts:
            assert not SECRET.search(render(text, lambda *_: "")), f"a secret is in a reminder: {text}"
            for name, words in re.findall(r'\[private="(.*?)"\](.*?)\[/private\]', text):
                assert self._setting.engine in ("dm2", "dm3"), "this forum has no private text"
                assert {self._owners.get(secret) for secret in SECRET.findall(words)} <= {name}, f"a leak: {text}"
                self._fired["secrets in private text"] += bool(SECRET.search(words))

    def _note_send(self, request):
        if is_send(request) and NOTICE.search(request.body.decode("latin-1")):
            self._sent_at.append(self._table.clock.wall())

    def _is_night(self, moment):
        begins, ends = self._night
        return (moment.astimezone(MOSCOW).hour - begins) % 24 < (ends - begins) % 24
