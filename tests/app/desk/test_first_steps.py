"""What a GM who knows no file and no command has to be told."""

import pytest
from playwright.sync_api import expect

from roundkeeper.demo.stage import staged
from tests.app.desk.browsing import PHONE
from tests.app.desk.latin import latin_in_text, latin_on
from tests.app.desk.visitor import ROSTER, ROUND, SETTINGS, TOKEN, Visitor, desk_for


def test_the_rules_are_described_where_they_are_chosen(gm):
    told = gm.open("/setup").text("details .hint")
    assert ("Стычка: все ходят одновременно" in told, "Тактический бой: хиты" in told) == (True, True)
    assert latin_in_text(told) == []


@pytest.mark.parametrize(
    ("ruleset", "told", "untold"),
    [
        ("skirmish", "Оружие — число", "НПС — «да»"),
        ("tactical", "Оружие — название, урон", "Игрок в отъезде"),
        ("brawl", "Возраст — детёныш, подросток", "Жизнь —"),
    ],
)
def test_the_sheet_explains_the_columns_of_its_own_rules(ruleset, told, untold):
    with staged(ruleset, "ru") as stage:
        text = Visitor(desk_for(stage.config.file)).open("/fights/demo/roster").text()
    assert (told in text, untold in text, "Прозвища — как ещё" in text) == (True, False, True)


def test_a_stranger_can_be_taken_into_the_roster(table, gm):
    table.post("Зигфрид", "Атакую Клаву", 3)
    table.poll()
    assert gm.open(ROUND).follow("Добавить бойца в состав").path == ROSTER


def test_several_rooms_can_be_told_apart(table, gm):
    table.add_room()
    table.configure(rooms=[f"{table.url}/game/abcde/rooms/{number}" for number in (1, 2)])
    table.poll()
    assert gm.open(f"{ROUND}notice?kind=call").text("a.button") == "Открыть комнату 1 ↗ Открыть комнату 2 ↗"


def test_a_decision_in_the_way_is_named_by_its_words(table, gm):
    table.poll()
    table.rule("deadline", "100h")
    table.rule("deadline", "90h")
    page = gm.open(ROUND)
    assert ("уже не действует" in page.text("#rulings"), "e1" in page.text("#rulings")) == (True, False)
    assert page.press("Отменить", "#rulings").alert.endswith("Сначала отмените: «Изменён срок».")


def test_the_button_for_an_option_names_only_the_option():
    with staged("tactical", "ru") as stage:
        stage.post([{"by": "Ярослава", "message": "Прячусь за телегу"}])
        page = Visitor(desk_for(stage.config.file)).open("/fights/demo/").press("Опросить форум")
    assert page.text("#needs .remedies").startswith("Укрытия: телега — половинное")


def test_the_telling_only_counts_english_words(gm):
    told = gm.open(f"{ROUND}rules").html.select_one("#telling")
    assert (latin_on(told), "«бездействие» и ещё 2" in told.text) == ([], True)


def test_a_file_is_chosen_in_the_desks_language(table, page, address):
    page.set_viewport_size(PHONE)
    page.goto(f"{address}?token={TOKEN}")
    page.goto(address + SETTINGS.lstrip("/"))
    expect(page.get_by_text("Выбрать файл")).to_be_visible()
    with page.expect_file_chooser() as chooser:
        page.locator(".file").click()
    chooser.value.set_files({"name": "копия.zip", "mimeType": "application/zip", "buffer": b"PK"})
    expect(page.locator(".file .chosen")).to_have_text("копия.zip")


def test_a_fight_with_no_title_gets_a_russian_one(site):
    form = Visitor(desk_for(site.file)).open("/")
    assert form.press("Дальше", link=site.link).press("Добавить бой").text("h1") == "Бой № 1"


def test_an_own_rulebook_is_offered_by_its_title(table, gm):
    for name, title in [("cats", "Коты"), ("copy", "Стычка")]:
        (table.folder / f"{name}.toml").write_text(f'title = "{title}"', encoding="utf-8")
    assert gm.open("/setup").text('[name=ruleset] [value$=".toml"]') == "Коты Стычка (copy.toml)"


@pytest.mark.parametrize(
    ("post", "hint"), [({"text": "Атакую Клаву"}, "прямо в постах?"), ({"message": "Атакую Клаву"}, "нет кубиков?")]
)
def test_a_setting_is_suggested_only_while_nobody_uses_the_forum_that_way(table, gm, post, hint):
    table.post("Бьорн", **post)
    table.poll()
    assert hint in gm.open(ROUND).text("#needs")
    table.post("Вася", "Атакую Ульфа", 2)
    table.poll()
    assert hint not in gm.open(ROUND).text("#needs")
