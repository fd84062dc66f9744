"""Serves the desk on loopback, in the background."""

import errno
import os
import socket
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from roundkeeper.config.credentials import from_environment
from roundkeeper.config.load import located
from roundkeeper.config.settings import Config
from roundkeeper.desk.app import create_app
from roundkeeper.desk.context import Desk
from roundkeeper.desk.pages.backup import LARGEST_UPLOAD
from roundkeeper.store.database import kept_token, open_database, transaction
from roundkeeper_resolver.records.problems import ProblemError

HOST = "127.0.0.1"
STOP_SECONDS = 1
# A request may wait for a forum, and must not hold up the pages meanwhile.
_THREADS = 8


def token_of(config: Config) -> str:
    if config.desk.token_env:
        with located(config.file, "desk.token_env"):
            return from_environment(config.desk.token_env)
    with open_database(config.path(config.database)) as db, transaction(db):
        return kept_token(db, "desk")


@contextmanager
def serving(desk: Desk, port: int) -> Iterator[str]:
    """Gives the desk's address. Port 0 is any free one."""
    listener = _listen(port)
    channels: dict[int, Any] = {}
    server: Any = create_server(
        create_app(desk),
        map=channels,
        sockets=[listener],
        threads=_THREADS,
        ident="roundkeeper",
        # A little over the app's own limit is still read, so that the app can say what is wrong.
        max_request_body_size=2 * LARGEST_UPLOAD,
        trusted_proxy=HOST,
        trusted_proxy_headers="x-forwarded-proto",
    )
    loop = Thread(target=server.run, daemon=True)
    loop.start()
    try:
        yield f"http://{HOST}:{listener.getsockname()[1]}/"
    finally:
        server.task_dispatcher.shutdown(timeout=STOP_SECONDS)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        loop.join(STOP_SECONDS)


def open_browser(link: str) -> None:
    """With no screen, `webbrowser` would start a text browser in the terminal that the worker logs to."""
    if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        Thread(target=webbrowser.open, args=(link,), daemon=True).start()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        code = "desk.port_taken" if error.errno == errno.EADDRINUSE else "desk.port_refused"
        raise ProblemError(code, port=port) from None
