"""What an idle poll costs, with a long history and with many fights."""

import sqlite3
import threading
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from roundkeeper.demo.forum.board import Board, Throw
from roundkeeper.demo.forum.dm3 import dm3
from roundkeeper.demo.forum.server import Reply, serve
from tests.app.table import Clock, Table
from tests.benchmark.figures import Figure, median_of_command, medians, run_installed
from tests.benchmark.rounds import roster, roster_csv, turns
from tests.standins import faults
from tests.standins.dm2 import discussion_url, dm2, room_url

FIGHTERS = roster(40)
FIGHTS = 500


def history():
    for engine in ("dm3", "dm2"):
        with _fight_with_history(engine, 300) as short, _fight_with_history(engine, 3000) as long:
            requests = [_requests_of_a_poll(table) for table in (short, long)]
            seconds = medians(lambda: short.ok("poll"), lambda: long.ok("poll"), runs=21)
        # A page of the room, a page of the discussion, and two for the forum.
        yield Figure(f"{engine}: requests in an idle poll, 300 posts of history", requests[0], 4)
        yield Figure(f"{engine}: requests in an idle poll, 3,000 posts of history", requests[1], requests[0])
        yield Figure(f"{engine}: an idle poll's time at 10 times the history", seconds[1] / seconds[0], 1.2, "times")


def sweep(count=FIGHTS):
    with _table("dm3") as table, serve(Board(), lambda *_: Reply(200)) as phone:
        table.settings = {"notify": [phone.replace("http", "json")], **table.settings}
        _add_fights(table, count, posts=39)
        table.ok("poll")
        table.board.requests.clear()
        with _drafts_counted(table) as redrafted:
            seconds, megabytes = run_installed("--config", table.file, "poll")
            yield Figure(f"an idle sweep of {count} fights", seconds, 30, "s")
            yield Figure("  its peak memory", megabytes, 250, "MB")
            yield Figure("  its requests", len(table.board.requests), 2 * count + 2)
            yield Figure("  fights resolved again", redrafted(), 0)
        yield Figure("--help", median_of_command("--help"), 0.3, "s")
        yield Figure(f"status, {count} fights", median_of_command("--config", table.file, "status"), 0.8, "s")
        one = median_of_command("--config", table.file, "status", "fight0")
        yield Figure(f"status of one fight among {count}", one, 0.8, "s")


def fairness():
    yield Figure("fights never read in 3 polls of 12, when a limit lets 4 through", _never_read(), 0)
    yield Figure("fights held up by another forum that hangs", _held_up(), 0)


def _never_read():
    limit = faults.Switch()
    with _table("dm3", limit) as table:
        _add_fights(table, 12, posts=1)
        table.ok("poll")
        unread = set(table.board.rooms) - {table.room}
        limit.set(faults.status(429), lambda _: len(table.board.requests) > 8)
        for _ in range(3):
            table.board.requests.clear()
            table.run("poll")
            unread -= {room for room in unread for _, path in table.board.requests[:8] if room in path}
        return len(unread)


def _held_up():
    """The hung forum answers only once the other has been read, or ten seconds have passed."""
    all_read, unread_by_then = threading.Event(), []

    def hang(request, answer):
        all_read.wait(10)
        unread_by_then.append(len(unread))
        return faults.hang_up(request, answer)

    def watch(request, answer):
        unread.difference_update(request.path.split("/"))
        if not unread:
            all_read.set()
        return answer(request)

    with _table("dm3", watch) as table, serve(Board(), dm3, wrap=hang) as hung_url:
        _add_fights(table, 5, posts=1)
        unread = set(table.board.rooms) - {table.room}
        table.settings["forums"]["hung"] = table.forum | {"url": hung_url}
        table.settings["fights"] = {"stuck": table.fight | {"forum": "hung"}, **table.settings["fights"]}
        table.configure()
        table.run("poll")
    return unread_by_then[0]


@contextmanager
def _table(engine, wrap=None):
    board = Board(Clock(datetime.now(UTC) - timedelta(days=30)))
    forum = _Remembering({"dm3": dm3, "dm2": dm2}[engine])
    with TemporaryDirectory() as folder, serve(board, forum, wrap=wrap) as url:
        table = Table(Path(folder), board, url, engine=engine)
        table.write_roster(roster_csv(FIGHTERS))
        if engine == "dm2":
            table.configure(game=None, rooms=[room_url(url, board, table.room)])
            table.configure(discussion=discussion_url(url, board, "abcde"))
        yield table


class _Remembering:
    """Renders a page once for as long as its forum is unchanged, so that the stand-in's own time counts for little."""

    def __init__(self, engine):
        self._engine, self._replies = engine, {}

    def __call__(self, board, request):
        if request.method != "GET":
            self._replies.clear()
            return self._engine(board, request)
        key = (board.clock(), request.path, *request.query.items(), request.headers.get("Cookie"))
        if key not in self._replies:
            self._replies[key] = self._engine(board, request)
        return self._replies[key]


@contextmanager
def _fight_with_history(engine, posts):
    """Its rounds of 100 posts were played through roundkeeper, so the history is in the store too."""
    with _table(engine) as table:
        table.write_roster(roster_csv(FIGHTERS[:10]))
        # dm2 serves whole pages of 200, so posts from before the fight leave the last one half full in any history.
        for _ in range((100 - posts) % 200):
            table.board.add_post(table.room, None, text="Тишина.", at=table.clock() - timedelta(days=1))
        for _ in range(posts // 100):
            for place in range(99):
                table.clock.advance(minutes=2)
                fighter = FIGHTERS[place % 10]
                table.board.add_post(table.room, fighter["name"], fighter["player"], "Ждёт своего часа.")
            table.ok("approve", "bridge", "--yes", "--force", "--draft", table.poll()["draft_id"])
        _post_turns(table, table.room, FIGHTERS[:10], 9)
        table.poll()
        yield table


def _add_fights(table, count, *, posts):
    fights = table.settings["fights"] = {}
    for number in range(count):
        game = "".join("abcdefghij"[int(digit)] for digit in f"{number:05}")
        room = table.board.add_room(game)
        fighters = [fighter | {"player": f"{fighter['player']}{game}"} for fighter in FIGHTERS]
        (table.folder / f"{game}.csv").write_text(roster_csv(fighters), encoding="utf-8")
        fights[f"fight{number}"] = table.fight | {"game": game, "rooms": [room], "roster": f"{game}.csv"}
        _post_turns(table, room, fighters, posts, seed=number)
    table.configure()


def _post_turns(table, room, fighters, count, seed=0):
    for fighter, text, message, face in list(turns(fighters, 1000, seed))[:count]:
        table.clock.advance(seconds=61)
        rolls = [Throw([face], hidden=True)]
        table.board.add_post(room, fighter["name"], fighter["player"], text, master_message=message, rolls=rolls)


def _requests_of_a_poll(table):
    table.board.requests.clear()
    table.ok("poll")
    return len(table.board.requests)


@contextmanager
def _drafts_counted(table):
    with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db:
        db.executescript(
            "CREATE TABLE redrafted (fight);"
            "CREATE TRIGGER counted AFTER INSERT ON drafts BEGIN INSERT INTO redrafted VALUES (NEW.fight); END"
        )
        yield lambda: db.execute("SELECT count(*) FROM redrafted").fetchone()[0]
