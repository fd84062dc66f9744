import keyring
import pytest

from roundkeeper.demo.forum.board import Board
from roundkeeper.demo.forum.dm3 import dm3
from roundkeeper.demo.forum.server import serve
from tests.app.new_site import Site
from tests.app.table import Clock, Table
from tests.standins.dm2 import Dm2
from tests.standins.faults import Switch


@pytest.fixture(autouse=True)
def _environment(monkeypatch):
    monkeypatch.setenv("DM_PASSWORD", Board.password)
    monkeypatch.setenv("ROUNDKEEPER_DEBUG", "1")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.delenv("ROUNDKEEPER_LANGUAGE", raising=False)


@pytest.fixture
def fault():
    return Switch()


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("roundkeeper.clock.now", clock)
    monkeypatch.setattr("roundkeeper.clock.uptime", lambda: clock.uptime)
    return clock


@pytest.fixture
def table(tmp_path, clock, fault):
    board = Board(clock)
    with serve(board, dm3, wrap=fault) as url:
        yield Table(tmp_path, board, url)


@pytest.fixture
def site(tmp_path, clock, monkeypatch):
    # A new config keeps to the usual rate of requests, which these tests need not wait for.
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    board = Board(clock)
    with serve(board, Dm2()) as url:
        yield Site(tmp_path, board, url)


@pytest.fixture
def passwords(monkeypatch):
    kept = {}
    monkeypatch.setattr(keyring, "set_password", lambda service, account, secret: kept.update({account: secret}))
    monkeypatch.setattr(keyring, "get_password", lambda service, account: kept.get(account))
    return kept
