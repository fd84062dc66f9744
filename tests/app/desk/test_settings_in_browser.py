from playwright.sync_api import expect

from roundkeeper.config.load import load_config
from tests.app.desk.browsing import PHONE, click, open_round
from tests.app.phones import listening


def press(page, section, label):
    page.locator(section).get_by_role("button", name=label).first.click()
    told = page.locator(f"{section} .told .banner").first
    expect(told).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    return page.locator(f"{section} .told")


def test_a_fight_is_changed_on_a_phone(table, address, page, monkeypatch):
    other = table.board.add_room()
    table.post("Бьорн", "Атакую Клаву", 6)
    table.post("Клава", "Атакую Бьорна", 9, room=other)
    page.set_viewport_size(PHONE)
    open_round(page, address)
    click(page, "Настройки")
    page.get_by_label("Название боя").fill("Калинов мост")
    page.get_by_label("Ссылка на новую комнату").fill(f"{table.url}/game/abcde/rooms/{other}")
    expect(press(page, "#rooms", "Добавить")).to_contain_text("Больше не ждём: Клава")
    expect(page.locator("#general .unsaved")).to_be_visible()
    press(page, "#general", "Сохранить")
    expect(page.locator("h1")).to_have_text("Калинов мост")
    page.get_by_label("Сколько времени даётся").fill("скоро")
    expect(press(page, "#timing", "Сохранить")).to_contain_text("не срок")
    page.get_by_label("Показывать броски").check()
    expect(press(page, "#options", "Сохранить")).to_contain_text("Изменился текст итогов")
    press(page, "#options", "Отменить")
    expect(page.get_by_label("Показывать броски")).not_to_be_checked()
    page.get_by_label("Новое начало").fill("сегодня 12:03")
    click(page, "Посмотреть, что изменится")
    expect(page.locator("#start-dropped")).to_contain_text("Атакую Клаву")
    expect(page.locator("#start h2")).to_be_in_viewport()
    expect(press(page, "#start", "Перенести начало")).to_contain_text("Теперь ждём: Бьорн")
    with listening(table, monkeypatch) as (phone, _):
        page.reload()
        expect(press(page, "#notify", "Отправить пробное")).to_contain_text("2. Веб-адрес 127.0.0.1: доставлено.")
        assert len(phone.take()) == 1


def test_a_fight_is_paused_archived_and_removed(table, address, page):
    page.set_viewport_size(PHONE)
    open_round(page, address)
    click(page, "Настройки")
    press(page, "#state", "Поставить на паузу")
    click(page, "Раунд")
    expect(page.locator("#suspended")).to_contain_text("Бой на паузе.")
    click(page, "Снять с паузы")
    expect(page.locator("#suspended")).to_have_count(0)
    click(page, "Настройки")
    press(page, "#state", "Убрать в архив")
    click(page, "Все бои")
    page.get_by_text("Архив (1)").click()
    click(page, "bridge")
    click(page, "Настройки")
    page.get_by_text("Удалить бой…").click()
    with page.expect_download():
        click(page, "Сначала скачайте резервную копию")
    page.get_by_label("Да, удалить бой").check()
    click(page, "Удалить навсегда")
    expect(page.get_by_role("status")).to_have_text("Бой «bridge» удалён.")
    assert load_config(table.file).fights == {}
