"""The words that were read, and steps retargeted or dropped in place."""

import pytest
from playwright.sync_api import expect

from roundkeeper.demo.forum.board import Throw
from roundkeeper.desk import steps
from roundkeeper.desk.steps import anchor_of
from tests.app.desk.browsing import PHONE, open_round
from tests.app.desk.visitor import ROUND
from tests.app.table import accepted, codes, fighter

TACTICAL = """\
Имя;Сторона;Игрок;НПС;Хиты;КБ;Сложность;Действия;Ближний бой;Позиция;Оружие
Бьорн;Север;bjorn77;;30;5;;2;5;0;меч 1d6
Ульф;Север;ulf;;30;5;;1;5;0;меч 1d6
Орк;Юг;;да;30;;8;1;0;0;топор 1d6
Тролль;Юг;;да;30;;8;1;0;0;топор 1d6
Гоблин;Юг;;да;30;;8;1;0;0;топор 1d6
Шаман;Юг;;да;30;;8;1;0;5;топор 1d6
"""
TWO_BLOWS = """\
title = "Два удара"
actions = 2
out_when = "жизнь == 0"
[[field]]
name = "hp"
header = "Жизнь"
[[action]]
name = "attack"
words = ["бить"]
target = "enemy"
roll = "1d10"
do = ["цель.жизнь -= бросок"]
[[action.choice]]
name = "сильно"
words = ["сильно"]
"""
LIVES = "Имя;Сторона;Игрок;Жизнь\nБьорн;Север;bjorn77;30\nКлава;Юг;klava;30\nВася;Юг;vasya;30\n"


def row(name, turn=None):
    return f"#{anchor_of(name, turn)}"


def marked(page, within):
    return [(one["class"][1], one.get_text(), one.get("data-step")) for one in page.html.select(f"{within} .bb .read")]


def offered(page, within):
    return [option["value"] for option in page.html.select(f"{within} option") if option["value"]]


def polled(table, gm):
    table.poll()
    return gm.open(ROUND)


def under(table, ruleset, roster):
    table.write_roster(roster)
    table.configure(ruleset=ruleset)


def lost(table):
    return {one["name"]: 30 - one["hp"] for one in table.status()["fighters"] if one["hp"] < 30}


def blow(check, damage, at=""):
    return [Throw([check], f"атака {at}", hidden=True), Throw([damage], f"урон {at}", sides=6, hidden=True)]


def test_the_words_are_marked_on_the_round_the_fighters_page_and_in_a_card(table, gm):
    table.post("Бьорн", "[quote]Бью Васю[/quote]Ну что ж. БЬЁТ [b]Кла[/b]ву <i>! Если она выбыла, то Васю", 3)
    table.post("Ульф", "Атакую жирного", 3)
    page = polled(table, gm)
    read = [("action", "БЬЁТ"), ("target", "Кла"), ("target", "ву")]
    read += [("condition", "Если она выбыла"), ("fallback", "Васю")]
    for shown, within in ((page, row("Бьорн")), (page.follow("Бьорн"), ".post")):
        assert [one[:2] for one in marked(shown, within)] == read
        assert "запасная цель — Вася" in shown.text(".step") and "<i>!" in shown.text(within)
    assert marked(page, ".finding.error .post") == [("action", "Атакую", None), ("unclear", "жирного", None)]
    assert (page.text(".finding.error .step .result"), page.steps(row("Ульф"))) == (
        "не засчитано",
        ["атака → выберите цель"],
    )


def test_a_long_story_is_cut_to_the_words_that_were_read(table, gm):
    table.configure(options={"declared_in": "story"})
    filler = "Над рекой стоит туман, и дождь не перестаёт. " * 20
    table.post("Бьорн", "", 3, text=f"{filler}[b]Бьорн рубит Клаву.[/b] {filler}")
    page = polled(table, gm)
    assert marked(page, row("Бьорн")) == [("action", "рубит", None), ("target", "Клаву", None)]
    written = page.text(f"{row('Бьорн')} .story .bb")
    assert (written[0], written[-1], len(written) < 200) == ("…", "…", True)


def test_a_step_is_retargeted_dropped_and_restored_through_the_log(table, gm):
    table.post("Бьорн", "Атакую Клаву", 9)
    table.post("Вася", "Атакую Ульфа", 1)
    page = polled(table, gm)
    assert (fighter(table.status(), "Клава")["out"], offered(page, row("Бьорн"))) == (True, ["Клава", "Вася", "Ульф"])
    assert "и так среди целей" in page.press("Сменить", row("Бьорн")).alert
    assert "не может быть целью" in page.press("Сменить", row("Бьорн"), target="Бьорн").alert
    page = page.press("Сменить", row("Бьорн"), target="Вася")
    assert [fighter(table.status(), name)["out"] for name in ("Клава", "Вася")] == [False, True]
    assert marked(page, row("Бьорн")) == [("action", "Атакую", None), ("replaced", "Клаву", None)]
    page = page.press("Убрать", row("Бьорн"))
    assert (accepted(table.status()), offered(page, row("Бьорн"))) == ([("Вася", "attack", "Ульф")], [])
    assert "Бьорн: отменить ход" in page.text("#rulings")
    page = page.press("Вернуть", row("Бьорн")).press("Вернуть как было", row("Бьорн"))
    assert (page.steps(row("Бьорн")), page.text("#rulings")) == (["атака → Клава"], "")


def test_only_lawful_targets_are_offered(table, gm):
    table.post("Бьорн", "Помогаю Ульфу")
    table.post("Ульф", "Подбираю оружие Васи")
    table.post("Клава", "Атакую Бьорна", 2)
    table.poll()
    table.rule("change", "Вася", "выбыл=да")
    page = gm.open(ROUND)
    assert [offered(page, row(name)) for name in ("Бьорн", "Ульф", "Клава")] == [["Ульф"], ["Вася"], ["Бьорн", "Ульф"]]


def test_a_rage_that_is_awaited_can_be_aimed_or_dropped(table, gm):
    table.post("Бьорн", "Атакую Клаву", 10)
    page, second = polled(table, gm), f"{row('Бьорн')} .step:nth-child(2)"
    assert "бонусное действие" in page.text(second)
    page = page.press("Сменить", second, target="Вася")
    assert page.steps(row("Бьорн")) == ["атака → Клава", "атака → Вася"]
    page = page.press("Убрать", second)
    assert (codes(table.status()), accepted(table.status())) == ([], [("Бьорн", "attack", "Клава")])
    assert page.press("Вернуть", second).alert == ""
    assert codes(table.status()) == ["rage_pending"]


def test_a_stale_page_or_an_approved_round_changes_nothing(table, gm):
    table.configure(publish="manual")
    post = table.post("Бьорн", "Атакую Клаву")
    table.everyone_passes("Бьорн")
    old = polled(table, gm)
    table.board.edit(post, master_message="Помогаю Ульфу")
    page = polled(table, gm)
    assert "действие изменилось" in old.press("Убрать", row("Бьорн")).alert
    assert table.approve().status == 0
    assert "уже утверждены" in page.press("Убрать", row("Бьорн")).alert
    assert (gm.open(ROUND).html.select(".step form"), gm.open(ROUND).text("#rulings")) == ([], "")


def test_in_tactical_the_other_steps_keep_their_rolls(table, gm):
    under(table, "tactical", TACTICAL)
    table.post("Бьорн", "Бью Орка. Потом ещё раз бью Орка", rolls=[*blow(9, 2, "по Орку"), *blow(9, 5, "по Орку")])
    page, first = polled(table, gm), f"{row('Бьорн')} .step:first-child"
    assert [one[1:] for one in marked(page, row("Бьорн")) if one[0] == "target"] == [("Орка", "1"), ("Орка", "2")]
    assert (lost(table), offered(page, first)) == ({"Орк": 7}, ["Орк", "Тролль", "Гоблин", "Ульф"])
    page = page.press("Сменить", first, target="Тролль")
    assert lost(table) == {"Орк": 5, "Тролль": 2}
    page.press("Убрать", first)
    assert lost(table) == {"Орк": 5}


def test_one_of_several_targets_is_replaced(table, gm):
    under(table, "tactical", TACTICAL)
    table.post("Бьорн", "Бью Орка и Тролля одним ударом")
    page = polled(table, gm).press("Сменить", f"{row('Бьорн')} .aim:nth-of-type(2)", target="Гоблин")
    assert page.steps(row("Бьорн")) == ["атака → Орк, Гоблин"]
    assert "атака → Гоблин вместо Тролля" in page.text("#rulings")


def test_an_npcs_order_is_shown_marked_and_can_be_changed(table, gm):
    under(table, "tactical", TACTICAL)
    table.poll()
    table.rule("declare", "Орк", "Рублю Бьорна")
    table.rule("declare", "Шаман", "Бью топором")
    page = gm.open(ROUND)
    assert marked(page, row("Орк")) == [("action", "Рублю", None), ("target", "Бьорна", None)]
    assert "до Ульфа 5 дистанций" in page.press("Сменить", row("Шаман"), target="Ульф").alert
    page = page.follow("Орк").press("Сменить", ".step", target="Ульф")
    assert (page.path, page.steps()) == (f"{ROUND}fighter", ["атака → Ульф"])


@pytest.mark.parametrize("order", ["", 'order = "posts"\ndeclared_in = "message"\n'])
def test_under_a_rulebook_a_step_keeps_its_choices_and_its_die(table, gm, order):
    (table.folder / "own.toml").write_text(order + TWO_BLOWS, encoding="utf-8")
    under(table, "own.toml", LIVES)
    table.post("Бьорн", "Бью Клаву. Потом сильно бью Васю", 2, 7)
    page = polled(table, gm).press("Убрать", ".deeds .step:first-child")
    assert lost(table) == {"Вася": 7}
    page = page.press("Сменить", ".deeds .step:last-child", target="Клава")
    assert (lost(table), page.text(".deeds .details")) == ({"Клава": 7}, "сильно")


def test_where_turns_go_by_posts_only_that_turn_changes(table, gm):
    (table.folder / "own.toml").write_text(f'order = "posts"\n{TWO_BLOWS}', encoding="utf-8")
    under(table, "own.toml", LIVES)
    for name, text, face in (("Бьорн", "Бью Клаву", 2), ("Вася", "Бью Бьорна", 1), ("Бьорн", "Бью Клаву", 7)):
        table.post(name, "", face, text=text)
    page = polled(table, gm).press("Сменить", "#turns tbody tr:first-child", target="Вася")
    assert lost(table) == {"Бьорн": 1, "Вася": 2, "Клава": 7}
    page.press("Убрать", "#turns tbody tr:last-child")
    assert lost(table) == {"Бьорн": 1, "Вася": 2}


def test_a_crowded_page_leaves_the_pickers_to_the_fighters_pages(table, gm, monkeypatch):
    monkeypatch.setattr(steps, "MOST_OPTIONS", 2)
    table.post("Бьорн", "Атакую Клаву", 2)
    table.post("Вася", "Атакую Ульфа", 2)
    page = polled(table, gm)
    assert (page.steps(row("Вася")), offered(page, row("Вася"))) == (["атака → Ульф"], [])
    assert offered(page.follow("другая цель"), ".step") == ["Бьорн", "Ульф", "Клава"]


def test_on_a_phone_the_gm_changes_a_step_and_stays_at_that_fighter(table, address, page):
    for name, target in (("Бьорн", "Клаву"), ("Ульф", "Клаву"), ("Клава", "Ульфа"), ("Вася", "Ульфа")):
        table.post(name, f"Атакую {target}", 2)
    page.set_viewport_size(PHONE)
    open_round(page, address)
    own = page.locator(row("Вася"))
    expect(own.get_by_role("button", name="Сменить")).to_be_hidden()
    own.get_by_role("combobox").select_option("Бьорн")
    own.get_by_role("button", name="Сменить").click()
    expect(own.get_by_role("button", name="Вернуть как было")).to_be_in_viewport()
    own.get_by_role("button", name="Убрать").click()
    expect(own.get_by_text("отменено мастером")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert len(accepted(table.status())) == 3


def test_an_action_that_a_book_adds_to_tactical_is_offered_its_own_targets(table, gm):
    book = 'extends = "tactical"\n[[action]]\nname = "heal"\ntitle = "лечение"\nwords = ["лечить"]\ntarget = "friend"\n'
    (table.folder / "own.toml").write_text(f'{book}do = ["цель.хиты -= 1"]\n', encoding="utf-8")
    under(table, "own.toml", TACTICAL)
    table.post("Бьорн", "Лечу Ульфа")
    page = polled(table, gm)
    assert (offered(page, row("Бьорн")), lost(table)) == (["Бьорн", "Ульф"], {"Ульф": 1})
    page.press("Сменить", row("Бьорн"), target="Бьорн")
    assert lost(table) == {"Бьорн": 1}


def test_the_english_desk_words_the_steps_too(table, gm):
    table.settings["language"] = "en"
    under(table, "tactical", TACTICAL)
    table.post("Бьорн", "Отхожу на 1 дистанцию и бью Орка реакцией, а если он упал, то Тролля")
    assert polled(table, gm).text(".deeds .details") == "back, by 1 as a reaction, or else Тролль"
