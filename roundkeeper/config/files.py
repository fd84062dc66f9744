"""Reads the GM's files as editors and spreadsheets really save them."""

import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.encoding import decode

LARGEST_FILE = 50 * 2**20
_DECODER = json.JSONDecoder()
_BLANK = re.compile(r"[\s\ufeff]*+(?!\Z)")


def read_bytes(path: Path) -> bytes:
    """`-` is standard input."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(LARGEST_FILE + 1)
        else:
            with path.open("rb") as file:
                data = file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        raise BadInputError("file.missing", source=str(path)) from None
    except OSError as error:
        raise BadInputError("file.unreadable", source=str(path), reason=error.strerror) from None
    if len(data) > LARGEST_FILE:
        raise BadInputError("file.too_large", source=str(path), megabytes=LARGEST_FILE // 2**20)
    return data


def read_text(path: Path) -> str:
    return as_text(read_bytes(path), path)


def as_text(data: bytes, path: Path) -> str:
    text = decode(data)
    is_garbled = "\ufffd" in text and "\ufffd".encode() not in data
    if is_garbled or "\0" in text:
        raise BadInputError("file.not_text", source=str(path))
    lines = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", lines)


def read_json_objects(path: Path) -> list[tuple[int, Any]]:
    """One JSON value, or one a line, each with the line on which it begins."""
    text, values, position, line = read_text(path), [], 0, 1
    while gap := _BLANK.match(text, position):
        line += text.count("\n", position, gap.end())
        with _json_faults(str(path)):
            value, position = _DECODER.raw_decode(text, gap.end())
        values.append((line, value))
        line += text.count("\n", gap.end(), position)
    if not values:
        raise BadInputError("file.empty", source=str(path))
    return values


def parse_json(text: str) -> Any:
    with _json_faults(""):
        return _DECODER.decode(text)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.replace("\n", os.linesep).encode("utf-8-sig" if path.suffix == ".csv" else "utf-8"))


def write_bytes(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replaces the file in one step, so that a crash or a full disk leaves the old one."""
    scratch = path.with_name(path.name + ".new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.unlink(missing_ok=True)
        scratch.touch(0o600 if path.exists() else mode)  # it may hold a token that the old one kept private
        scratch.write_bytes(data)
        if path.exists():
            scratch.chmod(path.stat().st_mode)
        scratch.replace(path)
    except OSError as error:
        raise BadInputError("file.unwritable", source=str(path), reason=error.strerror) from None


@contextmanager
def _json_faults(source: str) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise BadInputError("file.json", source=source, line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise BadInputError("file.too_deep", source=source) from None
