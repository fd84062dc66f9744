import json

import pytest

from roundkeeper.config.roster import table_rows
from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.server import serve
from roundkeeper.setup.roster import blank_roster, usual_fields
from roundkeeper_resolver.rulesets.registry import RULESETS
from roundkeeper_scraper.protocol import Character
from tests.app.desk.visitor import Visitor, desk_for
from tests.app.new_site import add, fill_in
from tests.app.own_rules import BOOK
from tests.app.table import run_in_process
from tests.standins.dm2 import COOKIE
from tests.standins.skins import SKINS
from tests.standins.threads import Threads


def test_questions_lead_to_a_config_a_roster_and_what_is_left(site, passwords):
    answers = [site.link, "Калинов мост", "8", "1", site.board.login, site.board.password, "", "скоро", "2 дня", "да"]
    run = site.run("init", typed="\n".join(answers) + "\n")
    assert run.status == 0, run.err
    assert "roster-калинов-мост.csv" in run.out
    fight = site.config()["fights"]["калинов-мост"]
    assert (fight["ruleset"], fight["deadline"], fight["publish"]) == ("skirmish", "2 дня", "forum")
    assert "Бьорн;;;;;bjorn77" in (site.folder / fight["roster"]).read_text(encoding="utf-8")
    assert list(passwords.values()) == [site.board.password]
    assert not site.holds(site.board.password)
    assert site.board.password not in run.out + run.err
    site.fill_roster()
    site.board.end_sessions()
    (polled,) = json.loads(site.run("poll", "--json").out)["fights"]
    assert (polled["failure"], polled["waiting_for"]) == (None, ["Клава"])


def test_with_no_keyring_the_session_serves_until_it_ends_and_the_desk_signs_in_again(site):
    assert site.sign_in_and_init()["kept"] == "session"
    site.fill_roster()
    assert site.run("poll").status == 0
    site.board.end_sessions()
    assert site.run("poll").status == 1
    page = Visitor(desk_for(site.file)).open("/fights/fight/").follow("Войти на форум заново")
    assert "не принял" in page.press("Войти", password="wrong").alert
    assert "не удаётся" not in page.press("Войти", password=site.board.password).text()
    assert site.run("poll").status == 0
    assert not site.holds(site.board.password)


def test_a_second_fight_keeps_the_comments_and_the_forum(site):
    site.init("--login", site.board.login, "--password-env", "DM_PASSWORD")
    before = "# моя пометка\n" + site.file.read_text(encoding="utf-8") + "# и ещё одна\n"
    site.file.write_text(before, encoding="utf-8")
    added = site.init("--ruleset", "tactical", "--start", "01.12.2026 10:00")
    assert (added["fight"], added["fighters"], added["polled"]) == ("fight-2", 2, True)
    assert site.file.read_text(encoding="utf-8").startswith(before)
    assert len(site.config()["forums"]) == 1
    assert "Хиты" in (site.folder / "roster-fight-2.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--login", "gm@example.org", "--password-stdin"], "не принял"),
        (["--password-stdin"], "логин"),
        (["--deadline", "скоро"], "не срок"),
        (["--ruleset", "skirmsh"], "skirmish"),
        (["--start", "31.02.2026"], "не время"),
        (["--publish", "auto"], "manual"),
        (["--roster", "nowhere.csv"], "такого файла нет"),
    ],
)
def test_a_refusal_writes_nothing(site, passwords, flags, told):
    run = site.run("init", site.link, *flags, typed="wrong\n")
    assert (run.status > 0, run.err.count("\n")) == (True, 1)
    assert told in run.err
    assert (list(site.folder.glob("*.toml")), list(site.folder.glob("*.csv")), passwords) == ([], [], {})


def test_a_roster_that_the_gm_has_is_left_alone(site):
    roster = site.folder / "roster-fight.csv"
    roster.write_text("Имя;Крутизна\nЯн;8\n", encoding="utf-8")
    assert site.sign_in_and_init()["roster"].endswith("roster-fight-2.csv")
    assert site.init("--roster", roster)["to_fill_in"] is False
    assert roster.read_text(encoding="utf-8") == "Имя;Крутизна\nЯн;8\n"
    assert "уже есть" in site.run("init", site.link, "--name", "fight").err


def test_the_form_leads_from_no_config_to_a_first_draft(site):
    form = Visitor(desk_for(site.file)).open("/")
    refused = form.press("Дальше", link=site.link, title="Мост", login=site.board.login, password="hunter2")
    assert (refused.value("link"), refused.value("title")) == (site.link, "Мост")
    assert "hunter2" not in str(refused.html)
    page = add(refused, password=site.board.password)
    assert "атака → Клава" in fill_in(page).steps("#fighters")


def test_the_form_takes_an_address_for_notifications_only_if_it_is_one(site):
    form = Visitor(desk_for(site.file)).open("/")
    assert "не распознан" in form.press("Дальше", link=site.link, notify="мой телеграм").alert
    form.press("Дальше", link=site.link, notify=site.url.replace("http", "json"), language="en").press("Add the fight")
    assert (site.config()["notify"], site.config()["language"]) == ([site.url.replace("http", "json")], "en")


def test_a_cookie_becomes_the_session(site):
    form, typed = Visitor(desk_for(site.file)).open("/"), {"link": site.link, "login": site.board.login}
    assert "куки" in form.press("Дальше", cookie=f"{COOKIE}=stale", **typed).alert
    page = add(form, cookie=f"{COOKIE}={site.board.open_session()}", **typed)
    assert "атака → Клава" in fill_in(page).steps("#fighters")


def test_a_saved_page_needs_no_forum(site):
    saved = site.saved_page()
    site.board.requests.clear()
    page = fill_in(add(Visitor(desk_for(site.file)).open("/"), page=saved))
    assert "атака → Клава" in page.steps("#fighters")
    assert "Вставьте итоги" in page.follow("Черновик").press("Утвердить", force="on").text()
    assert site.board.requests == []


def test_the_new_engine_gives_its_characters(table, tmp_path):
    table.post("Бьорн", "Пропускаю ход")
    link, file = f"{table.url}/game/abcde/rooms/{table.room}", tmp_path / "new" / "config.toml"
    flags = ["--login", table.board.login, "--password-env", "DM_PASSWORD", "--json"]
    added = json.loads(run_in_process("--config", file, "init", link, *flags).out)
    assert (added["engine"], added["fighters"], added["start_from"]) == ("dm3", 1, "now")


def test_an_ordinary_forum_is_told_from_its_page_and_its_authors_are_the_characters(tmp_path, clock, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    board, skin = Board(clock), SKINS["phpbb"]
    board.add_post(board.add_room(), "Бьорн", "bjorn77", "Слова.")
    with serve(board, Threads(skin)) as url:
        run = run_in_process("--config", tmp_path / "config.toml", "init", f"{url}/{skin.thread.lstrip('/')}", "--json")
    assert (json.loads(run.out)["engine"], json.loads(run.out)["polled"]) == ("phpbb", True)
    assert "\nbjorn77;" in (tmp_path / "roster-fight.csv").read_text(encoding="utf-8")


def test_a_mistyped_password_is_asked_for_again_and_loses_no_other_answer(site, passwords):
    answers = [site.link, "Мост", "", site.board.login, "wrong", "", "48h", "да", "", site.board.password]
    run = site.run("init", typed="\n".join(answers) + "\n")
    assert (run.status, run.err.count("Форум не принял логин или пароль")) == (0, 1)
    fight = site.config()["fights"]["мост"]
    assert (fight["ruleset"], fight["deadline"], fight["publish"]) == ("skirmish", "48h", "forum")
    assert list(passwords.values()) == [site.board.password]


def test_giving_up_on_a_refused_password_writes_nothing(site):
    run = site.run("init", typed="\n".join([site.link, "Мост", "", site.board.login, "wrong"]) + "\n")
    assert (run.status, site.file.exists()) == (1, False)


def test_a_link_with_no_scheme_is_not_taken_for_a_file(site):
    run = site.run("init", site.link.removeprefix("http://"))
    assert (run.status, "https://" in run.err) == (2, True)


def test_the_first_fight_is_confirmed_in_the_language_that_was_chosen(site):
    page = Visitor(desk_for(site.file)).open("/").press("Дальше", link=site.link, language="en").press("Add the fight")
    assert page.text("[role=status]").isascii()
    assert "roster" in page.text("[role=status]")


@pytest.mark.parametrize("language", ["ru", "en"])
@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_blank_roster_of_each_ruleset_has_headers_that_it_reads(ruleset, language):
    rules = RULESETS[ruleset]
    blank = blank_roster(rules, language, [Character("Клава", "klava")])
    assert [row.cells for row in table_rows(blank, rules)] == [{"name": "Клава", "player": "klava"}]
    filled = blank.split("\n")[0] + "\n" + ";".join(usual_fields(rules))
    assert table_rows(filled, rules)[0].cells == {field: field for field in usual_fields(rules)}


def test_init_takes_a_rulebook_from_the_current_folder(site, monkeypatch):
    (site.folder / "rules").mkdir()
    (site.folder / "rules" / "мои.toml").write_bytes(BOOK.encode("cp1251"))
    monkeypatch.chdir(site.folder / "rules")
    site.init("--ruleset", "мои.toml")
    assert site.config()["fights"]["fight"]["ruleset"] == "rules/мои.toml"
    assert "Жизнь" in (site.folder / "roster-fight.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(("answer", "named"), [("4", "duel"), ("драка", "brawl"), ("mine.toml", "mine.toml")])
def test_init_asks_for_rules_until_it_can_read_them(site, answer, named):
    (site.folder / "mine.toml").write_text(BOOK, encoding="utf-8")
    run = site.run("init", typed="\n".join([site.link, "", "lost.toml", answer]) + "\n")
    assert (run.status, "lost.toml" in run.err, site.config()["fights"]["fight"]["ruleset"]) == (0, True, named)


def test_the_form_keeps_an_uploaded_rulebook_and_offers_it_next_time(site):
    gm = Visitor(desk_for(site.file))
    refused = gm.open("/").press("Дальше", link=site.link, rulebook=b"title = ")
    assert (refused.status, list(site.folder.glob("*.toml"))) == (400, [])
    page = add(refused, rulebook=BOOK.encode("utf-16"))
    assert "Жизнь *" in page.text("thead")
    named = site.config()["fights"]["fight"]["ruleset"]
    assert (site.folder / named).read_text(encoding="utf-8") == BOOK
    assert [one["value"] for one in gm.open("/setup").html.select("[name=ruleset] option")] == [*RULESETS, named]
