import gzip
import socket
import threading
import time
from contextlib import suppress
from dataclasses import replace
from email.utils import formatdate

import pytest

from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.server import Reply, serve
from roundkeeper_scraper import limits
from roundkeeper_scraper.http import Client, RejectedError, own_state
from roundkeeper_scraper.protocol import ForumError, SignInRefusedError, Site
from roundkeeper_scraper.scrub import scrub
from tests.scraper.helpers import failure
from tests.standins import faults as fault


def echo(board, request):
    return Reply(200, f"{request.headers.get('Cookie')}|{request.headers['User-Agent']}|{'.' * 500}".encode())


@pytest.fixture
def site(site_of):
    return site_of("custom", echo, cookie="key=secret-value", user_agent="roundkeeper/9")


def get(site, state=None):
    return Client(site, state or {}).get(site.url)


def test_sends_the_cookie_and_an_honest_name(site):
    assert get(site).text.startswith("key=secret-value|roundkeeper/9|")


@pytest.mark.parametrize("given", ["abc==", "Cookie: id=abc==", ' "id=abc==;"\n'])
def test_a_cookie_is_taken_however_it_was_copied(site, given):
    assert Client(replace(site, cookie=given), {}, cookie_name="id").get(site.url).text.startswith("id=abc==|")


@pytest.mark.parametrize("given", ["nameless", "id=секрет", "id=a\nX: b"])
def test_a_broken_cookie_is_refused_without_being_shown(site, given):
    assert given not in str(failure(SignInRefusedError, get, replace(site, cookie=given)))


def test_cookies_are_renewed_and_dropped_as_the_forum_says(site, faults):
    client = Client(site, {})
    for header, kept in [("key=new; Path=/", {"key": "new"}), ("key=gone; Max-Age=0", {})]:
        faults.set(fault.status(200, {"Set-Cookie": header}))
        client.get(site.url)
        assert client.state()["cookies"] == kept


@pytest.mark.parametrize("change", [{"url": "https://other.example"}, {"login": "other"}, {"cookie": "key=fresh"}])
def test_state_belongs_to_one_address_and_account(site, change):
    state = Client(site, {}).state()
    assert own_state(site, state) == state
    assert own_state(replace(site, **change), state) == {}


def test_a_redirect_to_another_site_is_not_followed(site, faults):
    elsewhere = Board()
    with serve(elsewhere, echo) as url:
        faults.set(fault.status(302, {"Location": f"{url}/?sid=0123456789abcdef0123"}))
        error = failure(ForumError, get, site)
    assert (error.code, error.params["other"], elsewhere.requests) == ("forum.other_site", url, [])


def test_an_https_forum_is_never_spoken_to_in_the_clear(site, board):
    client = Client(replace(site, url=site.url.replace("http", "https")), {})
    assert failure(ForumError, client.get, site.url).code == "forum.tls"
    assert board.requests == []


def test_a_redirect_loop_ends(site, faults):
    faults.set(fault.status(302, {"Location": "/again"}))
    assert failure(ForumError, get, site).code == "forum.redirect_loop"


@pytest.mark.parametrize(
    ("trouble", "code"), [(fault.drip, "forum.timeout"), (fault.cut, "forum.cut"), (fault.hang_up, "forum.cut")]
)
def test_a_body_comes_whole_and_in_time_or_not_at_all(site, faults, monkeypatch, trouble, code):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.5 if trouble is fault.drip else 30)
    faults.set(trouble)
    assert failure(ForumError, get, site).code == code


def test_dripping_headers_meet_the_deadline_too(monkeypatch):
    def drip(server):
        with suppress(OSError), server.accept()[0] as connection:
            for byte in b"HTTP/1.1 200 OK\r\nX: " + b"a" * 500 + b"\r\n\r\n":
                connection.sendall(bytes([byte]))
                time.sleep(0.02)

    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, args=(server,), daemon=True).start()
        site = Site("custom", f"http://127.0.0.1:{server.getsockname()[1]}")
        assert failure(ForumError, get, site).code == "forum.timeout"


def test_the_size_cap_counts_unpacked_bytes(site, faults):
    packed = gzip.compress(bytes(limits.MOST_BYTES + 1))
    faults.set(lambda request, answer: Reply(200, packed, {"Content-Encoding": "gzip"}))
    assert failure(ForumError, get, site).code == "forum.too_large"


def test_a_refused_connection_proves_that_nothing_was_sent():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert failure(RejectedError, Client(Site("custom", url), {}).post, url).code == "forum.unreachable"


@pytest.mark.parametrize(("status", "header", "wait"), [(429, "7", 7), (503, "9" * 30, 86400), (429, "soon", None)])
def test_retry_after(site, faults, board, status, header, wait):
    faults.set(fault.status(status, {"Retry-After": header}))
    assert failure(ForumError, get, site).retry_after == wait
    assert len(board.requests) == 1


def test_retry_after_as_a_date(site, faults):
    faults.set(fault.status(429, {"Retry-After": formatdate(time.time() + 3600, usegmt=True)}))
    assert failure(ForumError, get, site).retry_after == pytest.approx(3600, abs=60)


def test_requests_are_spaced_across_runs_and_a_clock_set_back(site, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    site = replace(site, requests_per_minute=0.1)
    first = Client(site, {})
    first.get(site.url)
    get(site, first.state())
    get(site, {"last_request": time.time() + 10**6})
    assert waits == [0, pytest.approx(600, abs=60), 600]


@pytest.mark.parametrize(
    "holder",
    [
        '<input type="hidden" name="__VIEWSTATE" value="{}">',
        "<input value='{}' name=anything type=hidden>",
        '<meta name="csrf" content="{}">',
        '<a href="a.php?t=5&amp;sid={}">',
        '<a href="member.php?action=logout&logoutkey={}">',
        '<html data-csrf="{}">',
        '<SCRIPT>var x = "{}";</SCRIPT>',
        '{{"accessToken": "{}"}}',
        "<b>{}@mail.example</b>",
    ],
)
def test_a_page_for_a_bug_report_has_no_tokens(holder):
    page = scrub(holder.format("q1w2e3") + '<div class="commentItem">Мира</div>', [])
    assert "q1w2e3" not in page
    assert page.endswith('<div class="commentItem">Мира</div>')


def test_a_password_is_removed_in_every_spelling():
    assert scrub("a&b я | a&amp;b я | a%26b+%D1%8F", ["a&b я"]) == "REMOVED | REMOVED | REMOVED"
