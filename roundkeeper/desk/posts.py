"""A post as the desk shows it."""

from dataclasses import dataclass
from textwrap import shorten

from markupsafe import Markup

from roundkeeper.desk.markup import Span, as_html, marked_text, web_address
from roundkeeper_resolver.bbcode import own_words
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

    @property
    def author(self) -> str:
        return self.post.character or self.post.player or "?"

    @property
    def excerpt(self) -> str:
        return shorten(
            own_words(self.post.master_message or self.post.text).text[: 4 * _EXCERPT], _EXCERPT, placeholder="…"
        )

    @property
    def is_marked(self) -> bool:
        return any("<mark>" in part.html for part in self.parts)


def shown_post(post: Post, finding: Finding | None = None) -> ShownPost:
    # A span in words that were edited out has no place in the post as it is now.
    is_placed = finding and not finding.params.get("edited_out")
    marks = {finding.field: finding.span} if is_placed and finding and finding.field and finding.span else {}
    return ShownPost(post, web_address(post.url), _parts(post, marks), [_parts(old, {}) for old in post.versions])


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
