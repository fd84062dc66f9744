"""Whole fights through the installed command."""

import json
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.dm3 import dm3
from roundkeeper.demo.forum.server import serve
from tests.app.table import COMMAND, Clock, Table, accepted, codes, fighter, finding
from tests.standins.dm2 import Dm2, discussion_url, room_url


@pytest.fixture(params=["dm2", "dm3"])
def two_rooms(request, tmp_path):
    board = Board(Clock(datetime.now(UTC) - timedelta(hours=6)))
    with serve(board, Dm2(fixed_size=3) if request.param == "dm2" else dm3) as url:
        table = Table(tmp_path, board, url, engine=request.param, installed=True)
        south = table.add_room()
        if request.param == "dm2":
            rooms = [room_url(url, board, room) for room in (table.room, south)]
            table.configure(rooms=rooms, game=None, discussion=discussion_url(url, board, "abcde"))
        yield table, south


def test_three_rounds_in_two_rooms(two_rooms):
    table, south = two_rooms
    table.gm_post("Раунд 1. Жду заявок.")
    table.post("Бьорн", "", 6, comment="Получай!", text="Бьорн поднял топор.")
    table.post("Ульф", "Помогаю бородатому. Пароль: ландыш", text="Ульф встал рядом.")
    table.post("Клава", "Атакую Ульфа", 2, room=south, text="Клава прицелилась.")
    table.post("Вася", "Пропускаю ход", room=south, text="Вася пригнулся.")
    assert "Получай!" in table.ok("check")
    assert codes(table.poll()) == ["missing_target", "unknown_target"]

    # A mended declaration, and a ruling.
    table.post("Бьорн", "Это была атака по Клаве", text="Топор пошёл вниз.")
    table.rule("declare", "Ульф", "Помогаю Бьорну")
    assert table.approve().status == 0
    assert table.summaries() == table.summaries(south)
    assert "Клава выбыла из боя" in table.summaries()[0] or "Клава выведена из строя" in table.summaries()[0]

    # The GM sums the second round up by hand, and the players go on.
    table.post("Бьорн", "Атакую Васю", 2, text="Бьорн развернулся.")
    table.post("Ульф", "Подбираю оружие Клавы", text="Ульф нагнулся.")
    table.post("Вася", "Атакую Бьорна", 3, room=south, text="Вася замахнулся.")
    table.gm_post("Все промахнулись, Ульф подобрал пулемёт. Раунд 3.")
    table.post("Бьорн", "Атакую Васю", 9, text="Бьорн пошёл в атаку.")
    table.post("Ульф", "Помогаю Бьорну", text="Ульф зашёл сбоку.")
    table.ok("close", "bridge", "--at", finding(table.poll(), "maybe_closed")["post"])
    status = table.status()
    assert (status["round"], fighter(status, "Ульф")["weapon"], status["waiting_for"]) == (3, 1, ["Вася"])

    # A correction: Ульф never picked it up.
    table.ok("reopen", "bridge")
    table.rule("void", "Ульф")
    assert table.approve().status == 0
    status = table.poll()
    assert (status["round"], fighter(status, "Ульф")["weapon"], codes(status)) == (3, 2, [])
    assert accepted(status) == [("Бьорн", "attack", "Вася"), ("Ульф", "assist", "Бьорн")]

    table.post("Вася", "Пропускаю ход", room=south, text="Вася зажмурился.")
    assert table.approve().status == 0
    assert (table.poll()["state"], table.status()["winner"]) == ("published", "Север")
    assert len(table.summaries()) == len(table.summaries(south)) == 3
    assert "ландыш" not in "".join(table.summaries())
    past = [(one["by_hand"], one["corrections"], one["fallen"]) for one in table.json("history", "bridge")["rounds"]]
    assert past == [(False, 0, ["Клава"]), (False, 1, []), (False, 0, ["Вася"])]


def test_the_demo_shows_what_it_promises(tmp_path):
    done = subprocess.run([COMMAND, "demo", "--json"], cwd=tmp_path, capture_output=True, check=True)
    steps = json.loads(done.stdout)["steps"]
    found = [one["code"] for step in steps for one in step.get("findings", [])]
    assert found == ["missing_target", "result_leak", "changed_after_roll"]
    first, second, third = (step["summary"] for step in steps if step["step"] == "published")
    assert "помощь Деда Ермолая" in first
    assert "Броня Тихона повреждена" in first
    assert "друг друга" in second
    assert all(words in third for words in ("раж", "подбирает оружие Кривого Фрола", "Бой окончен"))
    assert list(tmp_path.iterdir()) == []
