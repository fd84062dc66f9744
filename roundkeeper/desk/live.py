"""Tells an open page whether its fight has changed, and which posts are new. `static/live.js` does the rest."""

from collections.abc import Iterable

from flask import Blueprint, render_template, request, url_for

from roundkeeper.desk.context import config, named_fight
from roundkeeper.desk.posts import shown_post
from roundkeeper.digests import digest
from roundkeeper.fights.fight import Fight, open_fights
from roundkeeper.fights.seen import seen_now
from roundkeeper.fights.standing import standing
from roundkeeper.operations.reports import Json, overview
from roundkeeper.store.decisions import Seen

POSTS_TOLD = 3
_LARGEST_VERSION = 2**63 - 1
# The other pages hold work in progress, and only tell of new posts.
_FOLLOWING = {f"fight.{page}" for page in ("round", "fighter", "draft", "roster", "history")}
pages = Blueprint("live", __name__)


def fight_marks(fight: Fight, seen: Seen | None) -> dict[str, str]:
    """For a page that began to be made at `seen`."""
    version = seen.version if seen else fight.posts.last_version()
    follows = {"follows": ""} if request.endpoint in _FOLLOWING else {}
    return {"news": url_for("live.fight_news", name=fight.name, since=version), **_stamps(fight), **follows}


def list_marks(overviews: Iterable[Json]) -> dict[str, str]:
    return {"news": url_for("live.list_news"), "stamp": digest(*overviews), "follows": ""}


@pages.get("/news")
def list_news() -> dict[str, str]:
    with open_fights(config(), config().fights if config().file.exists() else ()) as fights:
        return list_marks(overview(fight, at_desk=True) for fight in fights)


@pages.get("/fights/<name:name>/news")
def fight_news(name: str) -> dict[str, str]:
    since = min(max(request.args.get("since", _LARGEST_VERSION, type=int), 0), _LARGEST_VERSION)
    with named_fight(name) as fight:
        ids = fight.posts.written_since(since)
        recent = fight.posts.touched_in(standing(fight).round - 1) if ids else []
        posts = [one.post for one in recent if one.post.id in ids and not one.post.gm]
        shown = [shown_post(post) for post in posts[-POSTS_TOLD:]]
        told = render_template("news.html", posts=shown, more=len(posts) - len(shown)) if posts else ""
        return {"posts": told, **_stamps(fight)}


def _stamps(fight: Fight) -> dict[str, str]:
    """`stamp` changes with anything that a page shows, and `draft` only with what the GM would approve."""
    now, seen = overview(fight), seen_now(fight)
    unseen = [one.serial for one in fight.posts.since_round(now["round"] - 1) if one.unseen] if seen else []
    now.pop("effect", None)
    return {
        "stamp": digest(now, seen, unseen, fight.settings),
        "round": str(now["round"]),
        "draft": digest(now["round"], now["draft_id"], now["state"] == "approved"),
    }
