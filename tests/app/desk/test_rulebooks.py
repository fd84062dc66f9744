import pytest

from roundkeeper.demo.forum.board import Throw
from tests.app.desk.visitor import DRAFT, ROSTER, ROUND
from tests.app.own_rules import ARMOR, BOOK, begin, strike, write_rules
from tests.app.table import codes, fighter


def test_changed_rules_are_shown_and_accepted(table, gm):
    begin(table)
    strike(table, 3)
    table.poll()
    write_rules(table, BOOK.replace("-= бросок", "-= 2 * бросок"))
    page = gm.open(ROUND).press("Опросить форум")
    assert "+ Клава — жизнь 4" in page.text("[data-code=rules_changed]")
    assert "rule …" not in page.text()
    page = page.press("Принять новые правила")
    assert (page.text(".finding"), page.text(".changed")) == ("", "Жизнь 10 → 4")


def test_a_new_column_is_filled_in_on_the_sheet_before_the_rules_are_accepted(table, gm):
    begin(table)
    strike(table, 3)
    table.poll()
    write_rules(table, BOOK + ARMOR)
    assert "Броня" in gm.open(ROUND).press("Опросить форум").text("[data-code=rules_unusable]")
    page = gm.open(ROSTER).press("Сохранить состав", **{"cell.armor": ["1", "2"]}).press("Принять новые правила")
    assert (page.alert, codes(table.status()), fighter(table.status(), "Клава")["armor"]) == ("", [], 2)


@pytest.mark.parametrize("has_begun", [True, False])
def test_every_page_opens_with_a_broken_rulebook(table, gm, has_begun):
    begin(table)
    if has_begun:
        strike(table, 3)
        table.poll()
    write_rules(table, "title = ")
    for path in ("/", DRAFT, ROSTER, f"{ROUND}history", f"{ROUND}import", f"{ROUND}account"):
        assert gm.open(path).status == 200
    page = gm.open(ROUND)
    assert "mine.toml" in page.text()
    assert ("тумак → Клава" in page.text()) == has_begun


def test_a_books_words_are_text(table, gm):
    odd = "<b id=own>{{ 7 * 7 }}[url]"
    begin(table, BOOK.replace("тумак", odd).replace('"Жизнь"', f'["{odd}", "Жизнь"]'))
    strike(table, 3)
    table.rule("change", "Клава", "жизнь=9")
    assert odd in table.ok("status", "bridge")
    assert "[url]" not in table.poll()["summary"].replace("[noparse][url][/noparse]", "")
    for path in (ROUND, ROSTER, f"{ROUND}fighter?who=Бьорн", DRAFT):
        page = gm.open(path)
        assert (odd in page.text(), page.html.select("#own")) == (True, [])


def test_a_ruling_on_one_of_several_turns(table, gm):
    table.configure(ruleset="brawl")
    table.write_roster("Имя\nКлава\nБьорн\n")
    for name, faces in (("Клава", [2, 2]), ("Бьорн", [1, 1]), ("Клава", [3, 4])):
        table.post(name, text=f"{name} атакует.", rolls=[Throw(faces, sides=6, hidden=True)])
    page = gm.open(ROUND).press("Опросить форум")
    assert page.text("#turns tbody th") == "1. Клава 2. Бьорн 3. Клава"
    page = page.follow("Клава")
    assert not page.html.select("[name=damage], [name=check]")
    page = page.press("Записать", "form:has([value=outcome])", success="false")
    assert (page.alert, fighter(table.status(), "Бьорн")["hp"]) == ("", 150)
    page.press("Отменить ход 3")
    assert fighter(table.status(), "Бьорн")["hp"] == 200


def test_freeforms_outcomes_are_entered_beside_the_players_words(table, gm):
    table.configure(ruleset="freeform", auto_approve=True)
    table.write_roster("Имя;Золото\nКлава;10\nБьорн;3\n")
    table.post("Клава", "Ищу тайный ход", 7, comment="поиск")
    table.post("Бьорн", "Сплю")
    page = gm.open(ROUND).press("Опросить форум")
    assert all(words in page.text("#outcomes") for words in ("«Ищу тайный ход»", "1d10: 7 поиск", "«Сплю»"))
    assert page.text(".queue li:not(.draft)") == "Нужны исходы Клава, Бьорн"
    page = page.press("Отметить всё прочитанным").press("Опросить форум")
    assert table.summaries() == []

    page = page.press("Записать исходы", text=["Клад!", "Храп."], field=["out"], value=["чуть-чуть"])
    assert (page.status, page.value("text", "#outcomes"), table.status()["rulings"]) == (400, "Клад!", [])
    page.press("Записать исходы", field=["Золото"], value=["15"]).press("Опросить форум")
    assert all(words in table.summaries()[0] for words in ("Клад!", "Храп.", "золото 15"))


@pytest.mark.parametrize("is_inline", [True, False])
def test_freeforms_sheet_takes_a_new_column(table, gm, is_inline):
    table.write_roster("Имя;Золото\nКлава;10\nБьорн;3\n")
    inline = {"roster": None, "fighters": [{"name": "Клава", "Золото": 10}, {"name": "Бьорн", "Золото": 3}]}
    table.configure(ruleset="freeform", **inline if is_inline else {})
    page = gm.open(ROSTER).press("Сохранить состав", new_cell=["сад"])
    assert (page.status, page.value("new_cell")) == (400, "сад")
    assert page.press("Сохранить состав", new_header="Где").alert == ""
    assert [fighter(table.poll(), "Клава")[field] for field in ("Золото", "Где")] == [10, "сад"]


def test_a_books_npc_takes_orders_for_this_round_alone(table, gm):
    table.configure(ruleset="d20")
    table.write_roster("Имя;Хиты;КБ;Урон;НПС\nКлава;30;12;1d6;\nОгр;20;11;2d6;да\n")
    page = gm.open(ROUND).press("Опросить форум")
    assert not page.html.select("[name=announce]")
    page = page.press("Записать приказы", declare=["Бью Клаву"])
    assert (page.alert, "атака → Клава" in page.steps("#fighters")) == ("", True)


def test_an_unanswered_attack_is_shown_until_it_is_answered(table, gm):
    table.configure(ruleset="duel")
    table.write_roster("Имя;Жизнь\nКлава;6\nБьорн;6\n")
    table.post("Клава", "", 7, text="Клава делает выпад.")
    assert table.approve("--force").status == 0
    page = gm.open(ROUND)
    assert ("Клава: атака → Бьорн" in page.text(".glance"), page.html.select("#orders")) == (True, [])
    table.post("Бьорн", "", 9, text="Бьорн уклоняется.")
    assert "атака" not in page.press("Опросить форум").text(".glance")
