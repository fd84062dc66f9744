"""Ways for a stand-in forum to misbehave. Each is a `wrap` for `serve`."""

import time
from dataclasses import replace

from roundkeeper.demo.forum.server import Reply


def behave(request, answer):
    return answer(request)


def hang_up(request, answer):
    raise ConnectionError


def lose_reply(request, answer):
    answer(request)
    raise ConnectionError


def cut(request, answer):
    reply = answer(request)
    return replace(reply, chunks=[reply.body[: len(reply.body) // 2]])


def drip(request, answer, pause=0.02):
    def slowly(body):
        for byte in body:
            time.sleep(pause)
            yield bytes([byte])

    reply = answer(request)
    return replace(reply, chunks=slowly(reply.body))


def status(code, headers=None):
    """An HTML error page in place of the answer."""
    page = f"<html><body><h1>Error {code}</h1></body></html>".encode()
    return lambda request, answer: Reply(code, page, {"Content-Type": "text/html", **(headers or {})})


class Switch:
    """A wrap whose fault a test sets and changes while the forum runs."""

    def __init__(self):
        self.set(behave)

    def set(self, fault, when=lambda request: True):
        self.fault, self.when = fault, when

    def __call__(self, request, answer):
        return (self.fault if self.when(request) else behave)(request, answer)


def is_post(request):
    return request.method == "POST"
