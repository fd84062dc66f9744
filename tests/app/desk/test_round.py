import pytest

from roundkeeper.demo.forum.board import Throw
from roundkeeper.demo.players import Players
from roundkeeper.demo.stage import staged
from roundkeeper_resolver.rulesets.registry import RULESETS
from tests.app.desk.visitor import DRAFT, ROUND, Visitor, desk_for
from tests.app.table import ROSTER, accepted, codes, fighter


def polled(gm):
    return gm.open(ROUND).press("Опросить")


def test_home_tells_who_is_awaited_and_why_a_poll_failed(table, gm):
    table.everyone_passes("Вася")
    table.poll()
    assert "Ждём: Вася." in gm.open("/").text()
    table.board.password = "changed"
    table.board.end_sessions()
    assert "не принял логин или пароль" in polled(gm).alert
    assert "не принял логин или пароль" in gm.open("/").text()


def test_a_lost_session_links_to_signing_in_wherever_it_is_told(table, gm):
    table.everyone_passes()
    table.poll()
    table.board.password = "changed"
    table.board.end_sessions()
    for page in (gm.open(DRAFT).press("Утвердить"), polled(gm), gm.open("/"), gm.open(ROUND)):
        assert page.follow("Войти на форум заново").path == "/fights/bridge/account"


def test_a_suggested_fix_is_taken_and_undone(table, gm):
    table.post("Бьорн", "", 5, text="Бьорн замахнулся на Клаву.")
    page = polled(gm).press("Атака → Клава")
    assert accepted(table.status()) == [("Бьорн", "attack", "Клава")]
    page.press("Отменить", "#rulings")
    assert codes(table.status()) == ["missing_target"]


def test_another_target_is_picked(table, gm):
    table.post("Бьорн", "[i]Бью[/i] жирного", 5)
    page = polled(gm)
    assert page.text(".finding .post mark") == "жирного"
    page.press("Назначить цель", target="Вася")
    assert accepted(table.status()) == [("Бьорн", "attack", "Вася")]


def test_the_marked_word_is_kept_as_an_alias(table, gm):
    table.post("Бьорн", "Бью жирного", 5)
    polled(gm).press("Запомнить", actor="Вася")
    assert fighter(table.status(), "Вася")["aliases"] == ["жирного"]
    assert accepted(table.status()) == [("Бьорн", "attack", "Вася")]


def test_a_stranger_is_linked_to_a_fighter(table, gm):
    table.post("Незнакомец", "Атакую Клаву", 5)
    polled(gm).press("Запомнить", actor="Ульф")
    assert accepted(table.status()) == [("Ульф", "attack", "Клава")]


def test_a_page_of_the_last_round_makes_no_ruling_in_this_one(table, gm):
    table.everyone_passes()
    stale = polled(gm).follow("Бьорн")
    assert table.approve().status == 0
    assert "другой раунд" in stale.press("Отменить ход").alert
    assert table.status()["rulings"] == []


def test_a_refused_ruling_keeps_what_was_typed(table, gm):
    page = polled(gm).follow("Бьорн").press("Записать", text="ну как-то так", step="1")
    assert page.status == 400
    assert "не видно ни действия, ни цели" in page.alert
    assert page.value("text") == "ну как-то так"


def test_absent_draws_and_a_new_deadline(table, gm):
    table.post("Ульф", "Атакую Клаву")
    polled(gm).follow("Бьорн").press("Игрок в отъезде")
    gm.open(ROUND).follow("Ульф").press("Бросить за игрока")
    gm.open(ROUND).press("Сохранить", when="5.12.2026 21:00")
    status = table.status()
    raging = ["Ульф"] if "10 (бросок программы)" in status["trace"][0]["text"] else []
    assert (status["waiting_for"], status["deadline"]) == ([*raging, "Клава", "Вася"], "2026-12-05T21:00:00+03:00")


def test_a_post_is_unseen_until_that_version_of_it_is_marked(table, gm):
    post = table.post("Бьорн", "Пропускаю ход")
    table.post("Ульф", "Пропускаю ход. Мастер, а мост выдержит телегу?")
    page = polled(gm)
    assert "выдержит телегу" in page.text(".question")
    table.board.edit(post, text="Бьорн зевнул.")
    table.poll()
    page = page.press("Отметить всё")
    assert (page.text("#unseen summary > b"), page.text(".question")) == ("Бьорн", "")


def test_a_post_that_the_summary_missed_is_taken(table, gm):
    table.configure(publish="manual")
    table.everyone_passes()
    summary = table.approve().out
    table.post("Бьорн", "Атакую Клаву", 3)
    table.gm_post(summary)
    page = polled(gm)
    assert "rule" not in page.text("[data-code=post_before_summary]")
    page.press("Перенести в этот раунд")
    assert accepted(table.status()) == [("Бьорн", "attack", "Клава")]


def test_a_round_is_closed_at_a_summary_written_by_hand(table, gm):
    table.everyone_passes()
    table.gm_post("Все стоят.")
    table.everyone_passes()
    polled(gm).press("Закончить раунд на этом посте")
    assert table.status()["round"] == 2


def test_a_roster_edited_outside_is_accepted(table, gm):
    table.everyone_passes()
    table.poll()
    table.write_roster(ROSTER.replace("vasya;9+", "vasya;6+"))
    polled(gm).press("Принять правки")
    assert fighter(table.status(), "Вася")["coolness"] == 6


def test_a_reminder_is_previewed_and_published(table, gm):
    table.everyone_passes("Вася")
    page = polled(gm).follow("Напоминание игрокам")
    assert "Васи" in page.text(".paper")
    page.press("Опубликовать")
    assert table.summaries() == [page.html.textarea.get_text()]


def test_the_last_round_is_reopened_and_left_as_it_was(table, gm):
    table.everyone_passes()
    table.approve()
    page = gm.open(ROUND).follow("История").press("Исправить прошлый раунд")
    assert (table.status()["round"], table.status()["correction"]) == (1, True)
    page.press("Не исправлять")
    assert table.status()["round"] == 2


def test_bad_input_to_import_is_kept(table, gm):
    page = gm.open(ROUND).follow("Импорт").press("Прочитать", text="просто слова")
    assert (page.status, page.value("text")) == (400, "просто слова")


@pytest.mark.parametrize("language", ["ru", "en"])
@pytest.mark.parametrize("ruleset", RULESETS)
def test_each_demo_is_played_to_its_last_round_and_every_link_opens(ruleset, language):
    with staged(ruleset, language) as stage:
        gm = Visitor(desk_for(stage.config.file, players=Players(stage).answer))
        assert gm.open("/").path == "/fights/demo/"
        for number in range(2, len(stage.script["rounds"]) + 1):
            page = gm.open("/fights/demo/").press("", ".glance")
            assert str(number) in page.text(".heading")
            assert page.html.select("#unseen .row")
            for link in {link["href"] for link in page.html.select("a[href^='/']")}:
                assert gm.open(link).status == 200
            while page.html.select(".finding.error"):
                page = page.press("", ".finding.error")
            draft = gm.open(DRAFT.replace("bridge", "demo"))
            assert draft.press("", ".approve", **({"force": "on"} if draft.html.select(".check") else {})).alert == ""
        assert len(gm.open("/fights/demo/history").html.select(".bb")) == len(stage.script["rounds"])


def test_npc_orders_and_a_special_action():
    with staged("tactical", "ru") as stage:
        page = Visitor(desk_for(stage.config.file, players=Players(stage).answer)).open("/")
        npc, hero = page.value("actor", "#orders"), page.value("actor", "[data-code=needs_ruling]")
        page = page.press("Записать приказы", declare=["пропускаю ход"], announce=[f"атакую {hero}"])
        assert f"{npc}, в следующем раунде" in page.text("#rulings")
        assert f"{npc}: «пропускаю ход»" in page.text("#rulings")
        page = page.press("Записать", "[data-code=needs_ruling]", success="true", target=npc, damage="3", text="Бум!")
        assert not page.html.select("[data-code=needs_ruling]")
        assert "Бум!" in page.follow("Черновик").value("text")


def test_a_post_in_the_summarys_own_minute_is_moved_into_the_round(table, gm):
    other = table.add_room()
    table.configure(summary_rooms=[table.room])
    table.everyone_passes()
    table.approve()
    table.board.add_post(other, "Ульф", "ulf", master_message="Помогаю Бьорну", at=table.clock().replace(second=0))
    page = polled(gm)
    assert "в ту же минуту" in page.text(".finding")
    assert "rule" not in page.text(".finding")
    assert "Помогаю Бьорну" in page.text(".finding .post")
    page.press("Перенести в этот раунд")
    assert (codes(table.status()), accepted(table.status())) == ([], [("Ульф", "assist", "Бьорн")])


@pytest.mark.parametrize(("button", "then"), [("Исправить прошлый раунд", (1, True)), ("Снять замечание", (2, False))])
def test_a_roll_added_to_a_closed_round_reopens_it_or_is_dismissed(table, gm, button, then):
    post = table.post("Бьорн", "Атакую Клаву", 1)
    table.everyone_passes("Бьорн")
    table.approve()
    table.board.add_roll(post, Throw([10], "по Васе", hidden=True))
    page = polled(gm)
    assert "добавлен бросок" in page.text(".finding")
    assert "reopen" not in page.text(".finding")
    page.press(button, ".finding")
    status = table.status()
    assert (status["round"], status["correction"]) == then
    assert "roll_after_close" not in codes(status)
