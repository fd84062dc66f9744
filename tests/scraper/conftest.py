from contextlib import ExitStack

import pytest

from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.server import serve
from roundkeeper_scraper.protocol import Site
from tests.scraper.helpers import minute
from tests.standins.faults import Switch


@pytest.fixture
def board():
    return Board(clock=lambda: minute(5000))


@pytest.fixture
def room(board):
    return board.add_room()


@pytest.fixture
def faults():
    return Switch()


@pytest.fixture
def site_of(board, faults):
    """Serves the board by a stand-in, and gives the site that leads to it."""
    with ExitStack() as servers:

        def start(engine, stand_in, **changes):
            url = servers.enter_context(serve(board, stand_in, wrap=faults))
            account = {"login": board.login, "password": board.password, "requests_per_minute": 0}
            return Site(engine, url, **(account | changes))

        yield start
