"""A post as the desk shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import shorten

from markupsafe import Markup

from roundkeeper.desk.marks import Numbered, Place, highlights, in_brief, marks_by_place
from roundkeeper.desk.markup import Highlight, Span, as_html, marked_text, web_address
from roundkeeper.desk.steps import ShownStep, shown_steps
from roundkeeper_resolver.bbcode import own_words, plain
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.posts import Post, Roll, Version
from roundkeeper_resolver.records.readings import ReadStep

_EXCERPT = 90
_LATEST_POSTS = 4  # of those that no step rests on
Marks = Mapping[Place, Sequence[Numbered]]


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
    steps: list[ShownStep]  # those that were read from it, if it is shown with a finding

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


def shown_post(post: Post, finding: Finding | None = None, steps: Sequence[ReadStep] = ()) -> ShownPost:
    """The words of `steps` are marked in it: with a finding, only those of its fighter's steps."""
    texts = _texts(post)
    actors = {finding.actor} if finding else {one.actor for one in steps if _is_read_from(post, one)}
    own = [one for one in steps if one.actor in actors]
    read = marks_by_place(own)
    marks = _marks(finding, texts) if finding else {}
    marked = "".join(plain(texts[field][slice(*span)]).text for field, span in marks.items())
    parts = _parts(post, marks, {field: _read_in(post, field, read) for field in texts})
    parts += _unposted(read, post.id)
    earlier = [_parts(version, {}, {}) for version in post.versions]
    beside = [one for one in shown_steps(own) if _is_read_from(post, one.read)] if finding else []
    return ShownPost(post, web_address(post.url), parts, earlier, marked, beside)


def messages(posts: Sequence[Post], steps: Sequence[ReadStep]) -> list[list[Part]]:
    """What one fighter's posts and orders declare and roll, with the story left out unless it declares."""
    read = marks_by_place(steps)
    quoted, latest = {post for post, _, _ in read}, posts[-_LATEST_POSTS:]
    shown = [post for post in posts if post.id in quoted or post.rolls or (post in latest and not post.deleted)]
    found = [[*_in_brief(post, read, has_steps=bool(steps)), *_unposted(read, post.id)] for post in shown]
    return [parts for parts in (*found, _unposted(read, None)) if parts]


def orders_of(steps: Sequence[ReadStep]) -> list[Part]:
    """The GM's own words that the steps were read from."""
    return _unposted(marks_by_place(steps), None)


def roll_text(roll: Roll) -> str:
    faces = ", ".join(map(str, roll.faces)) if roll.faces else "?" if roll.total is None else f"Σ {roll.total}"
    return f"{roll.dice}: {faces}"


def _is_read_from(post: Post, step: ReadStep) -> bool:
    return any(quote.post == post.id for quote in step.quotes)


def _parts(version: Version, marks: dict[str, Span], read: dict[str, list[Highlight]]) -> list[Part]:
    texts = {"text": version.text, "comment": version.comment, "master_message": version.master_message}
    parts = [
        Part(field, as_html(text, marks.get(field), read=read.get(field, ())))
        for field, text in texts.items()
        if text.strip()
    ]
    for place, block in enumerate(version.private):
        html = as_html(block.text, marks.get(f"private.{place}.text"))
        parts.append(Part("private", html, ", ".join(block.recipients)))
    for place, roll in enumerate(version.rolls):
        field = f"rolls.{place}.comment"
        parts.append(Part("roll", marked_text(roll.comment, marks.get(field), read.get(field, ())), roll_text(roll)))
    return parts


def _in_brief(post: Post, read: Marks, *, has_steps: bool) -> list[Part]:
    """A story that declares nothing is shown only where there is nothing else to go by."""
    parts, in_story = [], _read_in(post, "text", read)
    is_all = post.channel == "game" and not (has_steps or post.master_message.strip())
    if in_story or (is_all and post.text.strip()):
        parts.append(Part("story", in_brief(post.text, in_story)))
    if post.master_message.strip():
        parts.append(Part("master_message", in_brief(post.master_message, _read_in(post, "master_message", read))))
    for place, roll in enumerate(post.rolls):
        comment = marked_text(roll.comment, read=_read_in(post, f"rolls.{place}.comment", read))
        parts.append(Part("roll", comment, roll_text(roll)))
    return parts


def _read_in(post: Post, field: str, read: Marks) -> list[Highlight]:
    marks = read.get((post.id, field, ""))
    return highlights(_texts(post)[field], marks) if marks else []


def _unposted(read: Marks, post: str | None) -> list[Part]:
    """The texts that count though the post no longer has them, or with no post, the GM's orders."""
    return [
        Part("edited_out" if post else "ordered", in_brief(text, highlights(text, marks)))
        for (source, field, text), marks in read.items()
        if source == post and field is None
    ]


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
