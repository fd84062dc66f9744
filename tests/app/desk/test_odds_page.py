"""The odds page."""

import pytest
from playwright.sync_api import expect

from roundkeeper.config.load import load_config
from roundkeeper.desk.pages import odds
from roundkeeper.fights.fight import open_fight
from roundkeeper.operations import odds_runs
from roundkeeper.rounds.fairness import verdict_on
from roundkeeper_resolver.odds.figures import PlayedFight, Totals
from roundkeeper_resolver.records.fighters import Fighter
from tests.app.desk.browsing import PHONE, click
from tests.app.desk.latin import latin_on
from tests.app.desk.visitor import ROUND, TOKEN
from tests.app.own_rules import begin, strike
from tests.app.table import stored_rows

ODDS = f"{ROUND}odds"
TACTICAL = """\
Имя;Сторона;НПС;Хиты;КБ;Сложность;Ближний бой;Оружие
Бьорн;Север;;20;5;;5;секира 2d6
Огр;Юг;да;20;;8;;дубина 2d6
"""


@pytest.fixture(autouse=True)
def _few_fights(monkeypatch):
    """A count, and not the machine's speed, ends each run."""
    monkeypatch.setattr(odds, "FIGHTS", 40)
    monkeypatch.setattr(odds, "SECONDS", 600)
    monkeypatch.setattr(odds, "LONGER_RUNS", (80,))
    odds_runs._kept.cache_clear()


def send(gm, page, do, **typed):
    form = page.html.select_one(f"button[value={do}]").find_parent("form")
    given = {field["name"]: field["value"] for field in form.select("input[type=hidden]")}
    response = gm.client.get(form["action"], query_string=given | typed | {"do": do})
    return type(page).of(gm.client, response)


def chances(page, card="#untouched"):
    return {row.th.get_text(): row.b.get_text() for row in page.html.select(f"{card} .chances tr")}


def test_the_page_gives_the_commands_figures(table, gm):
    table.poll()
    page, told = gm.open(ODDS), table.json("odds", "bridge", "--fights", 40)
    assert chances(page)["Север"] == f"{round(told['wins']['Север'] * 100)}%"
    assert page.text(".played") == "Сыграно 40 боёв."
    assert len(page.html.select(".risks tbody tr")) == 4
    assert "случайного противника" in page.text("#policy")


def test_changes_add_up_beside_the_untouched_result_and_store_nothing(table, gm):
    begin(table)
    table.poll()
    stored, first = stored_rows(table), gm.open(ODDS)
    page = send(gm, first, "figure", who="fighter:Клава", field="life", value="200")
    assert (chances(page), chances(page, "#tried")) == (chances(first), {"Север": "0%", "Юг": "100%"})
    page = send(gm, page, "more", who="fighter:Бьорн")
    assert page.text(".tried span") == "Клава: жизнь 10 → 200 Бьорн: ещё один такой боец"
    assert "Бьорн 2" in page.text(".risks")
    assert page.follow("✕").text(".tried span") == "Бьорн: ещё один такой боец"
    assert stored_rows(table) == stored


def test_the_present_state_and_the_roster_differ(table, gm):
    begin(table)
    table.poll()
    table.rule("change", "Бьорн", "жизнь=200")
    page = gm.open(ODDS)
    assert page.text(".verdict-line") == "Бой неравный: почти наверняка победит сторона «Север»"
    assert chances(page.follow("С начала боя"))["Север"] != "100%"


def test_options_and_a_whole_side_can_be_tried_in_russian(table, gm):
    table.write_roster(TACTICAL)
    table.configure(ruleset="tactical")
    page = send(gm, gm.open(ODDS), "options", **{"option.crit_multiplier": "3", "option.cover_against_melee": "true"})
    page = send(gm, page, "figure", who="side:Юг", field="hp", value="+=5")
    page = send(gm, page, "figure", who="fighter:Огр", field="cover", value="половинное")
    assert (page.alert, len(page.html.select(".tried li")), latin_on(page.html, ["bridge"])) == ("", 4, [])
    assert "Вся сторона «Юг»: хиты +5" in page.text(".tried")


@pytest.mark.parametrize(
    ("do", "typed", "reason"),
    [
        ("figure", {"who": "fighter:Клава", "field": "life", "value": "много"}, "Клава, Жизнь"),
        ("figure", {"who": "fighter:Клава", "field": "out", "value": "да"}, "Выберите, что изменить"),
        ("figure", {"who": "fighter:Никто", "field": "life", "value": "3"}, "«Никто» в этом составе нет"),
        ("less", {"who": "fighter:Клава"}, "на одной стороне"),
    ],
)
def test_a_refused_change_keeps_the_earlier_ones_and_what_was_typed(table, gm, do, typed, reason):
    begin(table)
    page = send(gm, send(gm, gm.open(ODDS), "more", who="fighter:Бьорн"), do, **typed)
    assert reason in page.alert
    assert (page.status, len(page.html.select(".tried li")), page.value("value")) == (400, 1, typed.get("value", ""))


@pytest.mark.parametrize("query", ["tried=[", 'tried={"changes":[{"kind":"option","field":"x"}]}', "fights=-1"])
def test_a_broken_link_still_gives_the_odds(table, gm, query):
    begin(table)
    assert gm.open(f"{ODDS}?{query}").text(".played") == "Сыграно 40 боёв."


@pytest.mark.parametrize(
    ("ruleset", "roster", "reason"),
    [
        ("freeform", "Имя\nТая\nЛис\n", "решает мастер"),
        ("skirmish", "Имя;Сторона;Крутизна\nТая;Юг;8\nЛис;Юг;8\n", "на одной стороне"),
        ("skirmish", "Имя;Сторона;Крутизна\n", "остав"),
    ],
)
def test_a_fight_with_no_odds_is_explained(table, gm, ruleset, roster, reason):
    table.write_roster(roster)
    table.configure(ruleset=ruleset)
    page = gm.open(ODDS)
    assert (page.status, page.alert) == (200, "")
    assert reason in page.text(".empty")


def test_a_finished_fight_offers_its_roster(table, gm):
    begin(table)
    table.poll()
    table.rule("change", "Клава", "жизнь=1")
    strike(table, 3)
    table.approve()
    page = gm.open(ODDS)
    assert "Бой окончен" in page.text("#obstacle")
    assert set(chances(page.follow("Посчитать с начала боя"))) >= {"Север", "Юг"}


def test_out_of_time_a_run_tells_how_far_it_is_and_goes_on_without_the_lock(table, gm, monkeypatch):
    monkeypatch.setattr(odds, "SECONDS", 0)
    table.poll()
    with open_fight(load_config(table.file), "bridge") as fight, fight.locked():
        assert gm.open(ODDS).text(".played") == "Сыгран 1 бой."
        page = gm.open(f"{ODDS}?fights=80")
    assert page.text("#running label") == "Считаем: сыграно 2 из 80"
    assert page.html.select_one("[http-equiv=refresh]")["content"].endswith(f"{ODDS}?fights=80")
    assert page.follow("Хватит").text(".played") == "Сыграно 2 боя."


@pytest.mark.parametrize(
    ("wins", "code"),
    [
        ({"А": 510, "Б": 490}, "even"),
        ({"А": 620, "Б": 380}, "edge"),
        ({"А": 800, "Б": 200}, "favourite"),
        ({"А": 990, "Б": 10}, "certain"),
        ({"А": 450, "Б": 450, "В": 100}, "two_lead"),
        ({"А": 200, "Б": 100, None: 700}, "drawn"),
        ({"А": 4, "Б": 1}, "unsure"),
    ],
)
def test_the_verdict(wins, code):
    totals = Totals()
    for side in (side for side, times in wins.items() for _ in range(times)):
        totals.add(PlayedFight(side, 1, (), False, False, False))
    sides = {side: side for side in wins if side}
    assert verdict_on(totals.odds([Fighter(name=side) for side in sides], "", 1, [])).code == code


def test_a_gm_tries_a_figure_and_plays_on_from_a_phone(table, address, page, monkeypatch):
    begin(table)
    monkeypatch.setattr(odds, "SECONDS", 0)
    page.set_viewport_size(PHONE)
    page.goto(f"{address}?token={TOKEN}")
    page.goto(address + ODDS[1:])
    expect(page.locator("#running")).to_be_attached(timeout=60_000)
    page.get_by_label("Боец").first.select_option(label="Клава")
    page.get_by_placeholder("сейчас 10").fill("60")
    monkeypatch.setattr(odds, "SECONDS", 600)
    expect(page.locator("#running")).to_have_count(0, timeout=60_000)
    click(page, "Сравнить")
    expect(page.locator("#tried .verdict-line")).to_contain_text("победит сторона «Юг»")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    click(page, "Уточнить: сыграть 80 боёв")
    expect(page.locator(".played")).to_have_text(["Сыграно 80 боёв."] * 2, timeout=60_000)
