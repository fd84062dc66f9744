import pytest
from playwright.sync_api import expect

from roundkeeper.desk.server import serving
from tests.app.desk.browsing import click
from tests.app.desk.visitor import DRAFT, ROUND, TOKEN, desk_for

NEWS = "/fights/bridge/news"


def visit(page, address, path):
    page.goto(f"{address}?token={TOKEN}")
    page.goto(address + path.lstrip("/"))


def ask_now(page):
    """As when the GM comes back to the tab."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def open_deadline(page):
    field = page.locator("[name=when]")
    field.evaluate("field => { for (let one = field; one = one.parentElement?.closest('details');) one.open = true }")
    return field


def news_of(gm, path=ROUND):
    body = gm.open(path).html.body
    return lambda: (news := gm.client.get(body["data-news"]).json) | {"is_new": news["stamp"] != body["data-stamp"]}


def test_nothing_is_new_until_a_post_comes(table, gm):
    table.poll()
    news = news_of(gm)
    assert (news()["is_new"], news()["posts"]) == (False, "")
    table.post("Бьорн", "Атакую <i>Васю</i>", 9)
    table.poll()
    assert news()["is_new"]
    assert "<b>Бьорн</b> Атакую &lt;i&gt;Васю" in news()["posts"]


@pytest.mark.parametrize("decision", [("rule", "bridge", "absent", "Вася"), ("rule", "bridge", "deadline", "+5h")])
def test_a_decision_made_elsewhere_is_new(table, gm, decision):
    table.poll()
    news = news_of(gm)
    table.ok(*decision)
    assert (news()["is_new"], news()["posts"]) == (True, "")


@pytest.mark.parametrize("since", ["", "-1", "x", "9" * 30])
def test_any_version_is_answered(table, gm, since):
    assert set(gm.client.get(f"{NEWS}?since={since}").json) == {"posts", "stamp", "round", "draft"}


def test_a_refresh_leaves_a_message_for_the_page_that_it_is_meant_for(table, gm):
    form = {"do": "poll", "csrf": gm.open(ROUND).value("csrf")}
    gm.client.post(ROUND, data=form)
    assert "Форум прочитан" not in gm.client.get(ROUND, headers={"X-Refresh": "1"}).text
    assert gm.open(ROUND).text("[role=status]") == "Форум прочитан."


def test_a_new_post_appears_by_itself_and_what_was_typed_stays(table, page, address):
    table.poll()
    visit(page, address, ROUND)
    field = open_deadline(page)
    field.press_sequentially("+2")
    table.post("Бьорн", "Бью жирного", 9)
    table.poll()
    expect(page.locator("main .finding mark").first).to_contain_text("жирного", timeout=15_000)
    expect(page.locator("#news")).to_contain_text("Бьорн Бью жирного")
    expect(field).to_be_focused()
    page.keyboard.type("h")
    expect(field).to_have_value("+2h")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Срок")


def test_a_page_whose_typed_form_is_gone_only_tells(table, page, address):
    table.everyone_passes()
    table.poll()
    visit(page, address, ROUND)
    open_deadline(page).fill("+2h")
    assert table.approve().status == 0
    ask_now(page)
    expect(page.locator("#news")).to_contain_text("Страница устарела", timeout=15_000)
    expect(page.locator("[name=when]")).to_have_value("+2h")
    click(page, "Обновить")
    expect(page.locator(".heading")).to_contain_text("Раунд 2")
    expect(page.locator("[name=when]")).to_have_value("")


def test_the_draft_does_not_change_under_the_gm(table, page, address):
    table.everyone_passes()
    table.poll()
    visit(page, address, DRAFT)
    editor = page.locator("[name=text]")
    editor.fill(typed := f"Туман.\n{editor.input_value()}")
    table.post("Бьорн", "Атакую Васю", 9)
    table.poll()
    ask_now(page)
    expect(page.locator("#news")).to_contain_text("Бьорн Атакую Васю", timeout=15_000)
    expect(editor).to_have_value(typed)
    click(page, "Обновить")
    expect(page.locator("#preview")).to_contain_text("Потери")
    assert editor.input_value().startswith("Туман.\n")


def test_sending_one_form_keeps_what_was_typed_into_another(table, page, address):
    table.poll()
    visit(page, address, ROUND)
    open_deadline(page).fill("+2h")
    click(page, "Опросить форум")
    expect(page.get_by_role("status")).to_have_text("Форум прочитан.")
    expect(page.locator("[name=when]")).to_have_value("+2h")
    page.reload()
    expect(page.locator("[name=when]")).to_have_value("")


def test_the_list_of_fights_follows_too(table, page, address):
    table.poll()
    visit(page, address, "/")
    table.everyone_passes()
    table.poll()
    ask_now(page)
    expect(page.locator(".pill.ready")).to_be_visible(timeout=15_000)


def test_a_desk_that_has_stopped_is_told(table, page):
    table.poll()
    page.clock.install()
    with serving(desk_for(table.file), 0) as address:
        visit(page, address, ROUND)
    for _ in range(3):
        with page.expect_event("requestfailed"):
            page.clock.run_for(3000)
    expect(page.locator("#news")).to_contain_text("Нет связи", use_inner_text=True, timeout=15_000)


def test_back_after_a_refusal_shows_the_page(table, page, address):
    table.poll()
    visit(page, address, ROUND)
    open_deadline(page).fill("когда-нибудь")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    click(page, "История")
    page.go_back()
    expect(page.locator("[name=when]")).to_have_value("когда-нибудь")


@pytest.mark.parametrize(("idle", "opened"), [("00:01", "Атакую Ульфа"), ("05:00", "Бью жирного")])
def test_a_worse_need_does_not_replace_the_card_that_is_being_read(table, page, address, idle, opened):
    table.post("Бьорн", "Атакую Ульфа", 2)
    table.poll()
    page.clock.install()
    visit(page, address, ROUND)
    page.clock.fast_forward(idle)
    table.post("Клава", "Бью жирного", 9)
    table.poll()
    expect(page.locator(".queue li").first).to_contain_text("Клава", timeout=15_000)
    expect(page.locator(".at-hand > .finding")).to_contain_text(opened)


def test_a_card_that_was_typed_into_stays_open_however_long_it_waits(table, page, address):
    table.post("Вася", "Бью жирного", 2)
    table.poll()
    page.clock.install()
    visit(page, address, ROUND)
    page.get_by_text("Запомнить как прозвище").click()
    field = page.locator(".at-hand > .finding [name=word]")
    field.fill("толстяк")
    page.clock.fast_forward("05:00")
    table.post("Бьорн", "Бью рыжего", 9)
    table.poll()
    expect(page.locator(".queue li").first).to_contain_text("Бьорн", timeout=15_000)
    expect(field).to_have_value("толстяк")
    expect(field).to_be_focused()
