import quopri
from dataclasses import replace

import pytest

from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper import limits
from roundkeeper_scraper.protocol import Site
from roundkeeper_scraper.sources import Recognised, read_file, recognise
from tests.scraper.helpers import failure, fill, minute
from tests.scraper.test_copied import ROOM
from tests.standins import faults as fault
from tests.standins.skins import SKINS
from tests.standins.threads import Threads

LINK = "https://forum.example/play/viewtopic.php?id=7"
POST = SKINS["fluxbb"].post.format(id=1, player="Алёна", at=minute(0), body="Идёт вперёд.", edited="")
PAGE = f'<html><head><meta charset="windows-1251"></head><body>{POST}</body></html>'
ARCHIVE = f"""\
MIME-Version: 1.0
Content-Type: multipart/related; type="text/html"; boundary="edge"

--edge
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: {LINK}&p=2

{quopri.encodestring(PAGE.encode("cp1251")).decode()}
--edge--
""".encode()


@pytest.mark.parametrize("data", [*map(PAGE.encode, ["cp1251", "utf-8", "utf-8-sig", "utf-16"]), ARCHIVE])
def test_a_page_however_it_was_saved(data):
    assert [(post.player, post.text) for post in read_file(data).posts] == [("Алёна", "Идёт вперёд.")]


@pytest.mark.parametrize(
    ("data", "site", "code"),
    [
        (PAGE.encode()[:-30], None, "forum.cut_file"),
        (PAGE.encode(), Site("phpbb"), "forum.no_posts"),
        (bytes(limits.MOST_BYTES + 1), None, "forum.large_file"),
    ],
    ids=["cut", "another engine", "large"],
)
def test_a_file_that_cannot_serve(data, site, code):
    assert failure(BadInputError, read_file, data, site=site).code == code


@pytest.mark.parametrize(
    ("source", "found"),
    [
        (
            "https://dm.example/Session.aspx?room=5&module=3&page=2",
            Recognised("dm2", "https://dm.example", "3", "https://dm.example/Session.aspx?module=3&room=5"),
        ),
        (
            "https://dm.example/game/abcde/rooms/2?number=4",
            Recognised("dm3", "https://dm.example", "abcde", "https://dm.example/game/abcde/rooms/2"),
        ),
        (ARCHIVE, Recognised("fluxbb", "https://forum.example/play", None, LINK)),
        (PAGE.encode(), Recognised("fluxbb")),
        (ROOM.encode(), Recognised("dm2")),
    ],
    ids=["dm2", "dm3", "archive", "page", "text"],
)
def test_what_is_recognised_with_no_request(source, found):
    assert recognise(source) == found


@pytest.mark.parametrize("engine", sorted(SKINS.keys() - {"rusff"}))
def test_a_link_is_recognised_by_its_page(engine, site_of, board, room):
    fill(board, room, 12)
    skin, url = SKINS[engine], site_of(engine, Threads(SKINS[engine])).url
    link = url + skin.thread + skin.page.format(number=2, offset=10)
    assert recognise(link) == Recognised(engine, url, None, url + skin.thread)


def test_a_link_to_a_post_leads_to_its_thread(site_of, board, room, faults):
    fill(board, room, 12)
    url = site_of("phpbb", Threads(SKINS["phpbb"])).url
    faults.set(lambda request, answer: answer(replace(request, query={"t": "1"})))
    assert recognise(f"{url}/viewtopic.php?p=105#p105").address == f"{url}/viewtopic.php?t=1"


def test_a_closed_thread_is_recognised_by_its_address(site_of, faults):
    url = site_of("phpbb", Threads(SKINS["phpbb"])).url
    faults.set(fault.status(403))
    assert recognise(f"{url}/viewtopic.php?f=2&t=9") == Recognised("phpbb", url, None, f"{url}/viewtopic.php?t=9")
    assert failure(BadInputError, recognise, f"{url}/news").code == "forum.unknown_engine"
