"""NPCs repeat their last orders in one tap."""

import pytest
from playwright.sync_api import expect

from roundkeeper.demo.forum.board import Throw
from tests.app.desk.browsing import PHONE, click, open_round
from tests.app.desk.visitor import ROUND
from tests.app.table import ROSTER, accepted

D20 = """\
Имя;Сторона;Хиты;КБ;Урон;НПС
Клава;Юг;300;12;1d6;
Вася;Юг;300;12;1d6;
Огр;Орда;200;11;2d6;да
Тролль;Орда;200;11;2d6;да
"""
TACTICAL = """\
Имя;Сторона;Хиты;КБ;Сложность;Оружие;НПС
Клава;Юг;300;6;;меч 2d6;
Вася;Юг;300;6;;меч 2d6;
Огр;Орда;200;;8;"топор 2d6; арбалет 1d6";да
Тролль;Орда;200;;8;дубина 2d6;да
"""
BOTH = [("Огр", "attack", "Клава"), ("Тролль", "attack", "Вася")]


def after_a_round(table, ruleset="d20", roster=D20, kind="declare", **orders):
    table.configure(ruleset=ruleset, dice="forum" if ruleset == "skirmish" else "roundkeeper")
    table.write_roster(roster)
    table.poll()
    for name, words in (orders or {"Огр": "Бью Клаву", "Тролль": "Бью Васю"}).items():
        table.rule(kind, name, words)
    approved = table.approve("--force")
    assert approved.status == 0, approved.err


def test_one_tap_on_a_phone(table, page, address):
    after_a_round(table)
    page.set_viewport_size(PHONE)
    open_round(page, address)
    expect(page.locator(".repeats li")).to_have_text(["Огр: атака → Клава", "Тролль: атака → Вася"])
    expect(page.get_by_role("button", name="Повторить прошлые приказы")).to_be_in_viewport(ratio=1)
    click(page, "Повторить прошлые приказы")
    expect(page.get_by_role("status")).to_contain_text("Повторено приказов: 2")
    expect(page.locator("#needs")).to_have_count(0)
    assert accepted(table.status()) == BOTH


def test_it_is_one_decision_that_undoes_whole_and_a_second_tap_adds_nothing(table, gm):
    after_a_round(table)
    offered = gm.open(ROUND)
    page = offered.press("Повторить")
    assert "ничего не повторено" in offered.press("Повторить").alert
    assert [one["kind"] for one in table.status()["decisions"]] == ["repeat"]
    page = page.press("Отменить", "#rulings")
    assert (accepted(table.status()), page.text(".repeats")) == ([], offered.text(".repeats"))


@pytest.mark.parametrize(
    ("ruling", "reason"), [(("change", "Вася", "out=да"), "(Вася) вне боя"), (("leave", "Вася"), "нет в составе")]
)
def test_a_lost_target_is_told_and_not_replaced(table, gm, ruling, reason):
    after_a_round(table)
    stale = gm.open(ROUND)
    table.rule(*ruling)
    assert "ничего не повторено" in stale.press("Повторить").alert
    page = gm.open(ROUND).press("Повторить остальные")
    assert accepted(table.status()) == BOTH[:1]
    assert reason in page.text("#needs .repeats")
    assert page.press("Записать приказы", declare=["Бью Клаву"]).text("#needs") == ""


def test_an_order_already_given_stays(table, gm):
    after_a_round(table)
    table.rule("declare", "Огр", "Бью Васю")
    gm.open(ROUND).press("Повторить")
    assert accepted(table.status()) == [("Огр", "attack", "Вася"), BOTH[1]]


def test_orders_follow_new_names(table, gm):
    after_a_round(table)
    table.rule("rename", "Огр", "Вожак")
    table.rule("rename", "Клава", "Хильда")
    gm.open(ROUND).press("Повторить")
    assert accepted(table.status()) == [("Вожак", "attack", "Хильда"), BOTH[1]]


@pytest.mark.parametrize("language", ["ru", "en"])
def test_a_tactical_turn_keeps_its_steps_and_its_weapon(table, gm, language):
    table.configure(language=language)
    after_a_round(table, "tactical", TACTICAL, Огр="Целюсь и стреляю из арбалета в Клаву", Тролль="Пою песню силы")
    table.rule("rename", "Клава", "Хильда")
    page = gm.open(ROUND).press("Повторить")
    steps = table.status()["declarations"]
    assert [(one["action"], one["things"]) for one in steps] == [("aim", {}), ("attack", {"weapon": ["арбалет"]})]
    assert steps[-1]["target"] == "Хильда"
    assert "Тролль: не повторить" in page.text(".repeats")


def test_announced_orders_are_announced_again_round_after_round(table, gm):
    after_a_round(table, "tactical", TACTICAL, "announce")
    table.configure(dice="forum")
    for rename in (("Клава", "Хильда"), ("Вася", "Ульф")):
        table.rule("rename", *rename)
        page = gm.open(ROUND)
        assert "на следующий раунд" in page.text(".repeats")
        assert page.press("Повторить прошлые приказы (2)").text(".repeats") == ""
        for name in table.status()["waiting_for"]:
            table.rule("draw", name)
        assert table.approve("--force").status == 0
    assert [(one["actor"], one["target"]) for one in table.status()["declarations"]] == [
        ("Огр", "Хильда"),
        ("Тролль", "Ульф"),
    ]


def test_where_turns_go_by_posts_the_attack_is_repeated_and_not_the_answer(table, gm):
    table.configure(ruleset="duel")
    table.write_roster("Имя;Жизнь;НПС\nКлава;60;\nОгр;60;да\n")
    table.post("Огр", "", 7, text="Огр атакует Клаву.")
    table.post("Клава", "", 9, text="Клава уклоняется.")
    table.post("Клава", "", 3, text="Клава делает выпад.")
    table.post("Огр", "", rolls=[Throw([9], hidden=True)], text="Огр уклоняется.")
    assert table.approve("--force").status == 0
    page = gm.open(ROUND)
    assert page.text(".repeats") == "Огр: атака → Клава"
    page.press("Повторить")
    assert [(one["actor"], one["action"]) for one in table.status()["declarations"]] == [("Огр", "attack")]


def test_in_freeform_the_words_are_repeated(table, gm):
    after_a_round(table, "freeform", "Имя;НПС\nКлава;\nОгр;да\n", Огр="Сторожу мост")
    page = gm.open(ROUND)
    assert page.text(".repeats") == "Огр: «Сторожу мост»"
    assert "«Сторожу мост»" in page.press("Повторить").text("#needs #outcomes")


def test_an_absent_fighter_repeats_the_gms_order_but_not_their_players(table, gm):
    table.post("Ульф", "Атакую Васю", 1)
    table.poll()
    table.rule("change", "Бьорн", "absent=да")
    after_a_round(table, "skirmish", ROSTER, Бьорн="Помогаю Ульфу")
    table.rule("change", "Ульф", "absent=да")
    assert gm.open(ROUND).text(".repeats") == "Бьорн: помощь в атаке → Ульф"
