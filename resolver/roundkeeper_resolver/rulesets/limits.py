"""Limits on one post, far above real use. What is over them is not read, and the rest of the post still counts."""

from typing import Any, TypeVar

from roundkeeper_resolver.records.posts import Post, Version

LONGEST_TEXT = 100_000
LONGEST_MESSAGE = 10_000  # a master message, or a roll's comment
MOST_ROLLS = 200
MOST_VERSIONS = 200

V = TypeVar("V", bound=Version)


def within_limits(post: Post) -> Post:
    """The very same object if nothing is over a limit."""
    versions = post.versions
    if len(versions) > MOST_VERSIONS:
        versions = versions[: MOST_VERSIONS // 2] + versions[-MOST_VERSIONS // 2 :]
    versions = [_trimmed(version) for version in versions]
    post = _trimmed(post)
    return post if versions == post.versions else post.model_copy(update={"versions": versions})


def _trimmed(version: V) -> V:
    limits = {"text": LONGEST_TEXT, "comment": LONGEST_TEXT, "master_message": LONGEST_MESSAGE}
    cuts: dict[str, Any] = {field: "" for field, limit in limits.items() if len(getattr(version, field)) > limit}
    if sum(len(block.text) for block in version.private) > LONGEST_TEXT:
        cuts["private"] = []
    rolls = [
        roll if len(roll.comment) <= LONGEST_MESSAGE else roll.model_copy(update={"comment": ""})
        for roll in version.rolls[:MOST_ROLLS]
    ]
    if rolls != version.rolls:
        cuts["rolls"] = rolls
    return version.model_copy(update=cuts) if cuts else version
