"""How long the GM waits for the round's page, and for the page that follows a decision."""

import gc
import statistics
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from roundkeeper.cli import GC_THRESHOLD
from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.dm3 import dm3
from roundkeeper.demo.forum.server import serve
from roundkeeper_resolver.russian.names import inflect
from tests.app.desk.visitor import ROUND, Visitor, desk_for
from tests.app.table import Clock, Table
from tests.benchmark.figures import Figure
from tests.benchmark.rounds import roster, roster_csv, turns

FIGHTERS = roster(40)
EARLIER_DECISIONS, RUNS = 3, 7


def pages():
    gc.set_threshold(GC_THRESHOLD)  # as under `run`
    with _second_round() as table:
        gm = Visitor(desk_for(table.file))
        gm.client = timed = _Timed(gm.client)
        page, opening, deciding = gm.open(ROUND), [], []
        for _ in range(EARLIER_DECISIONS + RUNS):
            page = page.press("", ".at-hand > .finding .targets")
            assert page.status == 200
            assert page.text(".banner.effect")
            deciding.append(timed.seconds)
            page = gm.open(ROUND)
            opening.append(timed.seconds)
        assert len(page.html.select(".queue li")) > 3
    yield Figure("the round's page, 40 fighters with 2,000-character posts", _median(opening), 0.3, "s")
    yield Figure("  a decision and the next page", _median(deciding), 0.6, "s")


class _Timed:
    """A client that knows how long its last request took with its redirect, apart from the visitor's own parsing."""

    def __init__(self, client):
        self.get, self.post, self.seconds = self._timed(client.get), self._timed(client.post), 0

    def _timed(self, send):
        def timed(*arguments, **options):
            began = time.perf_counter()
            response = send(*arguments, **options)
            self.seconds = time.perf_counter() - began
            return response

        return timed


def _median(seconds):
    return statistics.median(seconds[EARLIER_DECISIONS:])


@contextmanager
def _second_round():
    """No post of either round has been marked as read. Each decision has an unclear target of its own to settle."""
    board = Board(Clock(datetime.now(UTC) - timedelta(days=1)))
    with TemporaryDirectory() as folder, serve(board, dm3) as url:
        table = Table(Path(folder), board, url)
        table.write_roster(roster_csv(FIGHTERS))
        for fighter, story, message, _ in turns(FIGHTERS, 2000, seed=1):
            table.post(fighter["name"], message, 1, text=story)
        assert table.approve().status == 0
        board.clock.moment = datetime.now(UTC)
        for place, (fighter, story, message, face) in enumerate(turns(FIGHTERS, 2000, seed=2)):
            if place < EARLIER_DECISIONS + RUNS + 1:
                message = "Бью того, что слева"
            elif place in (20, 22):
                story += f"Мой удар снёс голову {inflect(FIGHTERS[1]['name'], 'dat')}, и он упал замертво."
            elif place == 30:
                message += ". Мастер, а мост выдержит телегу?"
            table.post(fighter["name"], message, face, text=story)
        assert table.poll()["round"] == 2
        yield table
