"""The training sentences and posts, and the fingerprint of everything that the weights depend on."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import cast

from roundkeeper_resolver import conduct
from roundkeeper_resolver.conduct.sentences import Name, Role, Sentence, in_story, split_sentences

HERE = Path(__file__).parent
CONDUCT = Path(conduct.__file__).parent
MASK = re.compile(r"<(ACTOR|TARGET|ENEMY|ALLY|FALLEN):(nom|obj|dat|ins|loc)>")
AT_FAULT = re.compile(r"\{\{.*?\}\}", re.DOTALL)


@dataclass(frozen=True)
class Example:
    writer: str
    label: str  # clean, explicit, veiled, second, assist or tactics
    topic: str  # one of the model's; empty for a clean sentence of a whole post
    story: bool
    sentence: Sentence


@dataclass(frozen=True)
class Sample:
    """A whole post."""

    writer: str
    label: str
    topic: str  # of the sentences at fault
    story: bool
    sentences: Sequence[Sentence]
    at_fault: Sequence[bool]

    def examples(self) -> Iterator[Example]:
        """Adjacent sentences at fault make one example, since either may be innocent alone."""
        marked = zip(self.sentences, self.at_fault, in_story(self.sentences, story=self.story), strict=True)
        for (at_fault, story), run in groupby(marked, key=lambda one: one[1:]):
            sentences = [sentence for sentence, _, _ in run]
            if at_fault:
                yield Example(self.writer, self.label, self.topic, story, joined(sentences))
            else:
                yield from (Example(self.writer, "clean", "", story, sentence) for sentence in sentences)


def load_examples() -> list[Example]:
    return [
        Example(writer, line["label"], _topic(line), line["channel"] == "game", joined(_sentences(line)))
        for writer, line in _lines("leaks")
    ]


def load_samples() -> list[Sample]:
    return [_sample(writer, line) for writer, line in _lines("posts")]


def fingerprint() -> str:
    unweighed = ("check.py", "judge.py", "roles.py", "rules.py", "measure.py")
    code = [*CONDUCT.glob("*.py"), *CONDUCT.glob("*.toml"), *HERE.glob("*.py"), *HERE.glob("*/*.jsonl")]
    # Read as text, so that a checkout with other line endings has the same fingerprint.
    texts = sorted(path.read_text(encoding="utf-8") for path in code if path.name not in unweighed)
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def _lines(folder: str) -> Iterator[tuple[str, dict[str, str]]]:
    for path in sorted((HERE / folder).glob("*.jsonl")):
        for line in path.read_text(encoding="utf-8").splitlines():
            yield path.stem, json.loads(line)


def _sample(writer: str, line: dict[str, str]) -> Sample:
    sentences = _sentences(line)
    faults = [range(*fault.span()) for fault in AT_FAULT.finditer(_text(line))]
    at_fault = [any(word.start in fault for word in one.words for fault in faults) for one in sentences]
    return Sample(writer, line["label"], _topic(line), line["channel"] == "game", sentences, at_fault)


def _text(line: dict[str, str]) -> str:
    """Outside the story, any enemy counts as the target."""
    return line["text"] if line["channel"] == "game" else line["text"].replace("<ENEMY:", "<TARGET:")


def _sentences(line: dict[str, str]) -> list[Sentence]:
    text = _text(line)
    names = [Name(*mask.span(), cast(Role, mask[1].lower()), mask[2] == "nom") for mask in MASK.finditer(text)]
    return split_sentences(text, names)


def joined(parts: Sequence[Sentence]) -> Sentence:
    return Sentence([word for part in parts for word in part.words], "".join(part.stop for part in parts))


def _topic(line: dict[str, str]) -> str:
    if line["label"] in ("explicit", "veiled"):
        return line["sub"] if line["channel"] == "game" else "told"
    return (line["sub"] or "chat") if line["label"] == "clean" else line["label"]
