"""The rules page in real Chromium."""

from playwright.sync_api import expect

from tests.app import own_rules
from tests.app.desk.browsing import PHONE, click
from tests.app.desk.test_rules_page import DOUBLED
from tests.app.desk.visitor import TOKEN
from tests.app.own_rules import BOOK
from tests.app.table import fighter


def open_rules(table, page, address):
    own_rules.begin(table)
    own_rules.strike(table, 3)
    table.poll()
    page.goto(f"{address}?token={TOKEN}")
    page.goto(f"{address}fights/bridge/rules")
    return page.get_by_label("Текст правил")


def test_mending_trying_and_accepting_on_a_phone(table, page, address):
    page.set_viewport_size(PHONE)
    editor = open_rules(table, page, address)
    editor.fill(DOUBLED.replace("цель.жизнь", "цель.жызнь").replace("min", "mn"))
    expect(page.locator("#state")).to_contain_text("2 ошибки")
    expect(page.locator(".code .faulty")).to_have_text(["mn = 0", 'do = "цель.жызнь -= бросок * 2"'])
    expect(page.locator("#telling")).to_contain_text("Действие «тумак»")
    page.get_by_role("link", name="Строка 7").click()
    for key in ("Home", "ArrowRight", "i"):
        page.keyboard.press(key)
    expect(page.locator("#state")).to_contain_text("1 ошибка")
    editor.fill(DOUBLED)
    expect(page.locator("#telling .fresh")).to_contain_text("бросок × 2")
    assert editor.evaluate("area => area.scrollHeight <= area.clientHeight")

    page.get_by_label("Заявка").fill("Бью Клаву")
    expect(page.locator("#trial")).to_contain_text("нужен бросок 1d6")
    page.locator('[name="try.rolls"]').fill("5")
    page.keyboard.press("Enter")
    expect(page.locator("#trial")).to_contain_text("Клава: в строю → выбывает")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    editor.fill(DOUBLED + own_rules.ARMOR)
    page.get_by_label("Всем: Броня").fill("1")
    expect(page.locator("#review")).to_contain_text("Клава, жизнь: 7 → 4")
    click(page, "Принять правила")
    expect(page.get_by_role("status")).to_contain_text("Новые правила действуют")
    assert (fighter(table.status(), "Клава")["life"], fighter(table.status(), "Клава")["armor"]) == (4, 1)


def test_the_text_outlasts_leaving_and_a_lost_connection_and_travels_as_a_file(table, page, address):
    editor = open_rules(table, page, address)
    page.route("**/rules/check", lambda route: route.abort())
    editor.fill(DOUBLED)
    expect(page.locator("#unsent")).to_be_visible()
    page.unroute("**/rules/check")
    editor.blur()
    expect(page.locator("#state")).to_contain_text("Пока не принято")
    click(page, "Раунд")
    click(page, "Правила")
    expect(editor).to_have_value(DOUBLED)

    with page.expect_download() as download:
        click(page, "Скачать")
    assert download.value.path().read_text(encoding="utf-8") == DOUBLED
    page.get_by_text("Текст для игроков").click()
    editor.fill(DOUBLED.replace("Кулачки", "Стенка"))
    expect(page.locator(".telling")).to_contain_text("Стенка")
    page.locator("#players").get_by_role("button").click()
    assert page.evaluate("navigator.clipboard.readText()").startswith("[b]Стенка[/b]")

    page.get_by_text("Взять другие правила").click()
    file = {"name": "старые.toml", "mimeType": "text/plain", "buffer": BOOK.encode("cp1251")}
    page.get_by_label("Файл с правилами").set_input_files(file)
    click(page, "Загрузить")
    expect(editor).to_have_value(BOOK)
    page.get_by_text("Как писать правила").click()
    page.get_by_text("Состояние", exact=True).click()
    click(page, "Вставить в правила")
    expect(page.locator(".code .shown")).to_have_text("[[status]]")
    expect(page.locator(".telling")).to_contain_text("Ослепление")
