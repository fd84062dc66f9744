"""Cuts a text into sentences of words, with each fighter's name replaced by their role."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

Role = Literal["actor", "target", "enemy", "ally", "fallen"]

_TOKEN = re.compile(
    r"(?P<word>[^\W\d_]+|\+?\d+\+?)|(?P<smile>[:;=][()]|\){2,}|\({2,}|[☀-➿\U0001f300-\U0001faff])"
    r"|(?P<stop>[.!?…]+)|(?P<line>\n)|(?P<dash>[—–―]|-{2,}|(?<!\w)-|-(?!\w))"
    r"|(?P<quote>[«»“”„\"])|(?P<colon>:)|(?P<pause>[,;()])"
)
# Text typed with no full stops is cut into pieces of this many words, so that a leak does not drown in it.
_LONGEST = 40
_ASIDE_MARKS = frozenset({"((", "офф", "оффтоп", "офтоп", "ooc", "оос", "ps", "зы", "внеигровое"})


class Name(NamedTuple):
    """A fighter's name in a text."""

    start: int
    end: int
    role: Role
    subject: bool  # it stands in the nominative


class Word(NamedTuple):
    text: str  # in lower case and without ё; a name is `<target>` as a subject and `<target/>` otherwise
    start: int
    end: int
    spoken: bool
    opens_clause: bool


class Sentence(NamedTuple):
    words: list[Word]
    stop: str = ""  # the marks that end it
    paragraph: int = 0

    @property
    def span(self) -> tuple[int, int]:
        return self.words[0].start, self.words[-1].end

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])

    @property
    def spoken(self) -> bool:
        return any(word.spoken for word in self.words)


def split_sentences(text: str, names: Iterable[Name]) -> list[Sentence]:
    """`names` are in the text's order and do not overlap."""
    splitter = _Splitter()
    for kind, token, start, end in _tokens(text, names):
        if kind == "word":
            splitter.add_word(token, start, end)
        elif kind == "smile":
            splitter.add_smile(token[:2], start, end)
        else:
            splitter.add_mark(kind, token)
    splitter.end_sentence()
    return splitter.sentences


def in_story(sentences: Sequence[Sentence], *, story: bool) -> list[bool]:
    """Which sentences are part of a story: not those of a paragraph that the player marked as out of character."""
    openings = {sentence.paragraph: sentence.words[0].text for sentence in reversed(sentences)}
    return [story and openings[sentence.paragraph] not in _ASIDE_MARKS for sentence in sentences]


def _tokens(text: str, names: Iterable[Name]) -> Iterator[tuple[str, str, int, int]]:
    position = 0
    for name in names:
        yield from _plain_tokens(text, position, name.start)
        yield "word", f"<{name.role}>" if name.subject else f"<{name.role}/>", name.start, name.end
        position = name.end
    yield from _plain_tokens(text, position, len(text))


def _plain_tokens(text: str, start: int, end: int) -> list[tuple[str, str, int, int]]:
    return [
        (match.lastgroup or "", match[0].lower().replace("ё", "е"), match.start(), match.end())
        for match in _TOKEN.finditer(text, start, end)
    ]


class _Splitter:
    """Follows Russian dialogue: `— Speech, — the author's words. — Speech.`, or speech in quotation marks."""

    def __init__(self) -> None:
        self.sentences: list[Sentence] = []
        self.words: list[Word] = []
        self.stop = ""
        self.paragraph = 0
        self.previous = "line"  # the kind of the last token
        self.dialogue = self.quoted = self.has_dialogue = False

    def add_word(self, text: str, start: int, end: int) -> None:
        if self.stop or len(self.words) == _LONGEST:
            self.end_sentence()
        self.words.append(Word(text, start, end, self.dialogue or self.quoted, self.previous != "word"))
        self.previous = "word"

    def add_smile(self, text: str, start: int, end: int) -> None:
        """It belongs to the words before it, and ends them as a full stop does."""
        stop, self.stop = self.stop, ""
        self.add_word(text, start, end)
        if len(self.words) > 1:
            self.stop = stop or "."

    def add_mark(self, kind: str, mark: str) -> None:
        if kind == "stop":
            self.stop += mark
        elif kind == "line":
            self.end_sentence()
            self.paragraph += 1
            self.dialogue = self.quoted = self.has_dialogue = False
        elif kind == "quote":
            self.quoted = mark in "«„" or (mark != "»" and not self.quoted)
        elif kind == "dash" and self._dash_switches_voice():
            if self.dialogue and self.stop != ".":
                self.stop = ""  # the author's words belong to the speech before them
            self.dialogue = not self.dialogue
            self.has_dialogue = True
        self.previous = kind

    def _dash_switches_voice(self) -> bool:
        if self.previous == "pause":
            return self.has_dialogue
        return self.previous in ("line", "stop", "colon") and not self.quoted

    def end_sentence(self) -> None:
        if self.words:
            self.sentences.append(Sentence(self.words, self.stop, self.paragraph))
        self.words, self.stop = [], ""
