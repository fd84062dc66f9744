"""HTTP on loopback for a stand-in forum."""

import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from roundkeeper.demo.forum.board import Board


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    body: bytes

    def cookie(self, name: str) -> str | None:
        morsel = SimpleCookie(self.headers.get("Cookie", "")).get(name)
        return morsel.value if morsel else None


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    chunks: Iterable[bytes] | None = None  # sent in place of the body, after which the connection closes


Engine = Callable[[Board, Request], Reply]
# Gets each request and the forum's own way to answer it. Raising ConnectionError hangs up without a reply.
Wrap = Callable[[Request, Callable[[Request], Reply]], Reply]


@contextmanager
def serve(board: Board, engine: Engine, *, wrap: Wrap | None = None, port: int = 0) -> Iterator[str]:
    """Gives the forum's URL."""

    def answer(request: Request) -> Reply:
        with board.lock:
            return engine(board, request)

    connections: set[socket.socket] = set()

    class Handler(_Handler):
        def handle(self) -> None:
            connections.add(self.connection)
            with suppress(ConnectionError):
                super().handle()
            connections.discard(self.connection)

        def reply_to(self, request: Request) -> Reply:
            board.requests.append((self.command, self.path))
            return wrap(request, answer) if wrap else answer(request)

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            # A connection that a client keeps alive would keep its thread.
            for connection in list(connections):
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def reply_to(self, request: Request) -> Reply:
        raise NotImplementedError

    def do_GET(self) -> None:
        url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:
            raise ConnectionError
        reply = self.reply_to(Request(self.command, url.path, dict(parse_qsl(url.query)), dict(self.headers), body))
        self.send_response(reply.status)
        for name, value in {"Content-Length": str(len(reply.body)), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [reply.body] if reply.chunks is None else reply.chunks:
            self.wfile.write(chunk)
        self.close_connection |= reply.chunks is not None

    def do_POST(self) -> None:
        self.do_GET()

    def log_message(self, format: str, *args: Any) -> None:
        """The board keeps the log."""
