"""A page and its forms. Each form posts to its own page, so a refusal is shown there with all that was typed."""

import re
from collections.abc import Callable
from textwrap import shorten
from typing import Any

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from roundkeeper.desk import live
from roundkeeper.desk.context import desk, named_fight, words
from roundkeeper.failures import as_problem
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.seen import require_same_edition, seen_now
from roundkeeper.fights.standing import standing
from roundkeeper.setup.roster import roster_fault
from roundkeeper.setup.rules import rules_fault
from roundkeeper.store.decisions import Seen
from roundkeeper_resolver.records.problems import BadInputError, ProblemError

LINES_TOLD = 8
Shown = dict[str, Any]
Action = Callable[[Fight], str | None]  # it may return where to go next
fight_pages = Blueprint("fight", __name__, url_prefix="/fights/<name:name>")


class Page:
    """One of a fight's pages: the template `<name>.html`, and the actions that its buttons name in `do`."""

    def __init__(self, name: str, rule: str, show: Callable[[Fight], Shown], *actions: Action) -> None:
        self._name, self._show = name, show
        self._actions = {action.__name__: action for action in actions}
        fight_pages.add_url_rule(rule, name, self._serve, methods=["GET", "POST"])

    def _serve(self, name: str) -> ResponseReturnValue:
        with named_fight(name) as fight:
            if request.method == "POST":
                action = self._actions.get(request.form.get("do", "")) or abort(400)
                fight.seen = _seen()
                if response := attempt(lambda: action(fight)):
                    _tell_effect(fight)
                    return response
            return self._rendered(fight), status()

    def _rendered(self, fight: Fight) -> str:
        g.fault = fault = roster_fault(fight.config, fight.name)
        are_rules_unread = fault is not None and rules_fault(fight.config, fight.name) is not None
        common = {"fight": fight, "fault": fault, "are_rules_unread": are_rules_unread}
        still_open = ("account", "rules", "settings", *(() if are_rules_unread else ("roster",)))
        if fault is not None and fight.ledger.find() is None and self._name not in still_open:
            return render_template("unfilled.html", now=standing(fight), **common)
        g.seen = seen_now(fight)
        shown = self._show(fight)
        g.live = live.fight_marks(fight, g.seen)
        return render_template(f"{self._name}.html", now=standing(fight), **common, **shown)


def attempt(action: Callable[[], str | None]) -> ResponseReturnValue | None:
    """A redirect if the action is done. If it is not, the page that is rendered next tells why."""
    try:
        onward = action()
        if players := desk().players:
            players(request.form.get("do", ""))
    except HTTPException:
        raise
    except Exception as error:
        g.problem = as_problem(error)
        return None
    return redirect(onward or request.full_path.removesuffix("?"), 303)


def status() -> int:
    return 200 if "problem" not in g else 400 if isinstance(g.problem, BadInputError) else 409


def given(name: str) -> str:
    return request.form.get(name, "").strip()


def typed(form: str, name: str, default: str = "") -> str:
    """What the GM had put into a field of the form that was refused."""
    return request.form.get(name, "") if request.form.get("form") == form else default


def uploaded(name: str) -> bytes:
    return request.files[name].read() if name in request.files else b""


def done(key: str, /, **params: Any) -> None:
    flash(words(key, **params))


def not_done(key: str, /, **params: Any) -> None:
    flash(words(key, **params), "warning")


def page_url(fight: Fight, page: str, **query: Any) -> str:
    return url_for(f"fight.{page}", name=fight.name, **query)


def require_same_round(fight: Fight) -> None:
    if given("round") != str(standing(fight).round):
        raise ProblemError("desk.round_moved_on")
    require_same_edition(fight)


def as_of() -> str | None:
    """What a form tells of the page that it stood on."""
    return ".".join(map(str, g.seen[:-1])) if g.get("seen") else None


def _seen() -> Seen | None:
    """None for a form of the first release, which tells only its round."""
    if not re.fullmatch(r"[0-9]{1,15}(\.[0-9]{1,15}){4}", given("as_of")):
        return None
    number, edition, published, entry, version = map(int, given("as_of").split("."))
    return Seen(number, edition, published, entry, version, given("about"))


def _tell_effect(fight: Fight) -> None:
    if fight.effect is not None:
        # The message travels in a cookie. The list of decisions has all of it.
        lines = [shorten(line, 140, placeholder="…") for line in fight.effect[:LINES_TOLD]]
        more = len(fight.effect) - len(lines)
        flash(words("log.effect", lines=lines, more=more, undone=None), "effect")
