"""Checks a post's public text for C1 to C5."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from roundkeeper_resolver import bbcode
from roundkeeper_resolver.conduct.judge import LIKELY, Code, Suspicion, suspicions
from roundkeeper_resolver.conduct.model import shipped_model
from roundkeeper_resolver.conduct.results.told import told_results
from roundkeeper_resolver.conduct.roles import Cast
from roundkeeper_resolver.reading.steps import Speaker
from roundkeeper_resolver.records.posts import Post, Version

# Struck-out text is checked: everyone can still read it.
_UNCHECKED = frozenset({"img", "quote"})


@dataclass(frozen=True, slots=True)
class Breach:
    code: Code
    confidence: Literal["likely", "possible"]
    field: str  # "text", "comment", "private.0.text" or "master_message"
    span: tuple[int, int]  # in that field's BBCode; in the earlier version's if `edited_out`
    evidence: str
    edited_out: bool = False  # found only in an earlier version


IsAllowed = Callable[[Breach, Version], bool]


def check_post(post: Post, cast: Cast, is_allowed: IsAllowed = lambda *_: False) -> list[Breach]:
    """At most one breach of each kind, of those that the fight's own rules do not allow."""
    if post.channel == "private":
        return []
    breaches = {breach.code: breach for breach in _check_version(post, post, cast, is_allowed)}
    for version in reversed(post.versions):
        for breach in _check_version(version, post, cast, is_allowed):
            breaches.setdefault(breach.code, replace(breach, edited_out=True))
    return list(breaches.values())


def _check_version(version: Version, post: Post, cast: Cast, is_allowed: IsAllowed) -> list[Breach]:
    found = [
        (margin, breach)
        for field, source in _public_texts(version, post)
        if source
        for margin, breach in _check_text(field, source, cast, story=field == "text" and post.channel == "game")
        if not is_allowed(breach, version)
    ]
    strongest = {breach.code: breach for _, breach in sorted(found, key=lambda suspected: suspected[0])}
    return [breach for breach in strongest.values() if not any(_covers(other, breach) for other in strongest.values())]


def _public_texts(version: Version, post: Post) -> Iterator[tuple[str, str]]:
    yield "text", version.text
    yield "comment", version.comment
    for index, block in enumerate(version.private):
        yield f"private.{index}.text", block.text
    if post.message_public:
        yield "master_message", version.master_message


# Each decision resolves the round again, with the same posts.
@lru_cache(maxsize=512)
def _check_text(field: str, source: str, cast: Cast, *, story: bool) -> tuple[tuple[float, Breach], ...]:
    plain = bbcode.plain(source, without=_UNCHECKED)
    if not plain.text.strip():
        return ()
    results = list(told_results(plain.text, Speaker(cast.actor, cast.roster), cast.targets)) if story else []
    return tuple(
        (suspicion.margin, _breach(suspicion, field, plain))
        for suspicion in suspicions(cast.sentences(plain.text, story=story), results, shipped_model(), cast)
        # A declaration has to name its targets and its ally, even where everyone can read it.
        if suspicion.margin > 0 and (field != "master_message" or suspicion.code == "result_leak")
    )


def _breach(suspicion: Suspicion, field: str, plain: bbcode.Plain) -> Breach:
    start, end = suspicion.span
    confidence: Literal["likely", "possible"] = "likely" if suspicion.margin >= LIKELY else "possible"
    return Breach(suspicion.code, confidence, field, plain.source_span(start, end), plain.text[start:end])


def _covers(specific: Breach, other: Breach) -> bool:
    """One mistake gives one finding: a bonus attack tells that the first one hit, and long orders say many things."""
    if specific.code == "bonus_attack_leak":
        return other.code == "result_leak"
    inside = specific.field == other.field and specific.span[0] <= other.span[0] < specific.span[1]
    return specific.code == "long_orders" and other is not specific and inside and other.confidence == "possible"
