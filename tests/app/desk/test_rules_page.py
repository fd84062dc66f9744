"""The rules page with no JavaScript: editing, and accepting."""

import pytest

from roundkeeper_resolver.rulesets.registry import RULESETS
from roundkeeper_resolver.rulesets.rulebook.loading import shipped_text
from tests.app import own_rules
from tests.app.desk.latin import latin_on
from tests.app.desk.visitor import ROUND, Visitor, desk_for
from tests.app.own_rules import BOOK
from tests.app.table import ROSTER, codes, fighter

RULES = "/fights/bridge/rules"
DOUBLED = BOOK.replace("-= бросок", "-= бросок * 2")


@pytest.fixture
def struck(table):
    own_rules.begin(table)
    own_rules.strike(table, 3)
    table.poll()
    return table


def checked(gm, text, **typed):
    return gm.open(RULES).press("Проверить", text=text, **typed)


def started(gm, key):
    return gm.open(RULES).press("Открыть", "#source", start=key)


def accept(page, **typed):
    assert page.html.select('[value="accept"]'), page.text("#review")
    page = page.press("Принять правила", **typed)
    assert page.status == 200, page.alert
    return page


def files(table):
    paths = (path for path in table.folder.iterdir() if path.suffix in (".toml", ".csv"))
    return {path.name: path.read_text(encoding="utf-8-sig") for path in paths}


def set_aside(page):
    return [one["value"] for one in page.html.select('option[value^="kept:"]')]


def test_an_edit_is_told_reviewed_accepted_and_undone_with_its_file(struck, gm):
    before = files(struck)
    page = checked(gm, DOUBLED)
    assert "бросок × 2" in page.text("#telling")
    assert "Клава, жизнь: 7 → 4" in page.text("#review")
    assert (files(struck), fighter(struck.status(), "Клава")["life"]) == (before, 7)
    page = accept(page)
    assert "Клава, жизнь: 7 → 4" in page.text("[role=status]")
    assert files(struck) == before | {"mine.toml": DOUBLED}
    assert (fighter(status := struck.status(), "Клава")["life"], codes(status)) == (4, [])
    gm.open(ROUND).press("Отменить")
    assert (fighter(status := struck.status(), "Клава")["life"], codes(status), files(struck)) == (7, [], before)
    page = gm.open(RULES)
    assert (page.value("text"), page.text("#trouble")) == (BOOK, "")
    assert started(gm, *set_aside(page)).value("text") == DOUBLED


def test_an_undo_leaves_a_file_that_was_edited_since_and_says_so(struck, gm):
    accept(checked(gm, DOUBLED))
    own_rules.write_rules(struck, DOUBLED + "# моё\n")
    assert codes(struck.rule("undo")) == ["rules_changed"]
    page = gm.open(RULES)
    assert "отличаются" in page.text("#trouble") and "# моё" in page.value("text")
    page = page.press("Открыть действующие").press("Восстановить правила")
    assert (files(struck)["mine.toml"], codes(struck.status()), page.text("#trouble")) == (BOOK, [], "")
    assert "# моё" in started(gm, set_aside(page)[0]).value("text")


@pytest.mark.parametrize("has_posts", [False, True])
def test_editing_a_shipped_book_makes_the_fight_a_file_of_its_own(table, gm, has_posts):
    (table.folder / "bridge-rules.toml").write_text(BOOK, encoding="utf-8")
    if has_posts:
        table.post("Бьорн", "Бью Клаву", 9)
    table.poll()
    before, text = files(table), shipped_text("skirmish").replace("Стычка", "Свалка")
    accept(checked(gm, text))
    now = files(table)
    assert (now["bridge-rules.toml"], now["bridge-rules-2.toml"], now["bridge.csv"]) == (BOOK, text, ROSTER)
    assert now["config.toml"] == before["config.toml"].replace('"skirmish"', '"bridge-rules-2.toml"')
    accept(checked(gm, text + "# ещё\n"))
    table.rule("undo")
    assert files(table) == now
    assert codes(table.rule("undo")) == codes(table.status())
    assert files(table) == before
    assert gm.open(RULES).value("text") == shipped_text("skirmish")


def test_a_shared_book_says_so_and_is_never_written(struck, gm):
    struck.settings["fights"]["ford"] = struck.fight | {"title": "Брод", "rooms": [struck.board.add_room()]}
    struck.configure()
    assert "идёт бой «Брод»" in gm.open(RULES).text("#source")
    accept(checked(gm, DOUBLED))
    assert (files(struck)["mine.toml"], files(struck)["bridge-rules.toml"]) == (BOOK, DOUBLED)
    page = started(gm, "file:mine.toml")
    assert "общим с боем «Брод»" in page.text("#review")
    accept(page)
    assert "bridge-rules" not in files(struck)["config.toml"]


def test_all_mistakes_are_shown_at_their_lines_and_never_accepted(struck, gm):
    broken = DOUBLED.replace("min =", "mn =").replace("цель.жизнь", "цель.жызнь").replace('"d6"', '"d6')
    page = checked(gm, DOUBLED).press("Принять правила", text=broken)
    assert (page.status, page.value("text")) == (400, broken)
    assert [one["href"] for one in page.html.select(".mistakes a")] == ["#line-7", "#line-14", "#line-15"]
    assert [one["id"] for one in page.html.select(".faulty")] == ["line-7", "line-14", "line-15"]
    assert "бросок × 2" in page.text("#telling") and "до ошибки" in page.text("#telling")
    assert files(struck)["mine.toml"] == BOOK


def test_a_failing_example_is_a_mistake_with_its_sums(table, gm):
    text = shipped_text("brawl").replace("* 10", "* 5")
    page = checked(gm, text)
    assert "а вышло Клык.жизнь = 115" in page.text(".mistakes") and "Вот как разыгран" in page.text(".course")
    assert "× 5" in page.text("#telling")
    assert page.html.select('[value="accept"]') == []
    page = accept(page.press("Убрать несошедшиеся"))
    assert files(table)["bridge-rules.toml"].strip() == text.partition("[[example]]")[0].strip()


def test_what_is_accepted_is_what_was_reviewed(struck, gm):
    page = checked(gm, DOUBLED)
    assert "Перечитайте" in page.press("Принять правила", text=DOUBLED.replace("* 2", "* 3")).alert
    struck.rule("change", "Клава", "life=20")
    page = page.press("Принять правила")
    assert "Перечитайте" in page.alert and files(struck)["mine.toml"] == BOOK
    accept(page)


def test_a_file_edited_meanwhile_is_neither_overwritten_unseen_nor_lost(struck, gm):
    page = checked(gm, DOUBLED)
    own_rules.write_rules(struck, outside := BOOK.replace("Кулачки", "Стенка"))
    page = page.press("Принять правила")
    assert (page.status, page.value("text"), files(struck)["mine.toml"]) == (409, DOUBLED, outside)
    assert "в другом окне или в самом файле" in page.text("#review")
    assert started(gm, set_aside(accept(page))[0]).value("text") == outside


def test_no_text_is_lost_to_leaving_switching_or_a_second_tab(struck, gm):
    first, second = gm.open(RULES), gm.open(RULES)
    first.press("Проверить", text=BOOK + "# раз\n")
    assert Visitor(desk_for(struck.file)).open(RULES).value("text") == BOOK + "# раз\n"
    page = second.press("Открыть", "#source", text=BOOK + "два", start="shipped:duel")
    assert page.value("text") == shipped_text("duel") and "отложен" in page.text("[role=status]")
    assert [started(gm, key).value("text") for key in set_aside(page)] == [BOOK + "два", BOOK + "# раз\n"]
    page = gm.open(RULES).press("Проверить", text="")
    assert "roundkeeper" not in page.text(".mistakes") and len(set_aside(page)) == 2


def test_an_approved_round_refuses(struck, gm):
    struck.configure(publish="manual")
    page = checked(gm, DOUBLED)
    assert struck.approve().status == 0
    page = page.press("Принять правила")
    assert "уже утверждены" in page.alert and page.value("text") == DOUBLED
    assert files(struck)["mine.toml"] == BOOK


def test_a_reopened_round_and_a_finished_fight_keep_their_rules(struck, gm):
    struck.rule("finish")
    assert struck.approve().status == 0
    assert "Бой окончен" in checked(gm, DOUBLED).text("#review")
    struck.ok("reopen", "bridge")
    assert "исправляется по тем правилам" in (page := gm.open(RULES)).text("#review")
    assert page.html.select('[value="accept"]') == []


def test_a_config_that_cannot_be_written_leaves_all_as_it_was(table, gm):
    table.post("Бьорн", "Бью Клаву", 6)
    status, before, page = table.poll(), files(table), started(gm, "blank:")
    (table.folder / "config.toml.new").mkdir()
    assert page.press("Принять правила").status == 400
    assert (files(table), table.status()) == (before, status)


def test_only_the_source_is_english(struck, gm):
    page = checked(gm, DOUBLED + own_rules.ARMOR + "default = 1\n", **{"try.words": "Бью Клаву", "try.rolls": "2"})
    for source in page.html.select("code, .source"):
        source.extract()
    assert latin_on(page.html, ["bridge", "mine.toml", "pass", "skip"]) == []


def test_the_page_is_in_english_too(struck, gm):
    struck.settings["language"] = "en"
    struck.configure()
    page = gm.open(RULES).press("Check", text=DOUBLED, **{"try.words": "Бью Клаву", "try.rolls": "2"})
    assert "10 → 6" in page.text("#trial") and "In round 1" in page.text("#review")
    assert page.press("Accept the rules").status == 200


def test_rulings_that_stop_applying_are_named_undone_and_brought_back(struck, gm):
    struck.rule("change", "Клава", "life=20")
    page = checked(gm, BOOK.replace("min = 0", "min = 0\nmax = 10"))
    assert "будут отменены" in page.text("#review") and "жизнь — 20" in page.text("#review .banner li")
    accept(page)
    assert fighter(struck.status(), "Клава")["life"] == 7
    assert fighter(struck.rule("undo"), "Клава")["life"] == 17


def test_a_field_that_the_roster_lacks_is_asked_for_in_place(struck, gm):
    page = checked(gm, BOOK + own_rules.ARMOR)
    assert "Бьорн: Броня" in page.text("#review") and page.html.select('[value="accept"]') == []
    assert "много" in page.press("Проверить", **{"value.armor.": "много"}).text("#review")
    accept(page.press("Проверить", **{"value.armor.": "1", "value.armor.Клава": "2"}))
    assert [(one["armor"], one["life"]) for one in struck.status()["fighters"]] == [(1, 10), (2, 7)]
    assert codes(struck.status()) == []
    struck.rule("undo")
    assert files(struck)["bridge.csv"] == own_rules.ROSTER


def test_a_new_header_is_taken_into_the_roster_whose_notes_stay(struck, gm):
    struck.write_roster("Мост\nИмя;Сторона;Жизнь;Заметки\nБьорн;Север;10;хромает\nКлава;Юг;10;\n")
    accept(checked(gm, BOOK.replace("Жизнь", "Силы").replace("жизнь", "силы")))
    assert files(struck)["bridge.csv"] == "Мост\nИмя;Сторона;Силы;Заметки\nБьорн;Север;10;хромает\nКлава;Юг;10;\n"
    assert fighter(struck.status(), "Клава")["life"] == 7


VALUES = {"hp": "12", "pool": "4", "ac": "12", "damage": "1d6", "defense": "5"}


def switch(gm, name):
    page = started(gm, f"shipped:{name}")
    asked = {f"value.{key}.": value for key, value in VALUES.items() if page.html.find(attrs={"name": f"value.{key}."})}
    return accept(page.press("Проверить", **asked))


@pytest.mark.parametrize(
    ("name", "stage"),
    [
        *((name, "under way") for name in RULESETS if name != "skirmish"),
        *((name, stage) for name in ("tactical", "freeform") for stage in ("before", "inline")),
    ],
)
def test_a_change_to_wholly_different_rules_and_back(table, gm, name, stage):
    if stage == "inline":
        rows = [{"name": "Бьорн", "coolness": 8, "weapon": 2}, {"name": "Клава", "coolness": 8, "armor": 1}]
        table.configure(roster=None, fighters=rows)
    table.configure(options={"armor_loss": "per_round", "show_dice": True})
    if stage != "before":
        table.post("Бьорн", "Бью Клаву", 6)
    before = table.poll()
    switch(gm, name)
    assert f'ruleset = "{name}"' in files(table)["config.toml"] and "show_dice" in files(table)["config.toml"]
    assert not {"rules_changed", "rules_unusable", "roster_changed"} & set(codes(table.poll()))
    assert [gm.open(ROUND + page).status for page in ("", "draft", "roster")] == [200] * 3
    assert table.rule("undo")["fighters"] == before["fighters"]
    assert table.status()["draft_id"] == before["draft_id"]


def test_columns_that_were_set_aside_come_back_with_their_rules(table, gm):
    table.post("Бьорн", "Бью Клаву", 6)
    table.everyone_passes("Бьорн")
    assert table.approve().status == 0
    page = started(gm, "shipped:brawl")
    assert "уже менялось в бою: Броня" in page.text("#review")
    accept(page)
    assert "#Крутизна;#Оружие;#Броня" in files(table)["bridge.csv"]
    switch(gm, "skirmish")
    assert files(table)["bridge.csv"] == ROSTER


def test_leaving_tactical_fills_empty_figures_and_warns_of_a_hidden_fighter(table, gm):
    table.write_roster("Имя;Сторона;НПС;Хиты;КБ;Сложность;Скрыт\nБьорн;Север;;20;5;;\nТень;Юг;да;9;;8;да\n")
    table.configure(ruleset="tactical")
    table.post("Бьорн", "Пропускаю ход")
    table.poll()
    page = started(gm, "shipped:d20").press("Проверить", **{"value.ac.": "12", "value.damage.": "1d6"})
    assert "скрытые от игроков: Тень" in page.text("#review")
    accept(page)
    assert [one["ac"] for one in table.status()["fighters"]] == [5, 12]


def test_rules_with_free_fields_show_players_no_note_and_no_old_figure(table, gm):
    table.write_roster("Имя;Сторона;Крутизна;Заметки\nБьорн;Север;8;предатель\nКлава;Юг;9;\n")
    table.post("Бьорн", "Бью Клаву", 2)
    table.poll()
    switch(gm, "freeform")
    assert "предатель" in files(table)["bridge.csv"] and "предатель" not in table.ok("status", "bridge", "--json")


@pytest.mark.parametrize("spoiled", [None, b"\0\1\2", b'title = "'])
def test_a_missing_or_broken_book_is_restored_in_mid_fight(struck, gm, spoiled):
    (struck.folder / "mine.toml").unlink()
    if spoiled:
        (struck.folder / "mine.toml").write_bytes(spoiled)
    assert gm.open(RULES).text("#trouble")
    page = started(gm, "fight:in_force").press("Восстановить правила")
    assert (page.text("#trouble"), codes(struck.status())) == ("", [])


@pytest.mark.parametrize("named", ["gone.toml", "nosuch", "config.toml"])
def test_a_fight_that_never_had_rules_is_given_some(table, gm, named):
    table.write_roster("Имя;Сторона;Крутизна\nБьорн;Север;\n")
    table.configure(ruleset=named)
    page = gm.open(ROUND).follow("Открыть правила")
    assert page.text("#trouble")
    assert accept(started(gm, "shipped:duel")).path.endswith("/roster")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_an_upload_goes_to_the_editor_and_comes_back_as_a_download(struck, gm, encoding):
    page = gm.open(RULES).press("Загрузить", rulebook=DOUBLED.replace("\n", "\r\n").encode(encoding))
    assert (page.value("text"), files(struck)["mine.toml"]) == (DOUBLED, BOOK)
    assert gm.client.get(f"{RULES}.toml?text={page.value('kept')}").text == DOUBLED
    assert gm.client.get(f"{RULES}.toml").text == BOOK


@pytest.mark.parametrize("data", [b"", b"PK\3\4\0\0\0", b"#" * 300_000], ids=["empty", "binary", "huge"])
def test_a_bad_upload_is_refused_and_the_text_stays(struck, gm, data):
    page = gm.open(RULES).press("Загрузить", text=DOUBLED, rulebook=data)
    assert (page.status, page.value("text")) == (400, DOUBLED)


def test_the_text_for_players_has_no_hint_no_stray_tag_and_no_secret(struck, gm):
    text = BOOK.replace("Кулачки", "<b>[url=x]Кулачки") + 'warn = "тут засада"\n'
    page = checked(gm, text)
    assert "тут засада" in page.text(".telling") and page.html.select(".telling b") == []
    assert "[b]Действие «тумак»[/b]" in (bbcode := page.text("#bbcode"))
    assert "засада" not in bbcode and "[noparse]" in bbcode
    page = checked(gm, BOOK + own_rules.ARMOR + "public = false\n")
    assert page.html.select("#bbcode") == [] and "скрытое от них — «Броня»" in page.text("#telling")
