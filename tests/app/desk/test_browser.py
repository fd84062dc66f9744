import pytest
from playwright.sync_api import expect

from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.server import Reply, serve
from roundkeeper.desk.server import serving
from tests.app.desk.browsing import PHONE, click, open_round
from tests.app.desk.visitor import TOKEN, desk_for
from tests.app.table import accepted
from tests.app.test_import import BJORN, HEADING

HOSTILE = (
    '<script>document.title="taken"</script><img src=x onerror="document.title=1"></textarea><h1>большой</h1>'
    '[url=javascript:alert(1)]жми[/url][quote="><b id=own>"]а[/quote][b]{{ 7 * 7 }}'
)


def other_site(html):
    return serve(Board(), lambda board, request: Reply(200, html.encode(), {"Content-Type": "text/html"}))


@pytest.mark.parametrize("has_script", [True, False])
def test_a_whole_round(table, browser, address, has_script):
    table.post("Бьорн", "Бью жирного", 9)
    table.everyone_passes("Бьорн")
    with browser.new_context(java_script_enabled=has_script, viewport=PHONE) as context:
        page = context.new_page()
        open_round(page, address)
        expect(page.locator(".finding .post mark")).to_have_text("жирного")
        page.get_by_text("Выбрать другую цель").click()
        page.locator(".finding select[name=target]").select_option("Вася")
        click(page, "Назначить цель")
        expect(page.locator(".finding")).to_have_count(0)
        click(page, "К черновику")
        editor = page.locator("[name=text]")
        editor.fill(f"[i]Мост скрипит.[/i]\n{editor.input_value()}")
        if not has_script:
            click(page, "Сохранить")
        expect(page.locator("#preview i")).to_have_text("Мост скрипит.")
        click(page, "Утвердить и опубликовать")
        expect(page.locator(".heading")).to_contain_text("Раунд 2")
    (summary,) = table.summaries()
    assert summary.startswith("[i]Мост скрипит.[/i]\n")
    assert "Вася" in summary.partition("Потери")[2].splitlines()[0]


def test_a_stale_page_cannot_approve(table, page, address):
    table.everyone_passes()
    open_round(page, address)
    click(page, "К черновику")
    expect(page.locator("#preview")).to_be_visible()
    table.post("Бьорн", "Атакую Васю", 9)
    click(page, "Утвердить и опубликовать")
    expect(page.get_by_role("alert")).to_contain_text("Вася")
    assert table.summaries() == []


def test_leaving_unsaved_edits_asks_first(table, page, address):
    open_round(page, address)
    click(page, "К черновику")
    page.locator("[name=text]").press_sequentially("Туман.")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    click(page, "История")
    page.wait_for_url("**/history")
    assert asked == ["beforeunload"]


def test_the_note_and_a_summary_to_paste_are_copied(table, page, address):
    table.configure(publish="manual")
    table.post("Бьорн", "Бью жирного", 9)
    open_round(page, address)
    click(page, "Скопировать записку")
    expect(page.get_by_text("Скопировано")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == table.status()["findings"][0]["note"]
    click(page, "К черновику")
    page.check("[name=force]")
    click(page, "Утвердить и скопировать")
    expect(page.get_by_text("Скопировано")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == table.status()["summary"]


def test_a_file_is_dropped(page, address):
    open_round(page, address)
    click(page, "Импорт")
    page.wait_for_url("**/import")
    files = page.evaluate_handle("() => { const t = new DataTransfer(); t.items.add(new File(['x'], 'a')); return t }")
    page.dispatch_event(".drop", "drop", {"dataTransfer": files})
    click(page, "Прочитать посты")
    expect(page.get_by_role("alert")).to_contain_text("ни одного поста")


def test_an_import_is_undone_on_a_phone(table, page):
    table.settings["forums"]["home"] = {"engine": "dm2", "url": table.url}
    table.configure(rooms=[f"{table.url}/Session.aspx?module=1&room=1"], game=None, publish=None)
    page.set_viewport_size({"width": 390, "height": 800})
    with serving(desk_for(table.file), 0) as address:
        page.goto(f"{address}?token={TOKEN}")
        click(page, "bridge")
        click(page, "Импорт")
        page.locator("[name=text]").fill(f"{HEADING}{BJORN.format(number=1)}Вверх\n")
        click(page, "Прочитать посты")
        expect(page.locator("#rulings")).to_contain_text("Импорт: новых постов — 1")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.locator("#rulings").get_by_role("button", name="Отменить").click()
        expect(page.locator(".banner.good")).to_contain_text("Решение отменено")
    assert accepted(table.status()) == []


def test_a_row_is_added_to_the_roster(table, page, address):
    open_round(page, address)
    click(page, "Состав")
    page.wait_for_url("**/roster")
    rows = page.locator(".sheet tbody tr")
    count = rows.count()
    for name in ("Жора", "Петя"):
        click(page, "Ещё строка")
        page.keyboard.type(name)
        rows.last.locator("[name='cell.coolness']").fill("7+")
    expect(rows).to_have_count(count + 2)
    click(page, "Сохранить состав")
    expect(page.get_by_role("status")).to_contain_text("Состав сохранён.")
    assert [(one["name"], one["coolness"]) for one in table.status()["fighters"][-2:]] == [("Жора", 7), ("Петя", 7)]


def test_no_token_no_desk(page, address):
    assert page.goto(f"{address}fights/bridge/").status == 403
    assert "Бьорн" not in page.content()


def test_the_link_works_from_another_site(page, address):
    with other_site(f'<a href="{address}?token={TOKEN}">desk</a>') as url:
        page.goto(url.replace("127.0.0.1", "localhost"))
        click(page, "desk")
        expect(page.locator("h1")).to_have_text("Все бои")
    assert page.url == address


def test_a_form_on_another_origin_is_refused_even_with_the_cookie_and_the_csrf_token(table, page, address):
    open_round(page, address)
    fields = {"csrf": page.locator("[name=csrf]").first.input_value(), "do": "set_deadline", "round": 1, "when": "1h"}
    inputs = "".join(f'<input name="{name}" value="{value}">' for name, value in fields.items())
    before = table.status()["deadline"]
    with other_site(f'<form method="post" action="{address}fights/bridge/">{inputs}<button>go</button></form>') as url:
        page.goto(url)
        click(page, "go")
        expect(page.get_by_role("alert")).to_contain_text("не со стола мастера")
    assert table.status()["deadline"] == before


def test_a_post_full_of_markup_stays_text(table, page, address):
    table.post("Бьорн", f"Бью {HOSTILE}", 5, text=HOSTILE, comment=HOSTILE)
    table.post("<i id=own>Чужой</i>", "Атакую Васю", 5)
    open_round(page, address)
    expect(page.locator(".finding .part.text").first).to_contain_text('<script>document.title="taken"</script>')
    expect(page.locator(".finding .part.text").first).to_contain_text("[b]{{ 7 * 7 }}")
    intruders = page.locator("main :is(script, img, h1, #own, [onerror], [href^=javascript])")
    expect(intruders).to_have_count(0)
    click(page, "К черновику")
    page.locator("[name=text]").fill(HOSTILE)
    expect(page.locator("#preview")).to_contain_text("<h1>большой</h1>")
    expect(intruders).to_have_count(0)
    click(page, "Сохранить")
    expect(page.get_by_role("status")).to_be_visible()
    # Only its link and its named quote have changed, into those of the forum's own BBCode.
    in_dialect = '[link text="жми"]javascript:alert(1)[/link][b]><b id=own>[/b]\n[quote]а[/quote][b]{{ 7 * 7 }}'
    expect(page.locator("[name=text]")).to_have_value(HOSTILE.partition("[url")[0] + in_dialect)
    expect(intruders).to_have_count(0)
