import pytest

from roundkeeper.desk.app import LARGEST_REQUEST, create_app
from tests.app.desk.visitor import ROUND, TOKEN, Page, Visitor, desk_for


def poll_form(gm):
    return {"csrf": gm.open(ROUND).value("csrf"), "do": "poll"}


def test_every_route_needs_the_token(table):
    app = create_app(desk_for(table.file))
    paths = [
        rule.rule.replace("<name:name>", "bridge").replace("<path:filename>", "desk.css")
        for rule in app.url_map.iter_rules()
    ]
    assert len(paths) > 10
    for path in (*paths, "/nowhere"):
        for query in ("", "?token=", "?token=ключ", f"?token={TOKEN[:-1]}"):
            for method in ("GET", "POST"):
                response = app.test_client().open(path + query, method=method)
                assert (response.status_code, response.headers.get("Set-Cookie")) == (403, None), path
                assert "bridge" not in response.text


def test_the_link_sets_a_cookie_that_is_not_the_token_and_leaves_the_address(table):
    response = create_app(desk_for(table.file)).test_client().get(f"/?token={TOKEN}")
    cookie = response.headers["Set-Cookie"]
    assert (response.status_code, response.location) == (303, "/")
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    assert TOKEN not in cookie + response.text


@pytest.mark.parametrize(
    ("host", "status"),
    [("127.0.0.1:9", 303), ("Desk.Example", 303), ("other.example", 400), ("localhost.other.example", 400)],
)
def test_it_answers_only_to_its_own_names(table, host, status):
    table.settings["desk"] = {"hosts": ["https://desk.example"]}
    table.configure()
    client = create_app(desk_for(table.file)).test_client()
    assert client.get(f"/?token={TOKEN}", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("origin", ["https://forum.example", "null", "http://localhost:1", "http://localhost.example"])
def test_a_form_from_another_origin_does_nothing(table, gm, origin):
    assert gm.client.post(ROUND, data=poll_form(gm), headers={"Origin": origin}).status_code == 403
    assert table.board.requests == []


def test_a_form_may_come_through_a_proxy_of_a_listed_name(table, gm):
    table.settings["desk"] = {"hosts": ["desk.example"]}
    table.configure()
    assert gm.client.post(ROUND, data=poll_form(gm), headers={"Origin": "https://desk.example"}).status_code == 303


@pytest.mark.parametrize("csrf", ["", "ключ", TOKEN])
def test_a_form_without_its_csrf_token_does_nothing(table, gm, csrf):
    response = gm.client.post(ROUND, data=poll_form(gm) | {"csrf": csrf}, headers={"Origin": "http://localhost"})
    assert response.status_code == 403
    assert table.board.requests == []


@pytest.mark.parametrize("path", [ROUND, "/static/desk.js", "/nowhere", "/fights/nobody/"])
def test_every_answer_carries_the_policies(gm, path):
    headers = gm.client.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "same-origin")


def test_too_large_a_request_is_refused_in_words(gm):
    page = Page.of(gm.client, gm.client.post(ROUND, data=poll_form(gm) | {"text": "a" * LARGEST_REQUEST}))
    assert page.status == 413
    assert "16 МБ" in page.alert


def test_a_fight_may_have_any_name(table):
    name = "мост/2 ~1?#<b>"
    table.settings["fights"] = {name: table.fight}
    table.configure()
    assert Visitor(desk_for(table.file)).open("/").follow(name).text("h1") == name
