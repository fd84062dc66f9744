"""The players' posts that the GM has not marked as read. Polling takes away the forum's own marks."""

from collections.abc import Collection
from dataclasses import dataclass

from roundkeeper.config.rules import AnyRuleset
from roundkeeper.fights.fight import Fight
from roundkeeper.store.drafts import Draft
from roundkeeper.store.posts import StoredPost
from roundkeeper_resolver.bbcode import own_words
from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.rulesets.registry import ruleset_of


@dataclass(frozen=True)
class Unread:
    key: str
    round: int
    post: Post
    says_more: bool  # than a declaration
    asks: bool  # and those words are for the GM


def unread_posts(fight: Fight, draft: Draft) -> list[Unread]:
    """Of this round and the last."""
    drafts = list(filter(None, [fight.approvals.published_draft(draft.file.round - 1), draft]))
    says_more = {post for one in drafts for post in _saying_more(one)}
    asks = says_more & {post for one in drafts for post in one.outcome.to_the_gm}
    return [
        Unread(_key(stored), stored.round, stored.post, stored.post.id in says_more, stored.post.id in asks)
        for stored in _recent(fight)
        if stored.unseen and not stored.post.gm
    ]


def mark_read(fight: Fight, keys: Collection[str]) -> None:
    with fight.transaction():
        fight.posts.mark_seen([stored.post.id for stored in _recent(fight) if _key(stored) in keys])


def are_outcomes_entered(ruleset: AnyRuleset) -> bool:
    """Whether the rules leave every outcome to the GM."""
    return ruleset.own_fields or set(ruleset.actions) <= {"pass", "other"}


def _saying_more(draft: Draft) -> set[str]:
    """Not those whose every word already stands beside the form for their outcome."""
    if not are_outcomes_entered(ruleset_of(draft.file)):
        return set(draft.outcome.says_more)
    shown = {(one.post, *one.words.split()) for one in draft.outcome.declarations if one.words}
    whole = {post.id for post in draft.file.posts if (post.id, *own_words(post.master_message).text.split()) in shown}
    return set(draft.outcome.says_more) - whole


def _recent(fight: Fight) -> list[StoredPost]:
    return fight.posts.since_round(max(fight.ledger.open_round().number - 1, fight.ledger.row().first_round))


def _key(stored: StoredPost) -> str:
    """It names the version too, so that an edit which the page did not show stays unread."""
    return f"{stored.serial}.{len(stored.post.versions)}"
