"""The field on the round's page, and the fight's course in the history."""

import pytest

from roundkeeper.demo.forum.board import Throw
from tests.app import format_1
from tests.app.desk.browsing import PHONE
from tests.app.desk.visitor import ROUND, TOKEN
from tests.app.own_rules import BOOK, begin, strike

HISTORY = f"{ROUND}history"


def unit(page, name):
    return page.text(f'.unit[data-unit="{name}"]')


def bar(page, name):
    gauge = page.html.select_one(f'.unit[data-unit="{name}"] .gauge')
    return gauge and (gauge.rect["width"], gauge.line and gauge.line["x2"])


def strips(page):
    return [[cell.get_text().strip() for cell in row.select("th, td")] for row in page.html.select(".strips tr")]


def test_a_bar_shows_the_loss_against_the_health_that_the_fighter_began_with(table, gm):
    begin(table)
    strike(table, 3)
    table.approve()
    strike(table, 2)
    table.poll()
    page = gm.open(ROUND)
    assert (unit(page, "Клава"), bar(page, "Клава")) == ("Клава Жизнь 5/10 −2", ("50.0%", "70.0%"))
    assert page.text("#arrows tbody") == "БьорнКлава тумак: попадание"


def test_wounds_count_up(table, gm):
    begin(table, BOOK.replace("жизнь == 0", "жизнь >= 20").replace("-=", "+="))
    strike(table, 5)
    table.poll()
    page = gm.open(ROUND)
    assert (unit(page, "Клава"), bar(page, "Клава")) == ("Клава Жизнь 15/20 +5", ("25.0%", "50.0%"))
    assert page.text(".worse") == "+5"


def test_one_who_is_out_before_zero_keeps_their_maximum(table, gm):
    begin(table, BOOK.replace("жизнь == 0", "жизнь < 6"))
    strike(table, 6)
    table.poll()
    assert unit(gm.open(ROUND), "Клава") == "Клава Жизнь 4/10 −6 выбывает"


def test_statuses_and_help_are_shown(table, gm):
    header = "Имя;Сторона;Хиты;Макс хиты;КБ;Урон;Заряды;Состояния"
    table.write_roster(f"{header}\nБьорн;Север;5;20;9;1d6;1;\nКлава;Юг;9;9;9;1d6;0;отравлен 3\n")
    table.configure(ruleset="d20")
    table.post("Бьорн", "Пью зелье", rolls=[Throw([1, 2], sides=4, hidden=True)])
    table.poll()
    page = gm.open(ROUND)
    assert (unit(page, "Бьорн"), unit(page, "Клава")) == ("Бьорн Хиты 10/20 +5", "Клава Хиты 7/9 −2 ждём отравление 2")
    assert page.text(".legend") == "помощь потери за раунд восстановлено"


def test_the_field_tells_who_falls_flees_and_is_awaited(table, gm):
    table.post("Бьорн", "Бью Клаву", 9)
    table.post("Клава", "Бью Ульфа", 1)
    table.poll()
    table.rule("fled", "Вася")
    page = gm.open(ROUND)
    assert [unit(page, name) for name in ("Клава", "Ульф", "Вася")] == [
        "Клава Броня 1 выбывает",
        "Ульф Броня 1 ждём",
        "Вася Броня 0 ⚐ бежал",
    ]
    assert page.text(".team") == "Север В строю 2 из 2 Юг В строю 0 из 2 −2"


@pytest.mark.parametrize(("column", "expected"), [("Золото", None), ("Хиты", ("100.0%", None))])
def test_freeform_has_a_bar_only_for_health(table, gm, column, expected):
    table.write_roster(f"Имя;{column}\n<b id=own>Тая;7\nЛис;9\n")
    table.configure(ruleset="freeform")
    table.poll()
    page = gm.open(ROUND)
    assert (bar(page, "Лис"), page.html.select("#own")) == (expected, [])


def test_the_course_follows_a_rename_a_joiner_and_a_correction(table, gm):
    begin(table)
    table.configure(first_round=7)
    strike(table, 3)
    table.approve()
    table.rule("rename", "Клава", "Клавдия")
    table.rule("join", "Вася", "side=Юг", "жизнь=4")
    table.post("Бьорн", "Бью Васю", rolls=[Throw([1], sides=6, hidden=True)])
    table.approve("--force")
    table.ok("reopen", "bridge")
    table.rule("change", "Вася", "жизнь=1")
    assert table.approve("--force").status == 0
    page = gm.open(HISTORY)
    assert strips(page) == [
        ["После раунда", "начало", "7", "8"],
        ["Север", "10", "10", "10"],
        ["Бьорн", "10", "10", "10"],
        ["Юг", "10", "7", "7"],
        ["Клавдия прежде Клава", "10", "7", "7"],
        ["Вася", "", "", "† выбыл"],
    ]
    assert page.text(".events") == "Раунд 8Вася вступил в бой; † Вася выбыл"


def test_a_fight_of_the_first_release_has_its_pictures(table, gm):
    format_1.restore(table)
    assert gm.open(HISTORY).text(".events") == "Раунд 2† Вася выбыл"
    assert unit(gm.open(ROUND), "Вася").endswith("† вне боя")


def test_on_a_phone_an_arrow_meets_its_fighters_and_pointing_picks_it_out(table, address, page):
    table.post("Бьорн", "Бью Клаву", 9)
    table.post("Вася", "Бью Ульфа", 1)
    table.poll()
    page.set_viewport_size(PHONE)
    page.goto(f"{address}?token={TOKEN}")
    page.goto(address + ROUND[1:])
    page.hover('[data-unit="Клава"]')
    card, tip = (page.locator(one).bounding_box() for one in ('[data-unit="Клава"]', ".between .hit .solid"))
    assert card["y"] < tip["y"] < card["y"] + card["height"]
    assert 0 < card["x"] - tip["x"] < 20
    assert page.locator(".unit.faded .called").all_inner_texts() == ["Ульф", "Вася"]
    table.approve("--force")
    page.emulate_media(color_scheme="dark")
    page.goto(address + HISTORY[1:])
    assert page.locator(".plot .losses").text_content() == "−1"
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
