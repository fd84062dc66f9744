import tomllib

import pytest
from playwright.sync_api import expect

from tests.app.desk.browsing import PHONE, click, open_round
from tests.app.desk.latin import latin_on
from tests.app.desk.visitor import ROUND
from tests.app.test_missed_rounds import play_without
from tests.app.test_publishing import is_reply
from tests.standins import faults

SETTINGS, REMINDER = "/fights/bridge/settings", "/fights/bridge/notice?kind=reminder"


def save(gm, **typed):
    return gm.open(SETTINGS).press("Сохранить", "#reminders", **typed)


def stored(table):
    return tomllib.loads(table.file.read_text(encoding="utf-8"))["fights"]["bridge"]


def test_reminders_are_turned_on_and_one_is_posted(table, address, page):
    table.everyone_passes("Бьорн", "Клава")
    table.post("Бьорн", "Бью жирного", 7)
    page.set_viewport_size(PHONE)
    open_round(page, address)
    click(page, "Настройки")
    section = page.locator("#reminders")
    section.get_by_label("Напоминать опаздывающим").check()
    section.get_by_label("Писать причину приватным текстом").check()
    section.get_by_role("button", name="Сохранить").click()
    expect(section).to_contain_text("уйдёт 02.12.2026 12:00, потом — 03.12.2026 09:00.")
    table.clock.advance(hours=24)
    open_round(page, address)
    expect(section).to_contain_text("Уже было: 02.12.2026 12:06.")
    (reminder,) = table.summaries()
    assert '[private="Бьорн"]Бьорн, непонятно, о ком речь: «жирного»' in reminder
    click(page, "Текст напоминания")
    expect(page.locator("#made li")).to_contain_text("Нет поста: Клава. Нужно поправить заявку: Бьорн. опубликовано")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_settings_are_read_as_typed_and_shown_in_words(table, gm):
    page = save(gm, is_on="1", before="1,5 часа и за 1 день; 90 мин", night_begins="23", night_ends="8.30", limit="3")
    wanted = {"reminders": ["1d", "1h 30m"], "quiet_hours": "23:00-08:30", "missed_limit": 3}
    assert wanted.items() <= stored(table).items()
    assert page.value("before") == "1 день, 1 час 30 минут"
    assert latin_on(page.html.select_one("#reminders")) == []
    save(gm, is_on=[], limit="")
    assert {"reminders", "missed_limit"}.isdisjoint(stored(table))


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"before": ""}, "за сколько до срока"),
        ({"before": "3"}, "число и единицу"),
        ({"before": "0 часов"}, "число и единицу"),
        ({"before": "3 дня"}, "на весь раунд"),
        ({"before": "1ч, 2ч, 3ч, 4ч, 5ч, 6ч"}, "не больше 5"),
        ({"night_begins": "9:00"}, "два разных времени"),
        ({"limit": "²"}, "от 1 до 100"),
    ],
)
def test_a_refused_form_keeps_what_was_typed(table, gm, typed, reason):
    before, page = stored(table), save(gm, is_on="1", **typed)
    assert reason in page.alert
    assert ({name: page.value(name, "#reminders") for name in typed}, stored(table)) == (typed, before)
    assert page.html.select_one("[name=is_on]").has_attr("checked")


def test_the_preview_is_what_everyone_reads(table, gm):
    table.configure(private_notes=True)
    table.post("Бьорн", "Бью жирного", 7)
    table.poll()
    page = gm.open(REMINDER)
    assert ["жирного" in page.text(part) for part in (".paper", "#notes", "#notice")] == [False, True, True]
    page.press("Опубликовать")
    assert "вручную" in gm.open(REMINDER).text("#made")


def test_a_paused_fight_says_so_and_reminds_once_it_goes_on(table, gm):
    table.poll()
    table.configure(reminders=["30h", "24h"], paused=True)
    table.clock.advance(hours=25)
    table.run("poll")
    assert ("приостановлен" in gm.open(ROUND).text("#reminders"), table.summaries()) == (True, [])
    table.configure(paused=None)
    table.poll()
    assert len(table.summaries()) == 1


def test_with_no_private_place_the_gm_gets_the_note_to_copy(table, gm):
    table.configure(reminders="24h", publish="manual")
    table.post("Бьорн", "Бью жирного", 7)
    table.poll()
    page = gm.open(REMINDER)
    assert "вставляете вы" in page.text("#next")
    assert "передайте сами Бьорн, непонятно, о ком речь" in page.text("#notes")
    assert "жирного" not in page.text("#notice")


def test_a_reminder_that_cannot_go_tells_why_and_when_it_is_tried_again(table, gm, fault):
    table.configure(reminders="24h")
    table.clock.advance(hours=25)
    fault.set(faults.status(403), is_reply)
    table.run("poll")
    table.clock.advance(hours=10)
    table.poll()
    page = gm.open(ROUND)
    assert "отправить не удалось" in page.text("#reminders")
    assert "утром, 03.12.2026 09:00" in page.text("#reminders")
    assert latin_on(page.html.select_one("#reminders")) == []


def test_missed_rounds_are_shown_and_the_limit_is_settled_in_one_press(table, gm):
    table.configure(missed_limit=2)
    play_without(table, "Вася", "Клава")
    play_without(table, "Вася")
    page = gm.open(ROUND)
    assert "Пропуски: Вася — 2 (подряд), Клава — 1." in page.text("#reminders")
    assert [cell.text for cell in gm.open(f"{ROUND}history").html.select("#missed td")] == ["2", "2", "0", "1"]
    assert "пропущено раундов: 2, подряд: 2" in gm.open(f"{ROUND}fighter?who=Вася").text()
    page = page.press("Не ждать, пока не вернётся")
    assert not page.html.select("[data-code=missed_limit]")
    assert "Вася" not in table.status()["waiting_for"]
