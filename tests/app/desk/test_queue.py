"""The round's page says what needs the GM, worst first."""

from roundkeeper.demo.forum.board import Throw
from tests.app.desk.test_orders import D20
from tests.app.desk.visitor import DRAFT, ROUND
from tests.app.table import ROSTER, accepted

APPROVE = "Прочесть и утвердить итоги"


def listed(page):
    return [" ".join(row.get_text().split()).partition(" ждём")[0] for row in page.html.select(".queue li")]


def at_hand(page):
    return page.text(".queue [aria-current]")


def skip_to(gm, page, title):
    return gm.open(next(link["href"] for link in page.html.select(".queue li a") if title in link.get_text()))


def three_things(table):
    table.post("Клава", "Пропускаю ход. Мастер, а мост выдержит телегу?")
    table.post("Ульф", "Атакую Бьорна", 1)
    table.post("Бьорн", "Бью жирного", 5)
    table.poll()


def test_the_worst_comes_first_whatever_came_first(table, gm):
    table.configure(ruleset="d20")
    table.write_roster(D20)
    table.post("Клава", "Пропускаю ход. Мастер, а мост выдержит телегу?")
    table.post("Чужой", "Атакую Огра")
    table.post("Вася", "Бью жирного", rolls=[Throw([5], sides=20, hidden=True)])
    table.poll()
    table.write_roster(D20.replace("200;11", "200;13"))
    table.poll()
    table.board.password = "changed"
    table.board.end_sessions()
    table.run("poll")
    assert listed(gm.open(ROUND)) == [
        "Неизвестная цель Вася",
        "Опрос не удаётся",
        "Состав изменён",
        "Неизвестный автор Чужой",
        "Вопрос мастеру Клава",
        "НПС без приказа Огр, Тролль",
        APPROVE,
    ]


def test_settling_one_opens_the_next_until_none_is_left(table, gm):
    three_things(table)
    page, opened = gm.open(ROUND), []
    for button in ("Вася", "Снять замечание", "Прочитано"):
        opened.append((page.text(".queue h2"), at_hand(page)))
        page = page.press(button, ".at-hand > .finding .remedies")
    assert opened == [
        ("Осталось разобрать: 3", "Неизвестная цель Бьорн"),
        ("Осталось разобрать: 2", "Атака по союзнику Ульф"),
        ("Осталось разобрать: 1", "Вопрос мастеру Клава"),
    ]
    assert page.text("#needs") == ""


def test_what_was_skipped_does_not_come_back_in_the_way(table, gm):
    three_things(table)
    page = skip_to(gm, gm.open(ROUND), "союзнику").press("Снять замечание", ".at-hand > .finding")
    assert at_hand(page) == "Вопрос мастеру Клава"
    page = page.press("Прочитано", ".at-hand > .finding")
    assert (at_hand(page), listed(page)) == (f"{APPROVE} ждём ещё 2", ["Неизвестная цель Бьорн", APPROVE])
    assert at_hand(skip_to(gm, page, "цель")) == "Неизвестная цель Бьорн"
    assert at_hand(gm.open(f"{ROUND}?after=gone")) == "Неизвестная цель Бьорн"


def test_a_refused_form_opens_its_own_need(table, gm):
    table.post("Ульф", "Бью тощего", 5)
    table.post("Бьорн", "Бью жирного", 5)
    table.poll()
    page = gm.open(ROUND).press("Запомнить", "#others", word="Клава", actor="Вася")
    assert (page.status, at_hand(page), page.value("word")) == (400, "Неизвестная цель Ульф", "Клава")


def test_talk_that_asks_nothing_is_read_all_at_once(table, gm):
    for name in ("Бьорн", "Ульф"):
        table.post(name, "Атакую Клаву. Извините за задержку.", 1)
    table.poll()
    page = gm.open(ROUND)
    assert listed(page) == ["Не только заявка Бьорн, Ульф", APPROVE]
    assert listed(page.press("Прочитано")) == []


def test_a_summary_that_is_not_on_the_forum_hides_the_findings(table, gm):
    table.configure(publish="manual")
    table.post("Ульф", "Атакую Бьорна", 1)
    table.approve("--force")
    page = gm.open(ROUND)
    assert (listed(page), page.follow("К публикации").path) == (["Итоги ещё не на форуме"], DRAFT)


def test_a_broken_roster_comes_before_all(table, gm):
    three_things(table)
    table.write_roster(ROSTER.replace("9+", "много"))
    table.run("poll")
    assert listed(gm.open(ROUND))[:2] == ["Состав или правила не читаются", "Неизвестная цель Бьорн"]


def test_a_rage_is_given_a_target(table, gm):
    table.post("Бьорн", "Атакую Клаву", 10)
    table.poll()
    page = gm.open(ROUND).press("Вася", ".targets")
    assert page.alert == ""
    page.press("", "[data-code=rage_pending] .remedies")
    assert accepted(table.status())[:2] == [("Бьорн", "attack", "Вася"), ("Бьорн", "attack", "Клава")]


def test_likely_targets_suit_the_action(table, gm):
    table.write_roster(ROSTER + "".join(f"Гном {n};Север;;8+;0;0\n" for n in range(1, 5)))
    table.post("Бьорн", "Помогаю рыжему")
    table.poll()
    assert gm.open(ROUND).text(".at-hand > .finding .targets button") == "Ульф Гном 1 Гном 2 Гном 3 Гном 4"


def test_only_those_who_began_the_round_out_are_marked_so(table, gm):
    table.post("Ульф", "Атакую Васю", 9)
    table.post("Бьорн", "Бью жирного", 5)
    table.poll()
    table.rule("change", "Клава", "out=да")
    for page in (gm.open(ROUND), gm.open(ROUND).follow("Бьорн")):
        options = page.text(".fields [name=target] option")
        assert ("Клава · Юг †" in options, "Вася · Юг †" in options) == (True, False)


def test_awaited_names_are_links(table, gm):
    table.everyone_passes("Вася", "Ульф")
    table.poll()
    links = gm.open(ROUND).html.select(".lead a")
    assert [gm.open(link["href"]).text(".card h2").split()[0] for link in links] == ["Ульф", "Вася"]
