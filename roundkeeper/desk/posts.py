"""A post as the desk shows it."""

from dataclasses import dataclass
from textwrap import shorten

from markupsafe import Markup

from roundkeeper.desk.markup import Span, as_html, marked_text, web_address
from roundkeeper_resolver.bbcode import own_words, plain
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.posts import Post, Roll, Version

_EXCERPT = 90


@dataclass(frozen=True)
class Part:
    kind: str  # the phrase `post_part.<kind>`
    html: Markup
    detail: str = ""  # a roll's dice, or a private block's recipients


@dataclass(frozen=True)
class ShownPost:
    post: Post
    link: str | None
    parts: list[Part]
    earlier: list[list[Part]]
    marked: str  # the words at fault, if they were found

    @property
    def author(self) -> str:
        return self.post.character or self.post.player or "?"

    @property
    def words(self) -> str:
        """Those in which a player would speak to the GM."""
        said = own_words(self.post.master_message or self.post.comment or self.post.text).text
        return " ".join(said.split())

    @property
    def excerpt(self) -> str:
        return shorten(
            own_words(self.post.master_message or self.post.text).text[: 4 * _EXCERPT], _EXCERPT, placeholder="…"
        )


def shown_post(post: Post, finding: Finding | None = None) -> ShownPost:
    texts = _texts(post)
    marks = _marks(finding, texts) if finding else {}
    marked = "".join(plain(texts[field][slice(*span)]).text for field, span in marks.items())
    earlier = [_parts(version, {}) for version in post.versions]
    return ShownPost(post, web_address(post.url), _parts(post, marks), earlier, marked)


def roll_text(roll: Roll) -> str:
    faces = ", ".join(map(str, roll.faces)) if roll.faces else "?" if roll.total is None else f"Σ {roll.total}"
    return f"{roll.dice}: {faces}"


def _parts(version: Version, marks: dict[str, Span]) -> list[Part]:
    texts = {"text": version.text, "comment": version.comment, "master_message": version.master_message}
    parts = [Part(field, as_html(text, marks.get(field))) for field, text in texts.items() if text.strip()]
    for place, block in enumerate(version.private):
        html = as_html(block.text, marks.get(f"private.{place}.text"))
        parts.append(Part("private", html, ", ".join(block.recipients)))
    for place, roll in enumerate(version.rolls):
        parts.append(Part("roll", marked_text(roll.comment, marks.get(f"rolls.{place}.comment")), roll_text(roll)))
    return parts


def _texts(post: Post) -> dict[str, str]:
    """By the names that `Finding.field` gives them, declarations first."""
    return {
        "master_message": post.master_message,
        **{f"rolls.{place}.comment": roll.comment for place, roll in enumerate(post.rolls)},
        "text": post.text,
        "comment": post.comment,
        **{f"private.{place}.text": block.text for place, block in enumerate(post.private)},
    }


def _marks(finding: Finding, texts: dict[str, str]) -> dict[str, Span]:
    """Where the finding says, or else where its evidence stands word for word."""
    if finding.params.get("edited_out"):
        return {}
    if finding.field and finding.field in texts and finding.span:
        return {finding.field: finding.span}
    for field, text in texts.items():
        if finding.evidence and (start := text.find(finding.evidence)) >= 0:
            return {field: (start, start + len(finding.evidence))}
    return {}
