"""One fighter's part in the open round, and the rulings on them."""

from typing import NoReturn

from flask import abort, flash, g, redirect, request, session

from roundkeeper.desk.context import told, words
from roundkeeper.desk.fighters import fighter_rows, turns_of
from roundkeeper.desk.forms import Page, Shown, page_url
from roundkeeper.desk.pages.deciding import fix, for_rulings, rule, undo
from roundkeeper.desk.pages.stepping import ON_A_STEP
from roundkeeper.desk.posts import shown_post
from roundkeeper.fights.absences import absences
from roundkeeper.fights.drafting import latest_draft
from roundkeeper.fights.fight import Fight
from roundkeeper.operations.listing import decisions_of
from roundkeeper_resolver.rulesets.registry import ruleset_of


def show(fight: Fight) -> Shown:
    draft = latest_draft(fight)
    common, rows = for_rulings(draft), fighter_rows(draft)
    who = request.args.get("who", "")
    renamed = (row for row in rows.values() if who in row.fighter.get("former_names", ()))
    row = rows.get(who) or next(renamed, None) or _leave(fight)
    name, turns = row.fighter["name"], turns_of(draft, rows) if ruleset_of(draft.file).by_posts else []
    return common | {
        "row": row,
        "turns": [turn for turn in turns if turn.actor == name],
        "actions": [(action, words(f"action.{action}")) for action in ruleset_of(draft.file).actions],
        "posts": {post.id: shown_post(post, steps=row.steps) for post in row.posts},
        "decisions": [one for one in decisions_of(fight, draft) if name in one.actors],
        "absence": absences(fight).get(name),
    }


def _leave(fight: Fight) -> NoReturn:
    """A decision can take a fighter's page away, and what the GM had to be told is then told on the round's."""
    if "problem" in g:
        flash(told(g.problem), "warning")
    abort(redirect(page_url(fight, "round"), 303) if "_flashes" in session else 404)


Page("fighter", "/fighter", show, fix, rule, undo, *ON_A_STEP)
