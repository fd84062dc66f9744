"""All fights at a glance, and the form that adds one."""

from dataclasses import asdict, replace
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from roundkeeper.desk import live
from roundkeeper.desk.context import config, desk, language, reread_config
from roundkeeper.desk.forms import attempt, done, given, status, uploaded
from roundkeeper.desk.pages.account import given_account
from roundkeeper.fights.fight import Fight, open_fights
from roundkeeper.operations.reports import overview
from roundkeeper.setup.new_fight import Answers, add_fight
from roundkeeper.setup.roster import roster_fault
from roundkeeper.setup.rules import rulebooks_in, shipped_titles
from roundkeeper_scraper.registry import ENGINES

pages = Blueprint("home", __name__)
_TEXT_ANSWERS = ("ruleset", "link", "engine", "title", "start", "deadline", "publish", "notify")


@pages.get("/")
def fights() -> ResponseReturnValue:
    if not config().file.exists():
        return redirect(url_for("home.setup"))
    with open_fights(config(), config().fights) as opened:
        g.live = live.list_marks(opened)
        rows = sorted(map(_row, opened), key=_urgency)
    if desk().players and not request.referrer:
        return redirect(url_for("fight.round", name=rows[0]["fight"]))
    return render_template("home.html", fights=rows)


@pages.route("/setup", methods=["GET", "POST"])
def setup() -> ResponseReturnValue:
    if request.method == "POST" and (response := attempt(_add)):
        return response
    engines = [(engine, engine) for engine in ENGINES if engine != "custom"]
    rulesets = [*shipped_titles(language()).items(), *((name, name) for name in rulebooks_in(config().file.parent))]
    return render_template("setup.html", rulesets=rulesets, engines=engines, file=config().file.resolve()), status()


def _add() -> str:
    answers = Answers(
        language=given("language") if given("language") in ("ru", "en") else language(),
        rulebook=uploaded("rulebook"),
        page=uploaded("page"),
        account=given_account(),
        **{name: given(name) for name in _TEXT_ANSWERS},
    )
    if answers.rulebook:
        answers = replace(answers, ruleset=request.files["rulebook"].filename or "rules")
    added = add_fight(config().file, answers)
    reread_config()
    done("setup.added_at_desk", **asdict(added))
    return url_for("fight.roster", name=added.fight)


def _row(fight: Fight) -> dict[str, Any]:
    is_unfilled = fight.ledger.find() is None and roster_fault(fight.config, fight.name) is not None
    return overview(fight) | {"unfilled": is_unfilled}


def _urgency(row: dict[str, Any]) -> tuple[bool, bool]:
    needs_the_gm = row["state"] == "ready" or any(row[key] for key in ("unfilled", "failure", "errors", "to_paste"))
    return row["state"] == "published", not needs_the_gm
