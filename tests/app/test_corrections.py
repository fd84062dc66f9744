"""What a correction keeps, what can be paid in it, and what cancelling it leaves."""

import pytest

from roundkeeper.demo.forum.board import Throw
from tests.app.table import ROSTER, accepted, codes, fighter, finding

BAND = """\
Имя;Сторона;Хиты;КБ;НПС;Сложность;Оружие
Клава;Отряд;30;5;;;меч 1d6
Орк;Шайка;30;;да;5;топор 1d6
Гоблин;Шайка;30;;да;5;нож 1d6
"""


def defence(face, comment="защита"):
    return Throw([face], comment, hidden=True)


@pytest.fixture
def attacked(table):
    table.configure(ruleset="tactical")
    table.write_roster(BAND)
    table.poll()
    table.rule("declare", "Орк", "Бью Клаву")
    return table


def test_a_cancelled_correction_leaves_nothing_for_the_next(table):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.poll()
    table.rule("void", "Ульф")
    table.approve("--force")
    later = table.post("Вася", "Атакую Бьорна", 2)
    before = table.poll()
    table.ok("reopen", "bridge")
    published = table.status()
    for _ in range(2):
        table.rule("undo", "1")
        table.rule("void", "Бьорн")
        table.rule("take", later)
        table.write_roster(ROSTER.replace("ulf;7+", "ulf;6+"))
        table.rule("roster")
        table.ok("reopen", "bridge", "--cancel")
        assert (codes(table.status()), accepted(table.status())) == (["roster_changed"], accepted(before))
        table.write_roster(ROSTER)
        table.poll()
        table.ok("reopen", "bridge")
        for key in ("rulings", "fighters", "declarations", "findings"):
            assert table.status()[key] == published[key]


def test_cancelling_a_correction_can_itself_be_undone(table):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.approve("--force")
    table.ok("reopen", "bridge")
    corrected = table.rule("void", "Бьорн")
    table.ok("reopen", "bridge", "--cancel")
    status = table.rule("undo")
    assert (status["summary"], status["rulings"]) == (corrected["summary"], corrected["rulings"])


def test_a_defence_owed_at_a_closing_is_told_and_can_be_paid_in_the_correction(attacked):
    attacked.post("Клава", "Пропускаю ход")
    run = attacked.run("close", "bridge", "--at", attacked.gm_post("Орк замахнулся. Раунд 2."))
    assert (run.status, "без нужных бросков (Клава)" in run.err) == (0, True)
    assert "защиты" in finding(attacked.status(), "closed_with_roll_owed")["message"]
    attacked.ok("reopen", "bridge")
    attacked.post("Клава", rolls=[defence(1)])
    status = attacked.poll()
    assert (codes(status), fighter(status, "Клава")["hp"] < 30) == ([], True)
    assert attacked.approve().status == 0
    assert (codes(attacked.poll()), '"faces"' in attacked.ok("export", "bridge")) == ([], False)


def test_a_roll_that_either_round_could_use_is_asked_about(table):
    table.post("Бьорн", "Атакую Клаву")
    table.approve("--force")
    table.ok("reopen", "bridge")
    post = table.post("Бьорн", "Атакую Клаву", 9)
    assert finding(table.poll(), "roll_for_correction")["post"] == post
    assert fighter(table.rule("take", post), "Клава")["out"]


def test_a_roll_paid_in_a_cancelled_correction_goes_to_the_next_round(table):
    table.post("Бьорн", "Атакую Клаву")
    table.approve("--force")
    table.ok("reopen", "bridge")
    post = table.post("Бьорн", "", 9)
    assert fighter(table.poll(), "Клава")["out"]
    table.ok("reopen", "bridge", "--cancel")
    assert finding(table.status(), "missing_target")["post"] == post


@pytest.mark.parametrize(("check", "comment"), [("атака", "защита"), ("", "")])
def test_a_failed_defence_stands_when_a_spoiled_turn_is_declared_anew(attacked, check, comment):
    attacked.rule("undo")
    attacked.approve("--force")
    attacked.rule("declare", "Орк", "Бью Клаву")
    damage = Throw([3], "урон", sides=6, hidden=True)
    attacked.post("Клава", "Бью Гоблина", rolls=[Throw([2], check, hidden=True), damage, defence(1, comment)])
    hurt = fighter(attacked.poll(), "Клава")["hp"]
    attacked.ok("reopen", "bridge")
    attacked.rule("change", "Гоблин", "выбыл=да")
    assert attacked.approve().status == 0
    attacked.post("Клава", "Тогда бью Орка", rolls=[Throw([9], check, hidden=True), damage, defence(10, comment)])
    status = attacked.poll()
    assert hurt < 30
    assert (fighter(status, "Клава")["hp"], fighter(status, "Орк")["hp"] < 30) == (hurt, True)


@pytest.mark.parametrize(("first", "second"), [("", ""), ("", "спас"), ("спас", "спас"), ("спас", "")])
def test_a_failed_save_stands_under_a_rulebook_too(table, first, second):
    def die(face, comment="", sides=20):
        return Throw([face], comment, sides=sides, hidden=True)

    table.configure(ruleset="d20")
    table.write_roster("Имя;Сторона;Хиты;КБ;Урон;Заряды\nКлава;А;30;10;1d6;\nБьорн;Б;30;10;1d6;2\nУльф;Б;30;10;1d6;\n")
    table.approve("--force")
    table.post("Бьорн", "Огненный шар в Клаву", rolls=[Throw([3, 3, 3], sides=6, hidden=True)])
    table.post("Клава", "Бью Ульфа", rolls=[die(2), die(1, first)])
    table.poll()
    table.ok("reopen", "bridge")
    table.rule("change", "Ульф", "выбыл=да")
    table.approve()
    table.post("Клава", "Бью Бьорна", rolls=[die(19), die(4, sides=6), die(20, second)])
    status = table.poll()
    assert (fighter(status, "Клава")["hp"], fighter(status, "Бьорн")["hp"]) == (21, 26)


def test_a_correction_ends_the_fight_whatever_was_ruled_on_the_next_round(table):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.everyone_passes("Бьорн")
    table.poll()
    table.approve()
    table.rule("declare", "Ульф", "Пропускаю ход")
    table.ok("reopen", "bridge")
    table.rule("change", "Вася", "out=да", "--at-end")
    table.approve()
    assert "Бой окончен" in table.summaries()[-1]
    assert (table.poll()["state"], table.status()["round"]) == ("published", 1)
    assert table.rule("change", "Вася", "out=нет")["round"] == 2
