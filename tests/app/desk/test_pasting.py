import pytest
from playwright.sync_api import expect

from roundkeeper.setup.cells import Line
from roundkeeper.setup.forum_names import with_forum_names
from tests.app.desk.browsing import click
from tests.app.desk.visitor import ROSTER, TOKEN
from tests.app.table import accepted, codes, fighter

FROM_THE_FORUM = "Имя;Игрок\nМира Вереск;stranger\nВася;vasya\n"


def paste(page, address, text, field="name", row=0):
    page.goto(f"{address}?token={TOKEN}")
    page.goto(address + ROSTER.lstrip("/"))
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator(f"[name='cell.{field}']").nth(row).press("Control+V")


def column(page, field):
    return page.locator(f"[name='cell.{field}']").evaluate_all("cells => cells.map(cell => cell.value)")


@pytest.mark.parametrize("is_under_way", [False, True])
def test_a_pasted_short_name_keeps_the_posts(table, gm, is_under_way):
    table.write_roster(FROM_THE_FORUM)
    table.post("Мира Вереск", "Атакую Васю", 9)
    if is_under_way:
        table.write_roster("Имя;Игрок;Крутизна\nМира Вереск;stranger;7\nВася;vasya;7\n")
        table.poll()
    page = gm.open(ROSTER).press("Заменить", table="Имя\tСторона\tКрутизна\nВася\tЮг\t9\nМира\tСевер\t8\n")
    assert "«Мира Вереск» — это Мира" in page.text("[role=status]")
    status = table.poll()
    assert codes(status) == []
    assert accepted(status) == [("Мира", "attack", "Вася")]
    assert fighter(status, "Вася")["player"] == "vasya"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["Мира Вереск", "Мира Зарецкая"], ["Мира"]),
        (["Мира"], ["Мира Вереск", "Мира Зарецкая"]),
        (["Мира Вереск"], ["Мира", "Мира Вереск"]),
        (["Гоблин"], ["Гоблин 1"]),
        (["Мирослава"], ["Мира"]),
    ],
)
def test_a_name_that_may_be_someone_else_is_left_alone(old, new):
    before, after = [Line({"name": name, "player": name}) for name in old], [Line({"name": name}) for name in new]
    lines, old_names = with_forum_names(before, after)
    assert old_names == {}
    assert all("aliases" not in line.cells for line in lines)
    assert all(line.cells.get("player", name) == name for line, name in zip(lines, new, strict=True))


def test_a_block_is_spread_over_the_cells(table, page, address):
    paste(page, address, "".join(f'Волк {number}\t"Дикий\nлес"\t9\r\n' for number in range(5)), row=4)
    assert column(page, "name")[3:] == ["Вася", *(f"Волк {number}" for number in range(5))]
    click(page, "Сохранить состав")
    expect(page.get_by_role("status")).to_be_visible()
    assert fighter(table.status(), "Волк 4")["side"] == "Дикий лес"


def test_a_table_with_headers_finds_its_rows_and_columns(table, page, address):
    table.write_roster(FROM_THE_FORUM)
    paste(page, address, "Крутизна\tИмя\tЦвет\tСторона\n9\tВася\t\tЮг\n7\tУльф\t\tЮг\n8\tМира\tрыжая\tСевер\n")
    assert list(zip(*(column(page, one) for one in ("name", "side", "player")), strict=True))[:3] == [
        ("Мира", "Север", "stranger"),
        ("Вася", "Юг", "vasya"),
        ("Ульф", "Юг", ""),
    ]
    expect(page.locator("#left-over")).to_contain_text("рыжая")
    click(page, "Сохранить состав")
    expect(page.get_by_role("status")).to_contain_text("«Мира Вереск» — это Мира")
