"""Shows a rulebook to its GM: its file, its rules in plain words, and how its examples come out."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from roundkeeper.config.files import read_text
from roundkeeper_resolver.bbcode import escape
from roundkeeper_resolver.examples import Played, misread_words, play_example, play_examples
from roundkeeper_resolver.records.base import nearest
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.rulesets.registry import from_rulebook
from roundkeeper_resolver.rulesets.rulebook.book import Book
from roundkeeper_resolver.rulesets.rulebook.checks.places import steps_of
from roundkeeper_resolver.rulesets.rulebook.describing import described
from roundkeeper_resolver.rulesets.rulebook.loading import SHIPPED, TACTICAL, load, shipped_text
from roundkeeper_resolver.rulesets.rulebook.mistakes import mistakes_in
from roundkeeper_templates.library import Library
from roundkeeper_templates.phrases import explain, phrase
from roundkeeper_templates.render import Voice
from roundkeeper_templates.rulebook_words import translated

_MOST_LINES = 4


@dataclass(frozen=True)
class Checked:
    rules: str
    passed: list[str]  # a line for each example that came out right
    failed: list[str]  # a message for each expectation that did not hold


@dataclass(frozen=True)
class Mistake:
    problem: BadInputError
    course: str = ""  # how its example was played

    @property
    def line(self) -> int | None:
        return self.problem.params.get("line")


@dataclass(frozen=True)
class Examined:
    book: Book | None  # None if it cannot be loaded
    mistakes: list[Mistake]  # failed examples too
    played: list[Played]


@dataclass(frozen=True)
class Section:
    heading: str
    lines: list[tuple[int, str]]  # each with its depth


def shipped_file(name: str) -> str:
    if name == TACTICAL:
        raise BadInputError("shipped.is_python")
    if name not in SHIPPED:
        raise BadInputError("shipped.unknown", name=name[:60], nearest=nearest(name, SHIPPED), known=SHIPPED)
    return shipped_text(name)


def in_plain_words(book: Book, language: str, *, with_names: bool = True, for_the_gm: bool = True) -> str:
    """Plain text, which whoever shows it escapes. `with_names` adds the names by which formulas know things."""
    results = {outcome.name for _, step in steps_of(book) for outcome in step.outcome if outcome.name}

    def worded(words: str) -> str:
        return phrase(language, f"result.{words}") if words in results else translated(language, words) or words

    told = described(book, worded, lambda name: phrase(language, f"action.{name}"))
    reader = {"with_names": with_names, "for_the_gm": for_the_gm}
    return Library(language, book.summary, None).render("rules.j2", told | reader)


def sections_of(book: Book, language: str, *, for_the_gm: bool = True) -> list[Section]:
    sections: list[Section] = []
    for paragraph in in_plain_words(book, language, with_names=False, for_the_gm=for_the_gm).split("\n\n"):
        heading, *lines = paragraph.split("\n")
        heading = re.sub(r"^[^«“]+", lambda found: found[0].capitalize(), heading) if sections else heading
        margin = min((_indent(line) for line in lines), default=0)
        sections.append(Section(heading, [((_indent(line) - margin) // 2, line.strip()) for line in lines]))
    return sections


def secrets_of(book: Book) -> list[str]:
    """The fields and statuses of which players are told nothing."""
    return [each.label for each in book.field if not each.public] + [one.label for one in book.status if not one.public]


def for_players(book: Book, language: str) -> str:
    """BBCode, without what the rules say to the GM alone. Empty if they hold a secret."""
    told = [
        "\n".join([f"[b]{escape(one.heading)}[/b]", *("— " * depth + escape(line) for depth, line in one.lines)])
        for one in sections_of(book, language, for_the_gm=False)
    ]
    return "" if secrets_of(book) else "\n\n".join(told)


@lru_cache(maxsize=8)
def examine(text: str, language: str, source: str = "") -> Examined:
    if found := mistakes_in(text, source):
        return Examined(None, [Mistake(each) for each in found], [])
    book, played = load(text, source), []
    mistakes = [Mistake(each) for each in misread_words(text, source)]
    voice = Voice(language, book.summary, labels=from_rulebook(text, source).labels)
    for index in range(len(book.example)):
        try:
            played.append(example := play_example(text, index, source))
        except BadInputError as problem:
            mistakes.append(Mistake(problem))
        else:
            mistakes += [Mistake(each) for each in example.failures[:-1]]
            mistakes += [Mistake(each, _course(example, voice, language)) for each in example.failures[-1:]]
    return Examined(book, mistakes, played)


def lines_about(text: str, label: str, language: str) -> list[str]:
    """The first few lines of a rulebook's plain words that name something, less the line that brings it in."""
    lines = in_plain_words(load(text, "rulebook"), language).splitlines() if text else []
    named = re.compile(rf"(?<!\w){re.escape(label)}(?!\w)")
    naming = [line.strip() for line in lines if named.search(line) and not line.startswith(label)]
    return list(dict.fromkeys(naming))[:_MOST_LINES]


def check_rulebook(file: Path, language: str) -> Checked:
    """`file` may be a shipped rulebook's name. Raises BadInputError for a mistake in the rules or in an example."""
    source = str(file)
    text = shipped_file(source) if source in (*SHIPPED, TACTICAL) and not file.is_file() else read_text(file)
    book, played = load(text, source), list(play_examples(text, source))
    mistakes = examine(text, language, source).mistakes
    failed = [said for each in mistakes for said in (explain(language, each.problem), each.course) if said]
    passed = [
        phrase(language, "example.passed", number=each.number, title=each.title) for each in played if not each.failures
    ]
    return Checked(in_plain_words(book, language), passed, failed)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _course(example: Played, voice: Voice, language: str) -> str:
    """How an example was played, so that the GM sees where it went another way."""
    outcome = example.outcome
    lines = [
        *(voice.declaration(each, outcome) for each in outcome.declarations),
        *(voice.trace(each, outcome) for each in outcome.trace),
        *(voice.finding(each, outcome) for each in outcome.findings if each.severity != "note"),
    ]
    return phrase(language, "example.course", number=example.number, lines=lines)
