"""The round's queue as its page shows it: a short list, and one need open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from flask import g, request

from roundkeeper.desk.context import words
from roundkeeper.desk.findings import Card
from roundkeeper.desk.forms import given, page_url
from roundkeeper.fights.fight import Fight
from roundkeeper.operations.queue import Need, need_at_hand
from roundkeeper_templates.phrases import sentence

# Of the rows before the draft's. With more, a phone would have no room left for the open one's fixes.
ROWS_ON_A_PHONE = 3


@dataclass(frozen=True)
class Item:
    need: Need
    card: Card | None
    title: str
    who: str
    link: str  # opens it, and skips all before it
    is_open: bool
    is_near: bool  # a phone lists it too


@dataclass(frozen=True)
class Queue:
    items: list[Item]

    @property
    def to_settle(self) -> list[Item]:
        return [item for item in self.items if item.need.kind != "draft"]

    @property
    def open(self) -> Item | None:
        return next((item for item in self.items if item.is_open), None)

    def is_at(self, kind: str) -> bool:
        return self.open is not None and self.open.need.kind == kind


def shown_queue(fight: Fight, needs: Sequence[Need], cards: Mapping[str, Card]) -> Queue:
    refused = given("about") or given("form") if "problem" in g else ""
    kept = refused or unquote(request.headers.get("X-At-Hand", ""))
    opened = need_at_hand(needs, after=request.args.get("after", ""), kept=kept)
    at, count = needs.index(opened) if opened else 0, sum(need.kind != "draft" for need in needs)
    first_near = max(min(at - 1, count - ROWS_ON_A_PHONE), 0)
    return Queue(
        [
            Item(
                need=need,
                card=cards[need.key] if need.finding else None,
                title=sentence(words(f"kind.{need.finding.code}" if need.finding else f"need.{need.kind}")),
                who=", ".join(_names(need)),
                link=page_url(fight, "round", after=needs[place - 1].key if place else None),
                is_open=need is opened,
                is_near=need.kind == "draft" or first_near <= place < first_near + ROWS_ON_A_PHONE,
            )
            for place, need in enumerate(needs)
        ]
    )


def _names(need: Need) -> list[str]:
    authors = (one.post.character or one.post.player for one in need.posts)
    return list(dict.fromkeys(filter(None, [need.finding.actor if need.finding else None, *authors, *need.names])))
