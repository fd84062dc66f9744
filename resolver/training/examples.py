"""The training sentences, and the fingerprint of everything that the weights depend on."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from roundkeeper_resolver import conduct
from roundkeeper_resolver.conduct.sentences import Name, Role, Sentence, split_sentences

HERE = Path(__file__).parent
CONDUCT = Path(conduct.__file__).parent
MASK = re.compile(r"<(ACTOR|TARGET|ENEMY|ALLY|FALLEN):(nom|obj|dat|ins|loc)>")


@dataclass(frozen=True)
class Example:
    writer: str
    label: str  # clean, explicit, veiled, second, assist or tactics
    topic: str  # one of the model's
    story: bool
    sentence: Sentence


def data_files() -> list[Path]:
    return sorted((HERE / "leaks").glob("*.jsonl"))


def load_examples() -> list[Example]:
    return [
        _example(path.stem, json.loads(line))
        for path in data_files()
        for line in path.read_text(encoding="utf-8").splitlines()
    ]


def fingerprint() -> str:
    sources = [CONDUCT / name for name in ("sentences.py", "words.py", "word_classes.toml", "features.py", "model.py")]
    sources += [HERE / "examples.py", HERE / "retrain.py", *data_files()]
    # Read as text, so that a checkout with other line endings has the same fingerprint.
    return hashlib.sha256("\0".join(path.read_text(encoding="utf-8") for path in sources).encode()).hexdigest()


def _example(writer: str, line: dict[str, str]) -> Example:
    story, label = line["channel"] == "game", line["label"]
    text = line["text"] if story else line["text"].replace("<ENEMY:", "<TARGET:")
    names = [Name(*mask.span(), cast(Role, mask[1].lower()), mask[2] == "nom") for mask in MASK.finditer(text)]
    parts = split_sentences(text, names)
    sentence = Sentence([word for part in parts for word in part.words], "".join(part.stop for part in parts))
    topic = line["sub"] or {"clean": "chat", "explicit": "told", "veiled": "told"}.get(label, label)
    return Example(writer, label, topic, story, sentence)
