"""The short tag that ends each post of ours, by which it is found on the forum even if the GM rewords the rest."""

import hmac
import re
from collections.abc import Container

from roundkeeper.rounds.likeness import unquoted
from roundkeeper.store.fights import Round
from roundkeeper.store.posts import StoredPost
from roundkeeper_resolver.bbcode import plain
from roundkeeper_resolver.records.posts import Version

_NOTICE = "n"
_OF_A_SUMMARY = re.compile(r"\bRK(?P<round>\d{1,9})(?:\.\d{1,4})?-(?P<edition>[0-9a-f]{5})[0-9a-f]{5}\b")
_OF_A_NOTICE = re.compile(rf"RK\d{{1,9}}(?:\.\d{{1,4}})?-{_NOTICE}[0-9a-f]{{5}}")


def round_prefix(secret: str, number: int, edition: int) -> str:
    """What the markers of all drafts of this round, or of this correction, begin with."""
    return f"RK{number}-{_tag(secret, f'round {number}.{edition}')}"


def summary_marker(secret: str, current: Round, facts: str) -> str:
    return round_prefix(secret, current.number, current.edition) + _tag(secret, facts)


def notice_marker(secret: str, current: Round, text: str) -> str:
    return f"RK{current.number}-{_NOTICE}{_tag(secret, text)}"


def part_marker(marker: str, part: int) -> str:
    """For each part of a long text but the last, which has the marker itself."""
    return marker.replace("-", f".{part}-", 1)


def prefix_of(marker: str) -> tuple[int, str]:
    """A summary's round, and its `round_prefix`."""
    found = _OF_A_SUMMARY.fullmatch(marker)
    assert found
    return int(found["round"]), f"RK{found['round']}-{found['edition']}"


def signed(text: str, marker: str) -> str:
    return f"{text.strip()}\n\n{marker}"


def unsigned(text: str) -> str:
    return _OF_A_SUMMARY.sub("", text).strip()


def defused(text: str) -> str:
    """With nothing that could be taken for a marker."""
    return re.sub(r"RK(?=\d)", "RK ", text)


def holds(version: Version, marker: str) -> bool:
    """A quoted marker does not count."""
    return any(marker in text and marker in unquoted(text) for text in (version.text, version.comment))


def carries(stored: StoredPost, marker: str) -> bool:
    """Whether the GM's post has it, or ever had. A player can copy a marker, which does not count."""
    return stored.post.gm and any(holds(version, marker) for version in (stored.post, *stored.post.versions))


def standing_in(stored: StoredPost) -> list[str]:
    """The markers of summaries that the GM's post shows now, each as often as it stands there."""
    post = stored.post
    texts = [text for text in (post.text, post.comment) if "RK" in text] if post.gm and not post.deleted else []
    return [found[0] for text in texts for found in _OF_A_SUMMARY.finditer(unquoted(text))]


def notices_in(stored: StoredPost) -> set[str]:
    """The markers of calls and reminders that the GM's post has."""
    return set(_OF_A_NOTICE.findall(unquoted(stored.post.text))) if stored.post.gm else set()


def is_aside(stored: StoredPost) -> bool:
    """A post of ours that does not end its round: a notice, or the last round's correction."""
    beginnings = (f"RK{stored.round}-{_NOTICE}", f"RK{stored.round - 1}-", f"RK{stored.round - 1}.")
    return bool(notices_in(stored)) or any(carries(stored, beginning) for beginning in beginnings)


def is_only(stored: StoredPost, published: Container[str]) -> bool:
    """The post is a notice of ours, or has one of these markers, and nothing was added after that."""
    last_word = "".join(plain(unquoted(stored.post.text)).text.split()[-1:])
    return last_word in published or bool(_OF_A_NOTICE.fullmatch(last_word))


def _tag(secret: str, subject: str) -> str:
    # Keyed, so that a marker tells nothing of the facts, and two fights in one room never share one.
    return hmac.new(secret.encode(), f"marker {subject}".encode(), "sha256").hexdigest()[:5]
