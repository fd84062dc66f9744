"""Reading thread pages, against plain BeautifulSoup with the same selectors."""

from bs4 import BeautifulSoup

from roundkeeper.demo.forum.board import Board, Throw
from roundkeeper.demo.forum.server import Request
from roundkeeper_scraper.protocol import Site
from roundkeeper_scraper.registry import profile_of
from roundkeeper_scraper.sources import read_file
from tests.benchmark.figures import Figure, medians
from tests.benchmark.rounds import roster, turns
from tests.standins import dm2
from tests.standins.skins import SKINS
from tests.standins.threads import Threads

POSTS = 40
# The parts of a post that the reader looks up, by their keys in the engine's profile.
_PARTS = {
    "dm2": ("author", "character", "body", "rolls", "comment", "edited", "number"),
    "phpbb": ("author", "time", "body", "edited"),
    "xenforo": ("author", "time", "body", "edited"),
}
# The stand-ins serve only what is read. A real page has 50 to 95 elements a post: portraits, ranks, buttons and menus.
_FURNITURE = "<ul class='tools'>" + "<li class='tool'><a href='/tool'><i class='icon'></i></a></li>" * 15 + "</ul>"


def pages():
    for engine in _PARTS:
        yield _speedup(engine, _page(engine).replace(b"</body>", _FURNITURE.encode() * POSTS + b"</body>"))


def _speedup(engine, page):
    site = Site(engine)
    profile = profile_of(site)
    selectors = [css for part in _PARTS[engine] if (css := getattr(profile, part))]

    def ours():
        assert len(read_file(page, site=site).posts) == POSTS

    def plain():
        posts = BeautifulSoup(page, "html.parser").select(profile.post)
        assert len([[tag.get_text() for css in selectors if (tag := post.select_one(css))] for post in posts]) == POSTS

    our_seconds, plain_seconds = medians(ours, plain, runs=21)
    measure = f"posts a second from {engine} pages, against plain BeautifulSoup"
    return Figure(measure, plain_seconds / our_seconds, 1.25, "times", at_least=True)


def _page(engine):
    board = Board()
    room = board.add_room()
    for fighter, text, message, face in turns(roster(POSTS), 2000):
        if engine == "dm2":
            board.add_post(
                room, fighter["name"], fighter["player"], text, master_message=message, rolls=[Throw([face])]
            )
        else:
            board.add_post(room, None, fighter["player"], f"{text}Сообщение мастеру: {message}")
    cookie = "; ".join(f"{name}={board.open_session()}" for name in (dm2.COOKIE, "session"))
    if engine == "dm2":
        return dm2.dm2(board, _get("/Session.aspx?room=1&pagesize=200", cookie)).body
    return Threads(SKINS[engine], size=POSTS)(board, _get(SKINS[engine].thread, cookie)).body


def _get(address, cookie):
    path, _, query = address.partition("?")
    return Request("GET", path, dict(pair.split("=") for pair in query.split("&") if pair), {"Cookie": cookie}, b"")
