"""What is known of an engine, as data that the GM can override."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from roundkeeper_resolver.records.base import Record
from roundkeeper_scraper.dialects import Dialect
from roundkeeper_scraper.protocol import NotSentError

_FOLDER = Path(__file__).parent / "profiles"


class Profile(Record):
    example: str = ""  # a thread's address, for messages
    cookie: str = ""  # the session cookie's name
    longest_post: int = 60_000
    dialect: Dialect = Dialect()

    def check_length(self, text: str) -> None:
        length = len(text.encode("utf-16-le", "surrogatepass")) // 2
        if length > self.longest_post:
            raise NotSentError("forum.too_long", length=length, limit=self.longest_post)


@cache
def shipped(name: str) -> dict[str, Any]:
    data = tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    return merged(shipped(data.pop("like")), data) if "like" in data else data


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }
