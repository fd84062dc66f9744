"""What the command line tells by keys, ids and file names, as the desk tells it."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from roundkeeper_resolver.bbcode import plain
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_templates.phrases import sentence

Word = Callable[[str], str | None]  # the phrase with this key, if there is one
_COLUMN = re.compile(r"(?P<header>.+) \((?P<field>\w+)\)")
_OF_A_FIGHTER = re.compile(r"(?:.*\.)?fighters\[(?P<place>\d+)\](?:\.(?P<field>\w+).*)?")
_ROSTER_FILE = re.compile(r"(?i).+\.(?:csv|tsv|txt)(?::(?P<line>\d+))?")
_KEY = re.compile(r" \([a-z_]+\)")  # after a header or a value
_PATH = re.compile(r"(?i)^.+?\.(?:csv|tsv|txt)(?::\d+)?: |^.*[/\\](?=.+\.toml)")
_IDS = re.compile(r"\[[0-9a-f]{8}(?:-\d+)?\] |(?<=\b[Пп]ост) \S*\d[^\s,]*|(?<=\b[Pp]ost) \S*\d[^\s,]*")


def without_markup(line: str) -> str:
    """A line of a draft's differences, less its BBCode and the ids of findings and posts."""
    return " ".join(plain(_IDS.sub("", line)).text.split())


def plain_params(params: Mapping[str, Any], word: Word) -> dict[str, Any]:
    """A finding's. Those about changed rules name the rules, and have lines that were worded for the command line."""
    told = dict(params)
    if "changes" in told:
        told["changes"] = list(map(without_markup, told["changes"]))
    for key in told.keys() & {"added", "dropped", "renamed"}:
        told[key] = [_KEY.sub("", column) for column in told[key]]
    if "fault" in told:
        told["fault"] = sentence(_KEY.sub("", _PATH.sub("", told["fault"])))
    if "file" in told:
        told["file"] = word(f"ruleset.{told['file']}") or told["file"]
    return told


def in_plain_words(problem: ProblemError, word: Word, language: str) -> ProblemError:
    params = dict(problem.params)
    if problem.code == "approve.changed":
        params["changes"] = list(map(without_markup, params["changes"]))
    if problem.code == "invalid.choice":
        choices = re.findall(r"[^',\s][^',]*", params["choices"])
        worded = ", ".join(word(f"choice_word.{one}") or one for one in choices)
        params["choices"] = _KEY.sub("", worded) if language == "ru" else worded
    if not isinstance(problem, BadInputError):
        return ProblemError(problem.code, **params)
    source, place = _placed(problem.source, problem.place, word)
    return BadInputError(problem.code, source=source, place=place, **params)


def _placed(source: str, place: str, word: Word) -> tuple[str, str]:
    if file := _ROSTER_FILE.fullmatch(source):
        source = f"{word('place.roster_line')} {file['line']}" if file["line"] else word("tab.roster") or ""
    if row := _OF_A_FIGHTER.fullmatch(place):
        source, place = f"{word('place.roster_line')} {int(row['place']) + 1}", row["field"] or ""
    elif ".toml" in source:  # its author knows its keys
        return source, place
    if place.startswith(("rulings", "--")):  # no form has such a place
        return source, ""
    column = _COLUMN.fullmatch(place)
    key = column["field"] if column else place.partition(".")[0]
    named = word(f"field.{key}") if column else word(f"place.{key}") or word(f"field.{key}")
    return source, named or (column["header"] if column else place)
