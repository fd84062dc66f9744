"""A fighter's turn as it stands, and the reading of one message or one roll for it."""

from dataclasses import dataclass, field, replace

from roundkeeper_resolver.bbcode import Plain, own_words
from roundkeeper_resolver.records.posts import Post, Roll
from roundkeeper_resolver.rulesets.tactical.reader.tokens import Speaker
from roundkeeper_resolver.rulesets.tactical.reader.turn import Reading, read_turn
from roundkeeper_resolver.rulesets.tactical.rolls.thrown import Thrown, purpose_of
from roundkeeper_resolver.rulesets.tactical.steps import HOSTILE, Source, Step


@dataclass(frozen=True)
class LateChange:
    """What a player said after they had rolled (D7)."""

    before: tuple[Step, ...]
    after: tuple[Step, ...]
    source: Source
    supplied: bool  # it named a target that was lacking, which is accepted


@dataclass
class Turn:
    steps: tuple[Step, ...] = ()
    rolls: list[Thrown] = field(default_factory=list)
    locked: bool = False
    changes: list[LateChange] = field(default_factory=list)
    undeclared: Post | None = None  # the last game post, while none declares anything
    says_more: list[str] = field(default_factory=list)
    shared: bool = False  # it is a part of an order to several fighters


@dataclass(frozen=True)
class Passage:
    """The part of a text that is one fighter's order."""

    whole: Plain
    text: str
    offset: int = 0

    @classmethod
    def of(cls, source: str) -> "Passage":
        words = own_words(source)
        return cls(words, words.text)


def read_passage(passage: Passage, speaker: Speaker, post: str | None = None, field: str | None = None) -> Reading:
    """`field` is None for a text that the GM cannot see any more, such as an earlier version."""
    reading = read_turn(passage.text, speaker)
    steps = []
    for step in reading.steps:
        start, end = step.source.span or (0, 0)
        span = passage.whole.source_span(passage.offset + start, passage.offset + end) if field else None
        steps.append(replace(step, source=Source(" ".join(step.source.words.split()), span, post, field)))
    return replace(reading, steps=tuple(steps))


def read_roll(roll: Roll, speaker: Speaker, post: str, field: str | None) -> Thrown:
    passage = Passage.of(roll.comment)
    source = Source(passage.text, (0, len(roll.comment)) if field else None, post, field)
    purpose = purpose_of(passage.text)
    if len(passage.text.split()) <= 1 and purpose in ("damage", "defense", "save", "initiative", "check"):
        return Thrown(roll, source, purpose)
    mentions = speaker.roster.mentions(passage.text)
    names = tuple(mention.name for mention in mentions if mention.name and mention.name != speaker.actor.name)
    if purpose in ("defense", "save", "initiative"):
        return Thrown(roll, source, purpose, names)
    text = _as_attack(passage) if purpose == "damage" else passage
    says = next((step for step in read_passage(text, speaker, post, field).steps if step.action in HOSTILE), None)
    says = says and replace(says, source=source)
    if purpose is None and says and (says.action != "attack" or says.kind):
        purpose = "attack"
    return Thrown(roll, source, purpose, says.targets if says and says.targets else names, says)


def _as_attack(passage: Passage) -> Passage:
    """«Урон по Орку» names a target as «удар по Орку» does."""
    return replace(passage, text=passage.text.replace("урон", "удар").replace("Урон", "Удар"))
