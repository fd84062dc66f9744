"""What a job of two steps needs between them, such as a password or an uploaded file. It is only ever in memory."""

import secrets
from threading import Lock
from typing import TypeVar

from flask import current_app

from roundkeeper import clock

T = TypeVar("T")
HELD_SECONDS = 2 * 3600
_MOST_HELD = 12
_lock = Lock()


def hold(thing: object) -> str:
    """Returns the key by which a page can name it."""
    key = secrets.token_urlsafe(12)
    with _lock:
        things = _things()
        things[key] = clock.uptime(), thing
        for oldest in list(things)[:-_MOST_HELD]:
            del things[oldest]
    return key


def held(key: str, kind: type[T]) -> T | None:
    with _lock:
        _, thing = _things().get(key, (0, None))
    return thing if isinstance(thing, kind) else None


def _things() -> dict[str, tuple[float, object]]:
    things: dict[str, tuple[float, object]] = current_app.extensions.setdefault("held", {})
    for key in [key for key, (since, _) in things.items() if clock.uptime() - since > HELD_SECONDS]:
        del things[key]
    return things
