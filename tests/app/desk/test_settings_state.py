"""Pausing, archiving and removing."""

import sqlite3
from contextlib import closing

from roundkeeper.config.load import load_config
from roundkeeper.setup.changing import change_config, of_fight
from roundkeeper.worker.sweep import sweep
from tests.app.desk.visitor import DRAFT, ROUND, SETTINGS
from tests.app.phones import listening
from tests.app.test_publishing import is_reply
from tests.standins import faults


def rows_by_table(table):
    with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: rows for name in names if (rows := db.execute(f"SELECT * FROM {name}").fetchall())}


def remove(gm):
    return gm.open(SETTINGS).press("Удалить навсегда", sure="1")


def test_a_paused_fight_is_left_alone_until_it_is_resumed(table, gm, monkeypatch):
    with listening(table, monkeypatch) as (phone, _):
        table.configure(auto_approve=True)
        table.poll()
        begun_with, open_page = load_config(table.file), gm.open(ROUND)
        gm.open(SETTINGS).press("Поставить на паузу")
        table.everyone_passes()
        table.clock.advance(days=3)
        table.board.requests.clear()
        assert sweep(begun_with, ["bridge"]) == {}
        assert table.poll()["paused"]
        assert "на паузе" in open_page.press("Опросить форум").alert
        assert "на паузе" in table.run("poll", "bridge").err
        assert "на паузе" in table.approve("--force").err
        assert (table.board.requests, phone.take()) == ([], [])
        assert all("на паузе" in gm.open(path).text("body") for path in ("/", ROUND, DRAFT))
        page = gm.open("/").press("Снять с паузы")
        assert (page.path, "Срок раунда истёк" in page.text("[role=status]")) == (ROUND, True)
        table.poll()
        assert len(table.summaries()) == 1


def test_a_pause_in_the_middle_of_a_poll_stops_its_send(table, fault):
    def pause(request, answer):
        change_config(table.file, of_fight("bridge", paused=True))
        return answer(request)

    table.everyone_passes()
    draft_id = table.poll()["draft_id"]
    fault.set(pause)
    assert "на паузе" in table.run("approve", "bridge", "--yes", "--draft", draft_id).err
    assert table.summaries() == []


def test_an_archived_fight_frees_its_room_and_comes_back(table, gm):
    table.everyone_passes()
    table.approve()
    table.settings["fights"]["ford"] = table.fight | {"rooms": [table.board.add_room()], "title": "Брод"}
    table.configure()
    gm.open(SETTINGS).press("Убрать в архив")
    home = gm.open("/")
    assert ("bridge" in home.text(".fights"), "Раунд 1" in home.follow("bridge").text()) == (False, True)
    link = f"{table.url}/game/abcde/rooms/{table.room}"
    ford = gm.open("/fights/ford/settings").press("Добавить", "#rooms", link=link)
    assert "теперь идёт бой «Брод»" in home.press("Вернуть из архива").alert
    ford.press("Убрать", "#rooms li:nth-child(2)")
    assert home.press("Вернуть из архива").path == ROUND
    assert (table.poll()["round"], table.status()["archived"]) == (2, False)


def test_removing_leaves_no_row_and_touches_no_other_fight(table, gm, monkeypatch):
    with listening(table, monkeypatch):
        other = table.board.add_room()
        table.settings["fights"]["ford"] = table.fight | {"rooms": [other]}
        table.configure(dice="roundkeeper")
        table.post("Клава", "Атакую Бьорна", 9, room=other)
        table.ok("poll", "ford")
        before, begun_with = rows_by_table(table), load_config(table.file)
        table.everyone_passes()
        table.ok("poll", "bridge")
        table.rule("options", "show_dice=true")
        table.ok("approve", "bridge", "--yes", "--draft", table.status()["draft_id"])
        assert "поставьте галочку" in gm.open(SETTINGS).press("Удалить навсегда").alert
        page = remove(gm)
        sweep(begun_with, ["bridge"])
    assert (page.path, page.text("[role=status]")) == ("/", "Бой «bridge» удалён.")
    after = rows_by_table(table)
    assert after | {"sessions": None} == before | {"sessions": None}
    assert (list(load_config(table.file).fights), (table.folder / "bridge.csv").exists()) == (["ford"], True)
    assert gm.open(SETTINGS).status == 404


def test_a_page_of_another_fight_still_learns_of_new_posts_after_a_removal(table, gm):
    other = table.board.add_room()
    table.settings["fights"]["ford"] = table.fight | {"rooms": [other]}
    table.configure()
    table.everyone_passes()
    table.poll()
    news = gm.open("/fights/ford/").html.body["data-news"]
    remove(gm)
    table.post("Клава", "Атакую Бьорна", 9, room=other)
    table.ok("poll")
    assert "Атакую Бьорна" in gm.client.get(news).json["posts"]


def test_a_reminder_that_could_not_go_does_not_stop_archiving(table, gm, fault):
    table.configure(reminders="24h")
    table.clock.advance(hours=25)
    fault.set(faults.status(403), is_reply)
    assert table.run("poll").status
    fault.set(faults.behave)
    gm.open(SETTINGS).press("Убрать в архив")
    assert (table.poll()["archived"], table.summaries()) == (True, [])
    table.clock.advance(hours=48)
    gm.open("/").press("Вернуть из архива")
    assert (table.poll()["announcements"], table.summaries()) == ([], [])


def test_an_old_tab_removes_nothing(table, gm):
    old = gm.open(SETTINGS)
    table.everyone_passes()
    table.approve()
    assert "не удалён" in old.press("Удалить навсегда", sure="1").alert
    assert remove(gm).text(".fights") == gm.open("/").text(".empty")


def test_a_send_in_doubt_stops_removing_and_archiving(table, gm, fault):
    table.everyone_passes()
    table.poll()
    fault.set(faults.hang_up, faults.is_post)
    assert table.approve().status
    assert "неизвестно" in remove(gm).alert
    assert "неизвестно" in gm.open(SETTINGS).press("Убрать в архив").alert
    assert table.status()["state"] == "approved"
