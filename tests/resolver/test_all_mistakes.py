"""A rulebook's mistakes, all at once and with none that only follows from another."""

import random
import re

import pytest

from roundkeeper_resolver.rulesets.rulebook.loading import shipped_text
from roundkeeper_resolver.rulesets.rulebook.mistakes import mistakes_in


def spoiled(line):
    if re.fullmatch(r'\w+ = "[^"]*"', line):
        yield line[:-1]
    if key := re.match(r"\w+(?= =)", line):
        yield line.replace(key[0], f"{key[0]}zz", 1)
    if re.match(r'(when|roll|out_when) = "', line):
        yield line.replace('"', '"ъъъ + ', 1)
    if re.fullmatch(r"\[\[\w+\]\]", line):
        yield from (line[:-1], line.replace("]]", "z]]"))


def lines_at_fault(lines, edits):
    text = "\n".join(edits.get(number, line) for number, line in enumerate(lines, 1))
    return [mistake.params["line"] for mistake in mistakes_in(text)]


@pytest.mark.parametrize("book", ["brawl", "duel"])
def test_each_spoiled_line_is_told_and_no_other(book):
    lines = shipped_text(book).split("\n")
    edits = [(number, edit) for number, line in enumerate(lines, 1) for edit in spoiled(line)]
    for number, edit in edits:
        assert lines_at_fault(lines, {number: edit}) == [number], edit
    unclosed = [(number, edit) for number, edit in edits if edit.count('"') == 1]
    for seed in range(10):
        several = dict(random.Random(seed).sample(unclosed, 4))
        assert lines_at_fault(lines, several) == sorted(several)


def test_mistakes_of_every_stage_are_told_together():
    edits = {2: 'titel = "Драка"', 4: 'out_when = "жызнь == 0"', 24: "min = 0,5", 46: 'when = "бросок =="'}
    edits[60] = 'do = "цель.жызнь -= урон"'
    assert lines_at_fault(shipped_text("brawl").split("\n"), edits) == sorted(edits)


@pytest.mark.parametrize("text", ["", "просто слова", '"""', "[", "title = 1\n" * 100, "=\n" * 5000, "[[action]]"])
def test_any_text_has_an_end(text):
    assert 1 <= len(mistakes_in(text)) <= 40
