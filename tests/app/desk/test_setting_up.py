import json
import sqlite3
from contextlib import closing

import pytest
import requests
from playwright.sync_api import expect

from roundkeeper.desk.server import serving
from tests.app.desk.browsing import PHONE, click
from tests.app.desk.latin import latin_on
from tests.app.desk.visitor import TOKEN, Page, Visitor, desk_for
from tests.app.new_site import add, fill_in
from tests.standins.dm2 import COOKIE, copied, discussion_url, room_url


@pytest.fixture
def form(site):
    return Visitor(desk_for(site.file)).open("/")


def signed(site, **typed):
    return {"link": site.link, "login": site.board.login, "password": site.board.password} | typed


def authors(page, part):
    return [tag.get_text() for tag in page.html.select(f"#{part} .byline b")]


def text_of(site):
    return copied(site.saved_page().decode())


def accepted(site):
    assert site.run("poll").status == 0
    return sorted(one["actor"] for one in json.loads(site.run("status", "fight", "--json").out)["declarations"])


def test_the_posts_are_shown_before_anything_is_written(site, form, passwords):
    page = form.press("Дальше", **signed(site))
    assert (authors(page, "skipped"), authors(page, "counted")) == (["Клава"], ["WarDog", "Бьорн"])
    assert "01.12.2026 12:05 заявка Пропускаю ход" in page.text("#skipped")
    assert "не будут учтены: Клава" in page.text()
    assert latin_on(page.html, ["WarDog"]) == []
    assert site.board.password not in str(page.html)
    assert (passwords, [*site.folder.glob("*.toml"), *site.folder.glob("*.csv")]) == ({}, [])
    assert not any(map(site.holds, site.board.sessions))
    site.board.requests.clear()
    assert "Более ранние заявки (1)" in page.press("Добавить бой").text("[role=status]")
    assert (list(passwords.values()), site.board.requests) == ([site.board.password], [])
    assert not site.holds(site.board.password)


def test_one_tap_moves_the_start_and_the_fight_counts_what_was_shown(site, form):
    first = form.press("Дальше", **signed(site))
    moved = first.follow("Учесть и их")
    assert authors(moved, "counted") == ["Клава", "WarDog", "Бьорн"]
    assert authors(moved.follow("Начать с этой минуты"), "skipped")[:2] == ["Клава", "WarDog"]
    fill_in(moved.press("Добавить бой"))
    assert accepted(site) == ["Бьорн", "Клава"]
    first.press("Добавить бой")
    assert list(site.config()["fights"]) == ["fight"]


def test_the_start_can_fall_between_two_posts_of_one_minute(site, form):
    site.board.add_post(site.room, "Клава", "klava", "Слова.", master_message="Пропускаю ход")
    page = form.press("Дальше", **signed(site))
    page = Page.of(page.client, page.client.get(page.html.select("#counted li a")[-1]["href"]))
    assert authors(page, "counted") == ["Клава"]
    fill_in(page.press("Добавить бой"))
    assert accepted(site) == ["Клава"]


def test_a_refusal_or_a_step_back_costs_neither_the_password_nor_a_file(site, form):
    refused = form.press("Дальше", **signed(site, start="после обеда", title="Мост"), page=site.saved_page())
    assert (refused.status, "не время" in refused.alert, "page.html" in refused.text()) == (400, True, True)
    back = refused.press("Дальше", start="вчера 21:00").follow("Изменить")
    assert (back.value("start"), back.value("title"), back.value("password")) == ("вчера 21:00", "Мост", "")
    assert "Вход выполнен" in add(back).text()
    assert site.config()["fights"]["мост"]["start"].isoformat() == "2026-11-30T21:00:00+03:00"


def test_a_remembered_password_goes_to_no_other_site(site, form):
    refused = form.press("Дальше", **signed(site, link="https://elsewhere.example/", deadline="скоро"))
    assert refused.press("Дальше", link=site.link, deadline="").status == 409
    assert [method for method, _ in site.board.requests if method == "POST"] == []


def test_with_no_sign_in_it_says_that_it_cannot_see_what_it_skips(site, form):
    assert "посты не видны" in form.press("Дальше", link=site.link).text(".banner")
    assert "посты не видны" in site.run("init", site.link).out


def test_a_forgotten_plan_leads_back_to_the_form(site, form, clock):
    page = form.press("Дальше", **signed(site))
    clock.advance(hours=3)
    assert ("Бой не добавлен" in page.press("Добавить бой").text(), site.file.exists()) == (True, False)


def test_the_first_releases_form_still_makes_a_fight(site, form):
    sent = signed(site, csrf=form.value("csrf"), form="setup", do="add", ruleset="skirmish", deadline="48h")
    assert form.client.post("/setup", data=sent).location == "/fights/fight/roster"


def test_two_links_are_two_rooms(site, form):
    other = site.board.add_room()
    site.board.add_post(other, "Ульф", "ulf", "Слова.", master_message="Пропускаю ход")
    links = [site.link, room_url(site.url, site.board, other)]
    page = form.press("Дальше", **signed(site, link=" ".join([*links, f"{site.link}&page=1"])))
    assert "Ульф 01.12.2026 12:15 комната 2" in page.text("#counted")
    page.press("Добавить бой")
    assert site.config()["fights"]["fight"]["rooms"] == links


def test_what_cannot_be_a_room_or_a_start_is_refused_by_the_form_and_by_init(site, form):
    discussion = discussion_url(site.url, site.board, "abcde")
    for link, start, told in [
        (discussion, "", "обсуждение"),
        (f"{site.url}/game/abcde/comments", "", "обсуждение"),
        (f"{site.link} https://elsewhere.example/t/1", "", "разные форумы"),
        (f"{site.link} и ещё", "", "из адресной строки"),
        (site.link, "вчера вечером", "не время"),
        (site.link, "4512", "не нашлось"),
    ]:
        assert told in form.press("Дальше", **signed(site, link=link, start=start)).alert
        run = site.run("init", link, "--start", start)
        assert (run.status, told in run.err, site.file.exists()) == (2, True, False)
    site.board.add_comment("abcde", "klava", "Привет.")
    saved = requests.get(discussion, cookies={COOKIE: site.board.open_session()}).content
    assert "обсуждение" in form.press("Дальше", page=saved).alert


def test_a_room_in_use_is_taken_only_on_the_gms_word(site, form):
    roster = add(form, **signed(site, title="Мост"))
    assert "указана и в бою «Мост»" in form.press("Дальше", link=site.link).text()
    fill_in(roster)
    refused = form.press("Дальше", link=f"{site.link}&page=2")
    assert "уже идёт бой «Мост»" in refused.alert
    assert latin_on(refused.html.select_one("[role=alert]")) == []
    assert "--share-room" in site.run("init", site.link).err
    add(refused, share_room="on")
    assert site.init("--share-room")["shares_with"] == ["Мост", "Бой № 2"]


def test_init_tells_the_posts_that_it_skips(site):
    told = site.run("init", site.link, "--login", site.board.login, "--password-env", "DM_PASSWORD").out
    assert "01.12.2026 12:05  Клава (похоже на заявку): Пропускаю ход" in told
    added = site.init("--start", "вчера 21:00")
    assert (added["start"], added["skipped"], len(added["counted"])) == ("30.11.2026 21:00", [], 3)


def test_copied_text_makes_a_fight_that_signing_in_begins_to_poll(site, form):
    page = fill_in(add(form, text=text_of(site)))
    assert "атака → Клава" in page.steps("#fighters")
    with closing(sqlite3.connect(site.folder / "roundkeeper.db")) as db:
        assert db.execute("SELECT * FROM first_imports").fetchall() == []
    account = Visitor(desk_for(site.file)).open("/fights/fight/account")
    other = room_url(site.url, site.board, site.board.add_room())
    assert "одна ссылка" in account.press("Войти", **signed(site, link="")).alert
    assert "нет постов, которые вы загружали" in account.press("Войти", **signed(site, link=other)).alert
    site.board.add_post(site.room, "Клава", "klava", "Слова.", master_message="Пропускаю ход")
    assert "сама читает" in account.press("Войти", **signed(site)).text()
    status = json.loads(site.run("status", "fight", "--json").out)
    assert (status["waiting_for"], status["failure"], status["warnings"]) == ([], None, 0)


def test_signing_in_begins_to_poll_a_fight_made_from_a_saved_page(site, form):
    saved = f"<!-- saved from url=(0100){site.link} -->".encode() + site.saved_page()
    fill_in(add(form, page=saved))
    assert site.config()["fights"]["fight"]["polling"] is False
    site.board.add_post(site.room, "Клава", "klava", "Слова.", master_message="Пропускаю ход")
    account = Visitor(desk_for(site.file)).open("/fights/fight/account")
    account.press("Войти", login=site.board.login, password=site.board.password)
    assert accepted(site) == ["Бьорн", "Клава"]


def test_setting_up_on_a_phone(site, page):
    page.set_viewport_size(PHONE)
    with serving(desk_for(site.file), 0) as address:
        page.goto(f"{address}?token={TOKEN}")
        for name, value in signed(site).items():
            page.fill(f"[name={name}]", value)
        click(page, "Дальше")
        click(page, "Начать отсюда")
        expect(page.locator("#counted li")).to_have_count(3)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        click(page, "Добавить бой")
        expect(page.get_by_role("status")).to_contain_text("с 01.12.2026 12:05")
