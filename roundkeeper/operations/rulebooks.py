"""Shows a rulebook to its GM: its file, its rules in plain words, and how its examples come out."""

from dataclasses import dataclass
from pathlib import Path

from roundkeeper.config.files import read_text
from roundkeeper_resolver.examples import Played, misread_words, play_examples
from roundkeeper_resolver.records.base import nearest
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.rulesets.registry import from_rulebook
from roundkeeper_resolver.rulesets.rulebook.book import Book
from roundkeeper_resolver.rulesets.rulebook.describing import described
from roundkeeper_resolver.rulesets.rulebook.loading import SHIPPED, TACTICAL, load, shipped_text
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


def shipped_file(name: str) -> str:
    if name == TACTICAL:
        raise BadInputError("shipped.is_python")
    if name not in SHIPPED:
        raise BadInputError("shipped.unknown", name=name[:60], nearest=nearest(name, SHIPPED), known=SHIPPED)
    return shipped_text(name)


def in_plain_words(book: Book, language: str) -> str:
    """Plain text, which whoever shows it escapes."""
    told = described(
        book, lambda words: translated(language, words) or words, lambda name: phrase(language, f"action.{name}")
    )
    return Library(language, book.summary, None).render("rules.j2", told)


def lines_about(text: str, label: str, language: str) -> list[str]:
    """The first few lines of a rulebook's plain words that name something, less the line that brings it in."""
    lines = (
        (line.strip(" -–—•") for line in in_plain_words(load(text, "rulebook"), language).splitlines()) if text else ()
    )
    naming = [line for line in lines if f"«{label}»" in line or f"“{label}”" in line]
    return list(dict.fromkeys(naming))[:_MOST_LINES]


def check_rulebook(file: Path, language: str) -> Checked:
    """`file` may be a shipped rulebook's name. Raises BadInputError for a mistake in the rules or in an example."""
    source = str(file)
    text = shipped_file(source) if source in (*SHIPPED, TACTICAL) and not file.is_file() else read_text(file)
    book = load(text, source)
    played = list(play_examples(text, source))
    failed = [explain(language, each) for each in misread_words(text, source)]
    voice = Voice(language, book.summary, labels=from_rulebook(text, source).labels)
    for example in (each for each in played if each.failures):
        failed += [*(explain(language, each) for each in example.failures), _course(example, voice, language)]
    passed = [
        phrase(language, "example.passed", number=each.number, title=each.title) for each in played if not each.failures
    ]
    return Checked(in_plain_words(book, language), passed, failed)


def _course(example: Played, voice: Voice, language: str) -> str:
    """How an example was played, so that the GM sees where it went another way."""
    outcome = example.outcome
    lines = [
        *(voice.declaration(each, outcome) for each in outcome.declarations),
        *(voice.trace(each, outcome) for each in outcome.trace),
        *(voice.finding(each, outcome) for each in outcome.findings if each.severity != "note"),
    ]
    return phrase(language, "example.course", number=example.number, lines=lines)
