"""Ids for posts that the forum gives none: the minute and the author, and the stored posts to settle the rest."""

import hashlib
from collections import defaultdict
from collections.abc import Container, Sequence
from datetime import UTC, datetime
from itertools import count

from rapidfuzz import fuzz

from roundkeeper_resolver.bbcode import plain
from roundkeeper_resolver.records.posts import Post

_ALIKE = 60  # per cent of the words
_MOST_COMPARED = 50  # posts of one minute; any more are matched only if they are unchanged
_COMPARED_LENGTH = 2000


def stamp(post: Post) -> tuple[datetime | None, str]:
    return post.posted, _author(post)


def identified(posts: Sequence[Post], known: Sequence[Post], partial: Container[datetime | None] = ()) -> list[Post]:
    """`partial` holds the minutes of which `posts` may be only a part."""
    stored: dict[datetime | None, list[Post]] = defaultdict(list)
    for post in sorted(known, key=lambda post: post.deleted):
        stored[post.posted].append(post)
    minutes: dict[datetime | None, dict[int, Post]] = defaultdict(dict)
    for index, post in enumerate(posts):
        minutes[post.posted][index] = post
    ids: dict[int, str] = {}
    for minute, seen in minutes.items():
        ids |= _matched(seen, stored[minute], whole=minute not in partial)
    taken = {post.id for post in known}
    suffixes: dict[str, count[int]] = defaultdict(lambda: count(1))
    for index, post in enumerate(posts):
        if index not in ids:
            base = _base_id(post)
            ids[index] = next(name for n in suffixes[base] if (name := f"{base}-{n}" if n > 1 else base) not in taken)
    return [post.model_copy(update={"id": ids[index]}) for index, post in enumerate(posts)]


def _matched(seen: dict[int, Post], stored: list[Post], *, whole: bool) -> dict[int, str]:
    """Within one minute: unchanged posts first, and then the likeliest pairs."""
    if not stored:
        return {}
    unchanged: dict[object, list[Post]] = defaultdict(list)
    for post in reversed(stored):
        unchanged[_author(post), _words(post), _dice(post)].append(post)
    ids = {
        index: twins.pop().id
        for index, post in seen.items()
        if (twins := unchanged[_author(post), _words(post), _dice(post)])
    }
    used = set(ids.values())
    free = [post for post in stored if post.id not in used][:_MOST_COMPARED]
    changed = [index for index in seen if index not in ids][:_MOST_COMPARED]
    pairs = [(_likeness(seen[index], old, whole), index, old.id) for index in changed for old in free]
    for likeness, index, old_id in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness and index not in ids and old_id not in used:
            ids[index] = old_id
            used.add(old_id)
    return ids


def _likeness(new: Post, old: Post, whole: bool) -> float:
    """0 if they cannot be one post."""
    shorter, longer = sorted((_dice(new), _dice(old)), key=len)
    remaining = iter(longer)
    if not all(roll in remaining for roll in shorter):  # a roll can be added, and never changed
        return 0
    words = fuzz.ratio(_words(new)[:_COMPARED_LENGTH], _words(old)[:_COMPARED_LENGTH])
    if _author(new) != _author(old):  # renamed since
        one_name_kept = new.player == old.player or (new.character is not None and new.character == old.character)
        return words / 2 if one_name_kept and words >= (_ALIKE if whole else 100) else 0
    same = words >= _ALIKE or shorter or (not old.deleted and (whole or new.edited))
    return 50 + words + 100 * bool(shorter) + bool(new.edited) if same else 0


def _base_id(post: Post) -> str:
    assert post.posted is not None
    return f"{post.posted.astimezone(UTC):%y%m%d-%H%M}-{hashlib.sha256(_author(post).encode()).hexdigest()[:6]}"


def _author(post: Post) -> str:
    """The same wherever the line was cut into a character and a player."""
    return " ".join(filter(None, (post.character, post.player))).casefold()


def _words(post: Post) -> str:
    """The same in a page and in its copied text."""
    return "".join(plain(f"{post.text} {post.comment} {post.master_message}").text.split())


def _dice(post: Post) -> tuple[tuple[str, int | None], ...]:
    return tuple((roll.dice, roll.total) for roll in post.rolls)
