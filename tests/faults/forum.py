"""A stand-in forum that misbehaves at random."""

import socket
import threading
import time
from dataclasses import replace
from urllib.parse import urlsplit

from roundkeeper.demo.forum.server import Reply
from roundkeeper_scraper.limits import REQUEST_SECONDS
from tests.faults.processes import Doom
from tests.faults.sites import PAGE_SIZE
from tests.standins import faults

# With one slow request before it, a post still lands within the default `resend_after`, which is what is promised.
LATEST_LANDING = 200
LONGEST_HOLD = 2000
_ERROR_PAGES = {
    "429": faults.status(429, {"Retry-After": "90"}),
    "500": faults.status(500),
    "error page with status 200": faults.status(200),
}
_READ_FAULTS = [*_ERROR_PAGES, "body cut", "body drips", "session dies", "session dies", "no reply"]
_SEND_FAULTS = [*_READ_FAULTS, "reply lost", "reply lost", "lands late", "lands late", "lands late", "500 once taken"]


class UnreliableForum:
    """A `wrap` for `serve`. Before each command, `plan` says what will go wrong in it."""

    def __init__(self, site, players, rng, fired):
        self._site, self._board, self._players, self._rng, self._fired = site, site.board, players, rng, fired
        self._held = []  # posts on their way, each with the time at which it lands
        self.sends = 0  # that reached the forum
        self.refused_as_duplicates = 0  # dm2 catches some, which is no merit of the sender's
        self.cookies = set()
        self.watchers = []  # each is shown every request as it comes
        self.plan(calm=True)

    def plan(self, *, calm, doom=None, kill=None, lag=0):
        """`kill` is called if the `doom` is to come at a request or a send. `lag` widens the room for races."""
        self._calm, self._doom, self._kill, self._lag = calm, doom, kill, lag
        self._faulty_request = 0 if calm or self._rng.random() < 0.6 else self._rng.randint(1, 9)
        self._requests, self._last_read, self._has_dripped = 0, None, False

    def pass_time(self, seconds):
        with self._board.lock:
            clock = self._board.clock
            until = clock.elapsed + seconds
            while self._held and self._held[0][0] <= until:
                lands, land = self._held.pop(0)
                clock.advance(max(lands - clock.elapsed, 0))
                land()
            clock.advance(until - clock.elapsed)

    def __call__(self, request, answer):
        time.sleep(self._lag)
        if "take" in request.query:
            request = replace(request, query=request.query | {"take": str(PAGE_SIZE)})
        with self._board.lock:
            self._requests += 1
            for watch in self.watchers:
                watch(request)
            self._delete_between_pages(request)
            kills_sender = is_send(request) and self._doom == Doom("send", 1)
            if kills_sender or self._doom == Doom("request", self._requests):
                self._kill()
            fault = self._fault_for(request, kills_sender)
            reply = self._reply(fault, request, lambda request: self._answered(request, answer, fault))
        return replace(reply, headers=reply.headers | {"Connection": "close"})

    def _answered(self, request, answer, fault):
        reply = answer(request)
        if is_send(request) and (room := self._site.room_of(request)) in self._site.held_summaries():
            self._moderate(room, fault)
        self.sends += is_send(request)
        self.refused_as_duplicates += "дубликат".encode() in reply.body
        self.cookies |= self._board.sessions
        self._players.note_served(reply.body.decode(self._site.encoding))
        return reply

    def _moderate(self, room, fault):
        """Only a sender that surely heard of the moderator has to wait for longer than `resend_after`."""
        self._fired["summary held"] += 1
        if fault == "lands late":
            self._site.release_summary(room)
        else:
            longest = LATEST_LANDING if fault or self._doom else LONGEST_HOLD
            self._later(self._rng.uniform(1, longest), lambda: self._site.release_summary(room))

    def _later(self, seconds, land):
        self._held = sorted([*self._held, (self._board.clock.elapsed + seconds, land)], key=lambda held: held[0])

    def _fault_for(self, request, kills_sender):
        if kills_sender:
            fault = self._rng.choice(["lands late", "lands late", "reply lost"])
        elif is_send(request) and not self._calm and self._rng.random() < 0.55:
            fault = self._rng.choice(_SEND_FAULTS)
        elif self._requests == self._faulty_request:
            fault = self._rng.choice(_READ_FAULTS)
        else:
            return None
        if fault == "body drips" and self._has_dripped:
            return None
        self._fired[fault] += 1
        return fault

    def _reply(self, fault, request, answer):
        match fault:
            case "session dies":
                self._board.end_sessions()
            case "lands late":
                self._later(self._rng.uniform(1, LATEST_LANDING), lambda: answer(request))
                return self._rng.choice([faults.hang_up, faults.status(504)])(request, answer)
            case "500 once taken":
                answer(request)
                return faults.status(500)(request, answer)
            case "body drips":
                self._has_dripped = True
                reply = answer(request)
                return replace(reply, chunks=self._dripping(reply.body))
        others = {"body cut": faults.cut, "no reply": faults.hang_up, "reply lost": faults.lose_reply}
        return (_ERROR_PAGES | others).get(fault, faults.behave)(request, answer)

    def _dripping(self, body):
        """No one pause is as long as a request's deadline."""
        for place in range(8):
            yield body[place : place + 1]
            time.sleep(0.002)
            self.pass_time(REQUEST_SECONDS / 6)
        yield body[8:]

    def _delete_between_pages(self, request):
        room = self._site.room_of(request) if request.method == "GET" else None
        is_further_page = room is not None and room == self._last_read
        self._last_read = room
        if is_further_page and not self._calm and self._rng.random() < 0.15 and self._players.delete_chatter(room):
            self._fired["post deleted between pages"] += 1


def is_send(request):
    has_text = b"btnSend" in request.body or b"message=" in request.body
    return request.method == "POST" and (request.path.endswith("/posts") or has_text)


def await_quiet(url):
    """Until the forum has dealt with all that a killed process had sent: virtual time must not outrun it."""
    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as probe:
        probe.shutdown(socket.SHUT_WR)
        probe.recv(1)
    for thread in threading.enumerate():
        if "process_request" in thread.name:
            thread.join()


class Phone:
    """An engine for `serve` that takes notifications, and is sometimes down."""

    def __init__(self, rng, fired):
        self._rng, self._fired = rng, fired
        self.messages = []
        self.calm = True

    def __call__(self, _board, request):
        self.messages.append(request.body.decode())
        is_down = not self.calm and self._rng.random() < 0.1
        self._fired["notification refused"] += is_down
        return Reply(500 if is_down else 200, headers={"Connection": "close"})
