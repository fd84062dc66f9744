"""The settings page: the title, rooms, the start, times and publishing."""

import pytest

from roundkeeper.config.load import load_config
from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.server import serve
from tests.app.desk.latin import latin_in_text, latin_on
from tests.app.desk.visitor import ROUND, SETTINGS, Visitor, desk_for
from tests.app.table import PLAYERS, Table, accepted
from tests.standins import faults
from tests.standins.dm2 import Dm2, room_url
from tests.standins.skins import SKINS
from tests.standins.threads import Threads


def settings_of(table):
    return load_config(table.file).fights["bridge"]


def link_to(table, room):
    return f"{table.url}/game/abcde/rooms/{room}"


def add_room(gm, link, channel="game"):
    return gm.open(SETTINGS).press("Добавить", "#rooms", link=link, channel=channel)


def preview(gm, start):
    return gm.open(SETTINGS).press("Посмотреть", start=start)


def test_the_title_is_changed_and_an_old_tab_overwrites_nothing(table, gm):
    old = gm.open(SETTINGS)
    page = old.press("Сохранить", "#general", title="Калинов  <мост>")
    assert (page.text("h1"), page.text("#general [role=status]")) == ("Калинов <мост>", "Сохранено.")
    page = old.press("Сохранить", "#general", title="Брод")
    assert ("в другом месте" in page.text("#general [role=alert]"), page.value("title")) == (True, "Брод")
    old.press("Сохранить", "#general", language="en")
    assert (settings_of(table).title, settings_of(table).language) == ("Калинов <мост>", "en")


def test_saving_every_form_untouched_changes_nothing(table, gm):
    table.settings = {"schedule": "7 9-21 * * 1-5", "timezone": "America/Bogota", **table.settings}
    table.configure(deadline="1d 12h 90s")
    text = table.file.read_text(encoding="utf-8")
    for section in ("general", "start", "timing", "publishing", "options", "forum", "pace"):
        assert gm.open(SETTINGS).press("Сохранить", f"#{section}").alert == ""
    assert table.file.read_text(encoding="utf-8") == text


def test_a_room_is_added_read_and_removed(table, gm):
    other = table.board.add_room()
    table.post("Клава", "Атакую Бьорна", 9, room=other)
    table.poll()
    page = add_room(gm, link_to(table, other))
    assert "Больше не ждём: Клава" in page.text("#rooms [role=status]")
    assert accepted(table.status()) == [("Клава", "attack", "Бьорн")]
    page.press("Сохранить", "#rooms", summary_room=[]).press("Убрать", "#rooms li:nth-child(2)")
    assert (settings_of(table).rooms, accepted(table.status())) == ([table.room], [])


def test_the_summary_goes_only_where_it_is_sent(table, gm):
    other = table.add_room()
    page = gm.open(SETTINGS).press("Сохранить", "#rooms", summary_room=[other])
    assert "Сначала выберите" in page.press("Убрать", "#rooms li:nth-child(2)").alert
    assert "хотя бы одну" in page.press("Сохранить", "#rooms", summary_room=[]).alert
    table.everyone_passes()
    table.approve()
    assert (len(table.summaries()), len(table.summaries(other))) == (0, 1)


def test_a_link_that_cannot_be_a_room_is_refused(table, gm):
    taken = table.board.add_room()
    table.settings["fights"]["ford"] = table.fight | {"rooms": [taken], "title": "Брод"}
    table.configure()
    text = table.file.read_bytes()
    for link, reason in {
        "комната два": "Это не ссылка",
        "http://127.0.0.1:1/game/abcde/rooms/2": "на другой сайт",
        f"{table.url}/about": "не похоже на ссылку",
        link_to(table, table.room): "дважды",
        link_to(table, taken): "уже идёт бой «Брод»",
        f"{table.url}/games/abcde/comments": "Это обсуждение",
        link_to(table, "00000000-0000-0000-0000-000000000000"): "ничего не открывается",
    }.items():
        page = add_room(gm, link)
        assert (reason in page.alert, page.value("link")) == (True, link), page.alert
    assert table.file.read_bytes() == text


def test_a_private_thread_and_the_games_discussion(table, gm):
    secret = table.board.add_room()
    table.post("Клава", "", 9, text="Атакую Бьорна", room=secret)
    page = add_room(gm, link_to(table, secret), "private")
    assert accepted(table.status()) == [("Клава", "attack", "Бьорн")]
    assert "уже есть в списке" in add_room(gm, link_to(table, secret), "discussion").alert
    page = page.press("Убрать", "#rooms li:-soup-contains('Обсуждение игры')")
    assert settings_of(table).discussion == []
    page.press("Снова читать обсуждение")
    assert settings_of(table).discussion is None


def test_moving_the_start_shows_the_posts_first(table, gm):
    table.clock.advance(hours=-14)
    table.post("Бьорн", "Атакую Клаву", 9)
    table.clock.advance(hours=14)
    table.post("Клава", "Атакую Бьорна", 9)
    last = table.post("Вася", "Пропускаю ход")
    table.poll()
    page = preview(gm, "вчера 21:00")
    assert ("Атакую Клаву" in page.text("#start-added"), page.text("#start-dropped")) == (True, "")
    assert len(accepted(table.status())) == 2
    assert "Больше не ждём: Бьорн" in page.press("Перенести начало").text("[role=status]")
    assert settings_of(table).start == "2026-11-30T21:00:00+03:00"
    page = preview(gm, last)
    assert page.text("#start-dropped h3") == "Выпадут 2 поста"
    page.press("Перенести начало")
    assert [one[0] for one in accepted(table.status())] == ["Вася"]


@pytest.mark.parametrize(("start", "reason"), [("на той неделе", "не время и не пост"), ("12345", "акого поста")])
def test_an_unusable_start_is_never_stored(gm, start, reason):
    page = preview(gm, start)
    assert (reason in page.alert, page.value("start"), page.text(".proposal")) == (True, start, "")


def test_a_broken_start_is_mended(table, gm):
    table.configure(start="вчера 21:00")
    table.post("Клава", "Атакую Бьорна", 9)
    assert table.run("poll").status
    assert "посты не учитываются" in gm.open(SETTINGS).text("#start")
    preview(gm, "вчера 21:00").press("Перенести начало")
    assert (len(accepted(table.status())), table.status()["failure"]) == (1, None)


def test_rounds_are_renumbered_with_their_decisions_until_one_is_published(table, gm):
    table.everyone_passes("Вася")
    table.poll()
    table.rule("declare", "Вася", "Пропускаю ход")
    table.rule("deadline", "+24h")
    assert "не номер" in gm.open(SETTINGS).press("Сохранить", "#start", first_round="0").alert
    old = gm.open(SETTINGS).press("Сохранить", "#start", first_round="2")
    assert (table.status()["round"], len(accepted(table.status()))) == (2, 4)
    table.rule("undo")
    moving = preview(gm, "вчера")
    assert table.approve().status == 0
    assert "не изменить" in old.press("Сохранить", "#start", first_round="7").alert
    assert "не изменить" in moving.press("Перенести начало").alert
    assert (table.status()["round"], gm.open(SETTINGS).text("#start button")) == (3, "")


@pytest.mark.parametrize(("typed", "shown"), [("36 ч", "1 день 12 часов"), ("3 суток", "3 дня"), ("", "")])
def test_the_time_allowed(table, gm, typed, shown):
    table.poll()
    page = gm.open(SETTINGS).press("Сохранить", "#timing", deadline=typed)
    assert (page.value("deadline"), table.status()["deadline"] is None) == (shown, not typed)


@pytest.mark.parametrize("typed", ["48", "0 ч", "скоро", "99999 дней"])
def test_a_time_that_is_none_is_refused(gm, typed):
    page = gm.open(SETTINGS).press("Сохранить", "#timing", deadline=typed)
    assert ("не срок" in page.alert, page.value("deadline")) == (True, typed)


def test_publishing_takes_effect_at_the_next_poll(table, gm):
    for name in PLAYERS:
        table.post(name, "Пропускаю ход")
    gm.open(SETTINGS).press("Сохранить", "#publishing", auto_approve="1")
    assert (table.poll()["round"], len(table.summaries())) == (2, 1)


def test_a_new_zone_moves_no_start(table, gm):
    table.configure(start="01.12.2026 12:00")
    page = gm.open(SETTINGS).press("Сохранить", "#pace", timezone="Asia/Omsk", schedule="0 * * * *", language="en")
    assert "from 01.12.2026 15:00" in page.text("#start")
    assert (page.text("[role=status]"), load_config(table.file).schedule) == ("Saved.", "0 * * * *")


@pytest.mark.parametrize("has_begun", [True, False])
@pytest.mark.parametrize("broken", ["roster", "rules", "options", "forum", "engine"])
def test_the_page_is_usable_in_a_broken_fight(table, gm, fault, has_begun, broken):
    if has_begun:
        table.post("Клава", "Атакую Бьорна", 9)
        table.poll()
    if broken == "forum":
        fault.set(faults.status(500))
    table.forum["engine"] = "nonsense" if broken == "engine" else "dm3"
    changes = {"roster": {"roster": "gone.csv"}, "rules": {"ruleset": "gone.toml"}, "options": {"options": {"x": 1}}}
    table.configure(**changes.get(broken, {}))
    page = gm.open(SETTINGS).press("Сохранить", "#timing", deadline="1 день").press("Поставить на паузу")
    assert (page.alert, settings_of(table).deadline.days, settings_of(table).paused) == ("", 1, True)


@pytest.mark.parametrize("ruleset", ["skirmish", "tactical", "freeform"])
def test_the_page_has_no_keys_or_english(table, gm, ruleset):
    table.configure(ruleset=ruleset, title="Мост")
    page = gm.open(SETTINGS)
    assert latin_on(page.html, [table.board.login, "BotFather", "userinfobot"]) == []


@pytest.mark.parametrize("has_begun", [True, False])
def test_a_fault_of_the_config_is_named_as_on_the_page(table, gm, has_begun):
    if has_begun:
        table.everyone_passes()
        table.poll()
    table.configure(options={"armor_loss": "never"}, title="Мост")
    table.run("poll")
    page = gm.open(ROUND)
    assert "Настройки, раздел «Настройки правил»: значения не подходят" in page.text()
    assert latin_in_text(page.text(".message, .empty")) == latin_on(gm.open("/").html) == []
    assert "не подходит" in page.follow("Открыть настройки").text("#options")


@pytest.mark.parametrize("engine", ["dm2", "phpbb"])
def test_an_earlier_start_reads_back_through_a_paged_room(tmp_path, clock, engine):
    clock.moment = clock.moment.replace(month=3)  # the skins know no other
    forum = Dm2(fixed_size=2) if engine == "dm2" else Threads(SKINS[engine])
    with serve(board := Board(clock, login="WarDog"), forum) as url:
        table = Table(tmp_path, board, url, engine=engine)
        room = room_url(url, board, table.room) if engine == "dm2" else url + SKINS[engine].thread
        table.forum |= {"timezone": "Europe/Moscow"}
        for name in [*PLAYERS] * 7:
            table.post(name, text="Жду.")
        table.clock.advance(hours=1)
        table.configure(game=None, rooms=[room], start=clock())
        table.post("Клава", text="Жду.")
        table.ok("poll")
        page = preview(Visitor(desk_for(table.file)), "сегодня 12:03")
        assert page.text("#start-added h3") == "Добавятся 27 постов"
        assert page.press("Перенести начало").alert == ""
        assert len(table.json("export", "bridge")["posts"]) == 28


def test_a_refused_old_form_is_still_an_old_one(table, gm):
    old = gm.open(SETTINGS)
    table.configure(remind_before="1h")
    old.press("Сохранить", "#timing", deadline="скоро").press("Сохранить", "#timing", deadline="1 день")
    assert (settings_of(table).deadline.days, settings_of(table).remind_before.seconds) == (1, 3600)
