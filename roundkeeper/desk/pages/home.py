"""All fights at a glance."""

from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from roundkeeper.desk import live
from roundkeeper.desk.context import config, desk
from roundkeeper.fights.fight import Fight, open_fights
from roundkeeper.operations.reports import overview
from roundkeeper.setup.roster import roster_fault

pages = Blueprint("home", __name__)


@pages.get("/")
def fights() -> ResponseReturnValue:
    if not config().file.exists():
        return redirect(url_for("home.setup"))
    with open_fights(config(), config().fights) as opened:
        overviews = [overview(fight, at_desk=True) for fight in opened]
        g.live = live.list_marks(overviews)
        rows = sorted(map(_row, opened, overviews), key=_urgency)
    if desk().players and rows and not request.referrer:
        return redirect(url_for("fight.round", name=rows[0]["fight"]))
    archive = [one for one in rows if one["archived"]]
    return render_template("home.html", fights=[one for one in rows if not one["archived"]], archive=archive)


def _row(fight: Fight, now: dict[str, Any]) -> dict[str, Any]:
    is_unfilled = fight.ledger.find() is None and roster_fault(fight.config, fight.name) is not None
    return now | {"unfilled": is_unfilled}


def _urgency(row: dict[str, Any]) -> tuple[bool, ...]:
    needs_the_gm = row["state"] == "ready" or any(row[key] for key in ("unfilled", "failure", "errors", "to_paste"))
    return row["state"] == "published", row["paused"], not needs_the_gm
