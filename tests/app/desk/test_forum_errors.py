import pytest

from roundkeeper.failures import DESK, message_of
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_templates.phrases import catalogue
from tests.app.desk.latin import latin_in_text, latin_on
from tests.app.desk.visitor import ROUND

ADDRESS = "https://dm.example/v1/rooms/7/posts"
PARAMS = dict.fromkeys(("url", "other", "address", "example", "found", "wanted"), ADDRESS)
PARAMS |= dict.fromkeys(("seconds", "megabytes", "pages", "length", "limit", "number", "status"), 500)
PARAMS |= dict.fromkeys(("host", "game", "value", "group", "names", "variable", "forum", "path"), "latin")
PARAMS |= {"zone": "Europe/Moscow", "shown": "UTC+02:00", "reason": "403 Forbidden", "line": "строка"}
CODES = [key for key in catalogue("ru") if key.startswith("forum.")]
CODES += ["config.unset", "config.notify", "config.no_start_post"]


@pytest.mark.parametrize("language", ["ru", "en"])
def test_no_error_of_a_forum_brings_a_key_or_an_address_to_the_desk(language):
    for code in CODES:
        problem = BadInputError(code, source="config.toml", place="forums.home.password_env", saved_page="x", **PARAMS)
        told = message_of(language, problem, DESK)
        assert [sign for sign in ("_", "/v1", ".toml") if sign in told] == [], code
        assert language == "en" or latin_in_text(told) == [], code


def test_a_failed_poll_names_its_key_in_the_terminal_and_not_at_the_desk(table, gm, monkeypatch):
    monkeypatch.delenv("DM_PASSWORD")
    assert "forums.home.password_env" in table.run("poll").err
    assert "DM_PASSWORD" in table.status()["failure"]
    for page in (gm.open("/"), gm.open(ROUND), gm.open(ROUND).press("Опросить форум")):
        assert "без пароля" in page.text()
        assert latin_on(page.html.select_one(".error")) == []
    monkeypatch.setenv("DM_PASSWORD", table.board.password)
    del table.board.rooms[table.room]
    assert "/v1/" in table.run("poll").err
    assert "нет к ней доступа" in gm.open(ROUND).text()
    assert "/v1/" not in gm.open(ROUND).text() + gm.open("/").text()
