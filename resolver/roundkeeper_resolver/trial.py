"""Plays a declaration or two by some rules, apart from any fight."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from roundkeeper_resolver.dice import Dice, parse_dice
from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.posts import Post, Roll
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.resolve import resolve
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_resolver.rulesets.rulebook.book import Book, FighterField

_START = datetime(2000, 1, 1, tzinfo=UTC)
_MOST_ROLLS, _SAMPLE_NUMBER = 12, 10
_DICE = r"(?<!\w)[0-9]{0,4}[dкдk][0-9]{1,5}(?:[+-][0-9]{1,6})?"
_ROLL = re.compile(rf"(?i)({_DICE})?[\s:=(\[]*((?:[0-9]{{1,5}}\b[\s,+)\]]*)+)#?(.*)")


@dataclass(frozen=True)
class Said:
    who: str
    words: str
    rolls: str  # «2d6: 4 5; 1d20: 11 # спас», or only the faces


@dataclass
class Thrown:
    rolls: list[Roll] = field(default_factory=list)
    spare: list[tuple[int, str]] = field(default_factory=list)  # faces given with no dice, each with its comment


def sample_fighters(book: Book, names: Sequence[str]) -> list[dict[str, Any]]:
    """Enemies of one another, with some value for each field that has no default."""
    needed = {field.name: _sample_value(field) for field in book.field if field.default is None}
    if not book.extends:
        return [{"name": name, **needed} for name in names]
    armed = {"hp": 20, "weapons": [{"name": "меч", "kind": "melee", "damage": "2d6"}], **needed}
    return [
        {"name": names[0], "defense": 5, **armed},
        *({"name": name, "npc": True, "difficulty": 8, **armed} for name in names[1:]),
    ]


def _sample_value(field: FighterField) -> int | str:
    if field.kind != "number":
        return next(iter(field.values), "1d6" if field.kind == "dice" else "?")
    least, most = (
        int(bound.text) if bound and re.fullmatch("-?[0-9]+", bound.text) else _SAMPLE_NUMBER
        for bound in (field.min, field.max)
    )
    return max(least, min(most, _SAMPLE_NUMBER))


def tried(file: RoundFile, turns: Sequence[Said]) -> tuple[Outcome, list[Thrown]]:
    """A face that names no die is taken for the next one that the rules ask of its fighter."""
    thrown = [_thrown(turn.rolls) for turn in turns]
    for _ in range(_MOST_ROLLS):
        outcome = resolve(_with_turns(file, turns, thrown))
        owed = ((own, _owed(outcome, turn.who)) for turn, own in zip(turns, thrown, strict=True) if own.spare)
        own, dice = next(((own, dice) for own, dice in owed if dice), (None, None))
        if own is None or dice is None:
            return outcome, thrown
        taken, own.spare = own.spare[: dice.count], own.spare[dice.count :]
        own.rolls.append(_roll(Dice(len(taken), dice.sides), [face for face, _ in taken], taken[0][1]))
    return resolve(_with_turns(file, turns, thrown)), thrown


def _with_turns(file: RoundFile, turns: Sequence[Said], thrown: Sequence[Thrown]) -> RoundFile:
    ruleset = ruleset_of(file)
    key = "text" if ruleset.options.parse(file.options).declared_in == "story" else "master_message"
    posts = []
    for place, (turn, own) in enumerate(zip(turns, thrown, strict=True)):
        post = {"id": str(place + 1), "character": turn.who, "posted": _START + timedelta(hours=place)}
        posts.append(Post.parse(post | {key: turn.words, "rolls": own.rolls}))
    return file.model_copy(update={"posts": posts})


def _thrown(text: str) -> Thrown:
    thrown = Thrown()
    for part in _parts(text):
        if (match := _ROLL.fullmatch(part)) is None:
            raise BadInputError("trial.unread_roll", text=part[:60])
        faces, comment = [int(face) for face in re.findall("[0-9]+", match[2])], match[3].strip()
        if not match[1]:
            thrown.spare += [(face, comment) for face in faces]
        elif dice := parse_dice(match[1]):
            thrown.rolls.append(_roll(dice, faces, comment))
        else:
            raise BadInputError("trial.unread_roll", text=part[:60])
    return thrown


def _parts(text: str) -> Iterator[str]:
    return filter(None, (part.strip(" ,.") for part in re.split(rf"(?i)[;\n]|(?={_DICE})", text)))


def _roll(dice: Dice, faces: list[int], comment: str) -> Roll:
    if len(faces) != dice.count:
        raise BadInputError("trial.count", dice=str(dice), wanted=dice.count, given=len(faces))
    for face in faces:
        if not 1 <= face <= dice.sides:
            raise BadInputError("trial.face", sides=dice.sides, face=face)
    return Roll(dice=str(dice), faces=faces, total=sum(faces) + dice.bonus, comment=comment)


def _owed(outcome: Outcome, name: str) -> Dice | None:
    for finding in outcome.findings:
        if finding.code == "missing_roll" and finding.actor == name:
            debt: dict[str, Any] = finding.params.get("debt", {}).get("params", {})
            rolls = debt.get("rolls") or debt.get("own")
            # Only a defence names no dice of its own.
            return parse_dice(rolls[0]["dice"] if rolls else finding.params.get("needed") or f"d{debt.get('die', 10)}")
    return None
