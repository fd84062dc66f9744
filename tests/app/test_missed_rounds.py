import sqlite3
from contextlib import closing

import pytest

from roundkeeper.config.load import load_config
from roundkeeper.fights.absences import absences
from roundkeeper.fights.fight import open_fight
from tests.app.phones import listening
from tests.app.table import codes, fighter, finding


def play_without(table, *names):
    table.everyone_passes(*names)
    assert table.approve("--force").status == 0


def counts(table):
    """In a row, and in all."""
    with open_fight(load_config(table.file), "bridge") as fight:
        return {name: (len(one.run), one.in_all) for name, one in absences(fight).items()}


def test_a_post_ends_a_run_even_if_it_cannot_be_counted(table):
    play_without(table, "Вася", "Клава")
    play_without(table, "Вася", "Клава")
    table.post("Клава", "Бью жирного", 5)
    play_without(table, "Вася", "Клава")
    assert counts(table) == {"Вася": (3, 3), "Клава": (0, 2)}
    assert (table.status()["missed_in_a_row"], codes(table.status())) == ({"Вася": 3}, [])


def test_rounds_that_the_first_release_published_are_counted(table):
    play_without(table, "Вася", "Клава")
    table.post("Клава", "Бью жирного", 5)
    table.rule("absent", "Вася")
    play_without(table, "Вася", "Клава")
    with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db, db:
        db.execute("UPDATE approvals SET unposted = 'null'")
    assert counts(table) == {"Вася": (1, 1), "Клава": (0, 1)}


def test_the_gms_turn_for_a_silent_player_is_a_miss_but_not_for_one_marked_absent(table):
    table.poll()
    table.rule("declare", "Вася", "Пропускаю ход")
    play_without(table, "Вася")
    table.rule("absent", "Вася")
    table.rule("declare", "Вася", "Помогаю Клаве")
    play_without(table, "Вася")
    assert counts(table) == {"Вася": (1, 1)}
    table.rule("absent", "Вася", "--back")
    play_without(table, "Вася")
    assert counts(table) == {"Вася": (2, 2)}


def test_counts_follow_a_renaming_a_correction_and_an_undone_closing(table):
    play_without(table, "Вася")
    table.rule("rename", "Вася", "Василий")
    play_without(table, "Вася")
    assert counts(table) == {"Василий": (2, 2)}
    table.ok("reopen", "bridge")
    table.rule("absent", "Василий")
    assert table.approve().status == 0
    assert counts(table) == {"Василий": (1, 1)}
    table.ok("close", "bridge", "--at", table.gm_post("Итоги своими словами."))
    assert counts(table)["Бьорн"] == (1, 1)
    table.rule("undo")
    assert counts(table) == {"Василий": (1, 1)}


def test_the_limit_is_told_once_for_each_run(table, monkeypatch):
    table.configure(missed_limit=2)
    raised = []
    with listening(table, monkeypatch) as (phone, _):
        for is_away in (True, True, True, False, True, True):
            play_without(table, *["Вася"] * is_away)
            raised.append(codes(table.poll()) == ["missed_limit"])
        assert raised == [False, True, False, False, False, True]
        assert sum("вашего предела — Вася" in message for message in phone.take()) == 2
    assert "пропущено 2 раунда подряд" in finding(table.status(), "missed_limit")["message"]
    table.post("Вася", "Пропускаю ход")
    assert codes(table.poll()) == []


@pytest.mark.parametrize(("choice", "is_awaited", "is_out"), [(1, False, False), (2, False, True), (3, True, False)])
def test_a_limit_that_is_set_late_is_told_and_each_choice_settles_it(table, choice, is_awaited, is_out):
    play_without(table, "Вася")
    play_without(table, "Вася")
    table.configure(missed_limit=1)
    status = table.rule("fix", finding(table.poll(), "missed_limit")["id"], choice)
    assert (codes(status), "Вася" in status["waiting_for"]) == ([], is_awaited)
    assert fighter(status, "Вася")["out"] == is_out
    assert codes(table.rule("undo")) == ["missed_limit"]
