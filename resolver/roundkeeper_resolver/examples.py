"""Plays a rulebook's examples as real rounds, and compares them with what the GM expects."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from roundkeeper_resolver.dice import parse_dice
from roundkeeper_resolver.names.roster import Roster
from roundkeeper_resolver.reading.reader import read
from roundkeeper_resolver.reading.steps import OTHER, Speaker
from roundkeeper_resolver.records.fighters import COMMON_COLUMNS, Fighter
from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.resolve import resolve
from roundkeeper_resolver.rulesets.registry import from_rulebook
from roundkeeper_resolver.rulesets.rulebook.book import Book, Example, ExamplePost
from roundkeeper_resolver.rulesets.rulebook.checks.mistake import MistakeError, Path, closest
from roundkeeper_resolver.rulesets.rulebook.effects.readers import Reader
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Scope
from roundkeeper_resolver.rulesets.rulebook.effects.state import State
from roundkeeper_resolver.rulesets.rulebook.formulas.terms import looked_at
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Formula, Name, key_of
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, Person, Value
from roundkeeper_resolver.rulesets.rulebook.loading import load, located
from roundkeeper_resolver.rulesets.rulebook.names import names_of
from roundkeeper_resolver.rulesets.rulebook.words import vocabulary_of
from roundkeeper_resolver.rulesets.tactical.extension.books import joined
from roundkeeper_resolver.rulesets.tactical.extension.words import joined_vocabulary

_START = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Played:
    number: int
    title: str
    file: RoundFile
    outcome: Outcome
    failures: list[BadInputError]  # one for each expectation that did not hold, with its line


def play_examples(text: str, source: str = "") -> Iterator[Played]:
    """Raises BadInputError for a mistake in the rules, or for an example that cannot be played."""
    return (play_example(text, index, source) for index in range(len(load(text, source).example)))


def play_example(text: str, index: int, source: str = "") -> Played:
    book = load(text, source)
    example = book.example[index]
    try:
        file, outcome, options = _played(text, book, example)
        failures = [_in_example(each, index, text, source) for each in _failures(book, example, outcome, options)]
    except MistakeError as mistake:
        raise _in_example(mistake, index, text, source) from None
    return Played(index + 1, example.title, file, outcome, failures)


def misread_words(text: str, source: str = "") -> Iterator[BadInputError]:
    """For each action whose own `example` is not read as that action."""
    book = load(text, source)
    fighter = Fighter(name="Speaker")
    speaker = Speaker(fighter, Roster([fighter]))
    for index, action in enumerate(book.action):
        if action.example and action.name != OTHER:
            steps = read(action.example, speaker, (joined_vocabulary if book.extends else vocabulary_of)(book)).steps
            found = list(dict.fromkeys(step.action for step in steps if step.action and step.action != OTHER))
            if action.name not in found:
                params: dict[str, Any] = {"text": action.example, "wanted": action.name, "found": found}
                yield located(MistakeError("example.words", ("action", index, "example"), **params), text, source)


def _in_example(mistake: MistakeError, index: int, text: str, source: str) -> BadInputError:
    mistake.path = ("example", index, *mistake.path)
    return located(mistake, text, source)


def _played(text: str, book: Book, example: Example) -> tuple[RoundFile, Outcome, dict[str, Any]]:
    """The round, its outcome, and all the options."""
    ruleset = from_rulebook(text)
    columns = {key_of(word): name for name, words in {**COMMON_COLUMNS, **ruleset.columns}.items() for word in words}
    fighters = [{columns.get(key_of(key), key): value for key, value in row.items()} for row in example.fighters]
    named = {key: option.name for option in book.option for key in option.keys}
    given = {named.get(key_of(key), key): value for key, value in example.options.items()}
    with _blaming():
        options = ruleset.options.parse(given, place="options")
        names = [ruleset.fighter.parse(row, place=f"fighters[{place}]").name for place, row in enumerate(fighters)]
        field = "text" if options.declared_in == "story" else "master_message"
        posts = [_post(place, post, field, names) for place, post in enumerate(example.posts)]
        keys = {"rulebook": text, "round": example.round, "options": given, "fighters": fighters, "posts": posts}
        file = RoundFile.parse(keys)
        return file, resolve(file), dict(options)


@contextmanager
def _blaming() -> Iterator[None]:
    """A round file's places are an example's too."""
    try:
        yield
    except BadInputError as problem:
        path = tuple(int(step) if step.isdecimal() else step for step in re.findall(r"[^.\[\]]+", problem.place))
        raise MistakeError(problem.code, path, **problem.params) from None


def _post(place: int, post: ExamplePost, field: str, names: list[str]) -> dict[str, Any]:
    if post.who not in names:
        raise MistakeError(
            "unknown_fighter", ("posts", place, "who"), name=post.who[:60], nearest=closest(post.who, names)
        )
    return {
        "id": str(place + 1),
        "character": post.who,
        "posted": _START + timedelta(hours=place),
        field: post.says,
        "rolls": [_roll(("posts", place, "rolls", index), each) for index, each in enumerate(post.rolls)],
    }


def _roll(path: Path, text: str) -> dict[str, Any]:
    """«1d20: 11 # спас»."""
    match = re.fullmatch(r"([^:]+):([0-9\s,+]+)(?:#(.*))?", text)
    dice, faces = (
        match and parse_dice(match[1]),
        [int(face) for face in re.findall("[0-9]+", match[2])] if match else [],
    )
    if not match or not dice or len(faces) != dice.count or not all(1 <= face <= dice.sides for face in faces):
        raise MistakeError("bad_example_roll", path, text=text[:60])
    return {"dice": str(dice), "faces": faces, "total": sum(faces) + dice.bonus, "comment": (match[3] or "").strip()}


def _failures(book: Book, example: Example, outcome: Outcome, options: dict[str, Any]) -> Iterator[MistakeError]:
    scope = _Expecting(State(joined(book) if book.extends else book, outcome.fighters, options, example.round), "")
    scope.state.compiled = {}  # names mean other things here than in play
    for index, formula in enumerate(example.expect):
        yield from scope.failures(("expect", index), formula)
    codes = sorted({finding.code for finding in outcome.findings if finding.severity != "note"})
    if codes != sorted(set(example.findings)):
        yield MistakeError("example.findings", ("findings",), wanted=example.findings, found=codes)
    if example.waiting_for is not None and set(example.waiting_for) != set(outcome.waiting_for):
        yield MistakeError(
            "example.waiting_for", ("waiting_for",), wanted=example.waiting_for, found=outcome.waiting_for
        )
    if example.winner is not None and example.winner != (outcome.winner or ""):
        yield MistakeError("example.winner", ("winner",), wanted=example.winner, found=outcome.winner)


class _Expecting(Scope):
    """A fighter's name is a name, with `_` for whatever is not a letter or a digit. Nobody is the actor."""

    def failures(self, path: Path, formula: Formula) -> Iterator[MistakeError]:
        try:
            worked = self.work_out(formula.tree)
        except FormulaError as error:
            raise MistakeError(f"formula.{error.code}", path, **error.params) from None
        except MistakeError as mistake:
            mistake.path = path
            raise
        if not worked.value:
            yield MistakeError("example.expect", path, formula=formula.text, found=looked_at(worked.values))

    def reader(self, name: Name, owner: Reader | None) -> Reader:
        usual = super().reader(name, owner)
        # Inside a fighter's value, that fighter is the actor.
        return lambda scope: usual(scope) if scope.me else self._read(name, owner, usual)

    def _read(self, name: Name, owner: Reader | None, usual: Reader) -> Value:
        meanings = names_of(self.state.book).meanings
        meaning = meanings.get(name.key)
        if owner is not None:
            if meaning is None and not self.state.book.own_fields:
                owner(self)  # a mistake in it comes first
                raise MistakeError("unknown_field", name=name.word, nearest=closest(name.key, meanings))
            return usual(self)
        fighters = {"_".join(re.findall(r"[^\W_]+", key_of(each))): each for each in self.state.names}
        if name.key in fighters:
            return Person(fighters[name.key])
        if meaning and (meaning.kind == "option" or meaning.name in ("yes", "no", "round", "everyone", "fallen")):
            return usual(self)
        if meaning:
            raise MistakeError("example.whose", name=name.word, fighter=self.state.names[0].replace(" ", "_"))
        meant = closest(name.key, fighters)
        raise MistakeError("unknown_fighter", name=name.word, nearest=meant and fighters[meant].replace(" ", "_"))
