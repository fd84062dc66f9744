"""A database of format 1 in mid-fight, and its forum, for every later release to open.

`python -m tests.app.format_1` makes both files anew. That is for before format 1 is released, and never after.
"""

import json
import os
import sqlite3
from contextlib import closing
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from roundkeeper.demo.forum.board import Board, Entry, Throw
from roundkeeper.demo.forum.dm3 import dm3
from roundkeeper.demo.forum.server import serve
from tests.app.table import Clock, Table
from tests.standins import faults

DUMP = Path(__file__).with_suffix(".sql")
POSTS = Path(__file__).with_suffix(".json")
ROOM = "11111111-1111-4111-8111-111111111111"


def restore(table):
    _use_the_room(table)
    for post in json.loads(POSTS.read_text("utf-8")):
        times = {key: post[key] and datetime.fromisoformat(post[key]) for key in ("at", "edited")}
        entry = Entry(**post | times | {"rolls": [Throw(**roll) for roll in post["rolls"]]})
        table.board.rooms[ROOM].posts.append(entry)
    table.clock.advance(seconds=(entry.at - table.clock()).total_seconds() + 180)
    with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db:
        db.executescript(DUMP.read_text("utf-8"))


def _use_the_room(table):
    table.room = table.board.add_room(room=ROOM)
    table.configure(rooms=[ROOM])


def _play(table, fault):
    edited, deleted = table.post("Бьорн", "Атакую Клаву", 9), table.post("Ульф", "Атакую Васю", 2)
    table.everyone_passes("Бьорн", "Ульф")
    table.poll()
    table.board.edit(edited, master_message="Атакую Васю")
    table.board.delete(deleted)
    table.rule("alias", "Бьорн", "Медведь")
    table.approve()
    table.ok("reopen", "bridge")
    table.rule("void", "Бьорн")
    table.approve("--force")

    table.post("Ульф", "Атакую Васю", 9)
    table.everyone_passes("Ульф")
    table.approve()

    table.post("Бьорн", "Атакую Клаву", 6)
    table.everyone_passes("Бьорн", "Вася")
    fault.set(faults.status(500), faults.is_post)
    table.approve()


def _make():
    clock, fault = Clock(), faults.Switch()
    board = Board(clock)
    with (
        patch.dict(os.environ, DM_PASSWORD=board.password),
        patch.multiple("roundkeeper.clock", now=clock, uptime=lambda: clock.uptime),
        TemporaryDirectory() as folder,
        serve(board, dm3, wrap=fault) as url,
    ):
        table = Table(Path(folder), board, url)
        _use_the_room(table)
        _play(table, fault)
        with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db:
            DUMP.write_text("\n".join([*db.iterdump(), "PRAGMA user_version = 1;\n"]), "utf-8")
    posts = [json.dumps(asdict(entry), default=datetime.isoformat, ensure_ascii=False) for entry in board.posts(ROOM)]
    POSTS.write_text("[\n" + ",\n".join(posts) + "\n]\n", "utf-8")


if __name__ == "__main__":
    _make()
