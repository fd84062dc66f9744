import re
import sqlite3
from contextlib import closing

import pytest

from tests.app import format_1
from tests.app.table import fighter, finding


def listed(status):
    return [(one["id"], one["kind"]) for one in status["decisions"]]


def test_a_decision_and_its_undo_tell_what_they_changed(table):
    table.post("Бьорн", "Атакую Клаву", 9)
    before = table.poll()
    assert "Клава: выбывает → в строю" in table.ok("rule", "bridge", "void", "Бьорн")
    assert "Клава: выбывает → в строю" in table.status()["decisions"][0]["effect"]
    told = table.ok("rule", "bridge", "undo")
    assert "Отменено. Бьорн: отменить ход" in told
    assert "Клава: в строю → выбывает" in told
    assert table.status() == before


@pytest.mark.parametrize(
    ("ruling", "line"),
    [
        (["change", "Вася", "броня=2"], "Вася, броня: 0 → 2"),
        (["declare", "Вася", "пропускаю ход"], "Больше не ждём: Вася"),
        (["join", "Эйрик", "сторона=Юг", "крутизна=7"], "Эйрик: теперь в составе"),
        (["rename", "Клава", "Клавдия"], "Имя: Клава → Клавдия"),
        (["change", "Вася", "out=да", "--at-end"], "Бой заканчивается, победитель — Север"),
        (["deadline", "05.12.2026 18:00"], "→ 05.12.2026 18:00"),
    ],
)
def test_each_kind_of_change_is_told(table, ruling, line):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.poll()
    effect = table.rule(*ruling)["effect"]
    assert any(line in one for one in effect), effect
    assert ruling[0] != "rename" or effect == [line]


def test_a_decision_that_changes_nothing_yet_says_so_in_either_language(table):
    table.poll()
    assert "пока ничего не меняется" in table.ok("rule", "bridge", "options", "any_target=first")
    table.settings["language"] = "en"
    table.configure()
    assert "Вася, armor: 0 → 2" in table.ok("rule", "bridge", "change", "Вася", "armor=2")


def test_a_field_is_told_in_its_rules_own_words(table):
    table.configure(ruleset="tactical")
    table.write_roster("Имя;Сторона;Хиты;КБ\nБьорн;Север;30;6\nКлава;Юг;30;6\n")
    (line,) = table.rule("change", "Клава", "cover=half")["effect"]
    assert line.startswith("Клава, укрытие: ")
    assert not re.search("[a-z]", line)


def test_rulings_keep_their_numbers_among_other_decisions(table):
    first = table.poll()["deadline"]
    table.rule("deadline", "100h")
    table.rule("alias", "Бьорн", "Медведь")
    status = table.rule("deadline", "200h")
    assert listed(status) == [("e1", "deadline"), ("1", "alias"), ("e3", "deadline")]
    assert status["decisions"][0]["replaced_by"] == "e3"
    assert "Сначала отмените решение e3" in table.run("rule", "bridge", "undo", "e1").err
    assert fighter(table.rule("undo", "1"), "Бьорн")["aliases"] == []
    table.rule("undo", "Е3")
    assert table.rule("undo")["deadline"] == first
    assert table.run("rule", "bridge", "undo").status == 2


@pytest.mark.parametrize("is_logged", [True, False])
def test_a_dismissal_names_its_finding(table, is_logged):
    post = table.post("Бьорн", "Атакую Клаву", 2)
    table.poll()
    table.board.delete(post)
    table.rule("dismiss", finding(table.poll(), "post_deleted")["id"])
    if not is_logged:
        with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db, db:
            db.execute("DELETE FROM decisions")
    assert table.status()["rulings"][0]["message"].startswith("Снять замечание — Бьорн: ")


def test_a_replaced_ruling_is_marked_and_returns_with_the_undo(table):
    table.poll()
    table.rule("change", "Вася", "броня=2")
    assert [one["replaced_by"] for one in table.rule("change", "Вася", "броня=3")["decisions"]] == ["2", None]
    assert "заменено решением 2" in table.ok("status", "bridge")
    assert table.rule("undo")["effect"] == ["Вася, броня: 3 → 2"]


def test_a_correction_is_undone_step_by_step(table):
    table.everyone_passes()
    table.poll()
    table.rule("alias", "Бьорн", "Медведь")
    table.approve()
    published = table.poll()
    table.ok("reopen", "bridge")
    corrected = table.rule("change", "Вася", "броня=2")
    assert "Сначала отмените" in table.run("rule", "bridge", "undo", "e2").err
    table.ok("reopen", "bridge", "--cancel")
    assert table.rule("undo")["draft_id"] == corrected["draft_id"]
    table.rule("undo")
    table.rule("undo", "e2")
    assert table.status() == published


def test_a_closing_by_hand_is_undone(table):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.everyone_passes("Бьорн")
    own = table.gm_post("Клава падает. Дальше!")
    table.post("Ульф", "Атакую Васю", 2)
    before = table.poll()
    table.ok("close", "bridge", "--at", own)
    assert listed(table.status()) == [("e1", "close")]
    table.rule("undo")
    assert table.status() == before


def test_rulings_of_format_1_are_listed_and_undone(table):
    format_1.restore(table)
    with closing(sqlite3.connect(table.folder / "roundkeeper.db")) as db, db:
        # The file's own rulings are of a round long published.
        db.execute("INSERT INTO rulings SELECT fight, 3, number, made, ruling FROM rulings WHERE number = 1")
        db.execute("UPDATE rulings SET ruling = replace(ruling, 'Медведь', 'Косолапый') WHERE round = 3")
    table.clock.advance(hours=1)
    table.ok("approve", "bridge", "--cancel")
    assert listed(table.rule("deadline", "100h")) == [("1", "alias"), ("e1", "deadline")]
    assert table.rule("undo", "1")["effect"] == ["Бьорн, прозвища: Медведь, Косолапый → Медведь"]


def test_a_ruling_that_a_later_one_rests_on_is_undone_after_it(table):
    table.poll()
    table.rule("rename", "Вася", "Василий")
    table.rule("undo", table.rule("standing", "Ульф", "бью Клаву")["rulings"][-1]["id"])
    before = table.rule("join", "Вася", "крутизна=8", "сторона=Юг")
    refused = table.run("rule", "bridge", "undo", "1")
    assert (refused.status, refused.err.strip().endswith("Сначала отмените решение 4.")) == (1, True)
    assert table.status()["draft_id"] == before["draft_id"]
    table.rule("undo", "4")
    assert table.rule("undo", "1")["effect"] == ["Имя: Василий → Вася"]
