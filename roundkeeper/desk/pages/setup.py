"""A new fight: the form, and then the posts that it would count. Only the second step writes anything."""

from dataclasses import asdict, dataclass, field, replace
from threading import Lock

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from roundkeeper.desk.context import config, language, reread_config, words
from roundkeeper.desk.forms import attempt, done, given, not_done, status, uploaded
from roundkeeper.desk.held import held, hold
from roundkeeper.desk.pages.account import given_account
from roundkeeper.desk.pages.home import pages
from roundkeeper.setup.account import Account
from roundkeeper.setup.answers import Answers
from roundkeeper.setup.new_fight import Added, Plan, add_fight, plan_fight, save_fight
from roundkeeper.setup.rooms import links_in
from roundkeeper.setup.rule_sources import text_of
from roundkeeper.setup.rule_texts import title_in
from roundkeeper.setup.rules import rulebooks_in, shipped_titles
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_scraper.addresses import origin
from roundkeeper_scraper.registry import ENGINES
from roundkeeper_templates.phrases import phrase

_TEXT_ANSWERS = ("ruleset", "engine", "title", "start", "deadline", "publish", "notify")
_WRONG_SECRET = ("forum.wrong_password", "forum.cookie_expired", "forum.cookie_not_remembered", "forum.bad_cookie")
SKIPPED_SHOWN, MOST_EARLIER = 4, 200


@dataclass(repr=False)
class Unsaved:
    """A browser sends no password or file twice, so they wait here until the fight is saved."""

    answers: Answers | None = None
    typed: dict[str, str] = field(default_factory=dict)  # what the form may show again
    files: dict[str, tuple[str, bytes]] = field(default_factory=dict)  # each with its name, by field
    plan: Plan | None = None
    fight: str | None = None  # once it is saved
    lock: Lock = field(default_factory=Lock)


@pages.route("/setup", methods=["GET", "POST"])
def setup() -> ResponseReturnValue:
    key = given("held") or request.args.get("held", "")
    unsaved = held(key, Unsaved) or Unsaved()
    if request.method == "POST":
        unsaved = _filled_in(unsaved)
        key = hold(unsaved)
        # The first release's form has no second step.
        if response := attempt(lambda: _preview(unsaved, key) if given("do") == "preview" else _add(unsaved)):
            return response
        _forget_refused(unsaved, g.problem)
    return render_template(
        "setup.html",
        key=key,
        before=unsaved.typed,
        files={name: filename for name, (filename, _) in unsaved.files.items()},
        has_secret=unsaved.answers is not None and unsaved.answers.account.has_secret,
        rulesets=[*shipped_titles(language()).items(), *_own_rulebooks()],
        shipped=shipped_titles(language()),
        engines=[(name, words(f"engine.{name.replace('.', '_')}")) for name in ENGINES if name != "custom"],
        is_first=not config().file.exists(),
    ), status()


@pages.route("/setup/<key>", methods=["GET", "POST"])
def setup_posts(key: str) -> ResponseReturnValue:
    unsaved = held(key, Unsaved) or Unsaved()
    with unsaved.lock:
        if unsaved.fight in config().fights:
            return redirect(url_for("fight.roster", name=unsaved.fight), 303)
        if (plan := unsaved.plan) is None:
            not_done("setup.forgotten")
            return redirect(url_for("home.setup"), 303)
        g.language = plan.config.language
        # The chosen start is in the address, so each tab saves the one that it shows.
        if "from" in request.args:
            plan = plan.starting_at(request.args.get("from", type=int))
        if request.method == "POST" and (response := attempt(lambda: _save(unsaved, plan))):
            return response
    posts = plan.first_round
    shown = max(
        SKIPPED_SHOWN, len(posts.skipped) - posts.skipped.index(posts.just_missed[0]) if posts.just_missed else 0
    )
    return render_template(
        "setup_posts.html",
        key=key,
        plan=plan,
        posts=posts,
        earlier=posts.skipped[:-shown][-MOST_EARLIER:],
        recent=posts.skipped[-shown:],
        rooms=[room.address for room in plan.rooms],
    ), status()


def _own_rulebooks() -> list[tuple[str, str]]:
    """Each file with its title, and with its name too if another has that title."""
    titles = {name: title_in(text_of(config(), name) or "") for name in rulebooks_in(config().file.parent)}
    taken = [*shipped_titles(language()).values(), *titles.values()]
    return [
        (name, words("rule_start.file", title=title, name=name) if title and taken.count(title) > 1 else title or name)
        for name, title in titles.items()
    ]


def _filled_in(before: Unsaved) -> Unsaved:
    files = {name: file for name, file in before.files.items() if name not in request.form.getlist("drop")}
    if given("text") and given("text") != before.typed.get("text"):
        files.pop("page", None)
    files |= {name: (request.files[name].filename or name, data) for name in request.files if (data := uploaded(name))}
    link, (book, rulebook) = " ".join(request.form.getlist("link")).strip(), files.get("rulebook", ("", b""))
    chosen = given("language") if given("language") in ("ru", "en") else language()
    answers = Answers(
        language=chosen,
        spare_title=phrase(chosen, "setup_form.spare_title", number=len(config().fights) + 1),
        rulebook=rulebook,
        link=link,
        page=files["page"][1] if "page" in files else given("text").encode(errors="replace"),
        share_room=bool(given("share_room")),
        account=_account(before.answers, link),
        **{name: given(name) for name in _TEXT_ANSWERS} | ({"ruleset": book} if rulebook else {}),
    )
    typed = {name: given(name) for name in (*_TEXT_ANSWERS, "link", "text", "login", "language", "share_room")}
    return Unsaved(answers, typed, files)


def _account(before: Answers | None, link: str) -> Account:
    """A secret that was typed earlier serves again, but never for another site."""
    account = given_account()
    if before is None or account.has_secret or not (account.login or before.account.login == ""):
        return account
    sites, earlier = ({origin(one) for one in links_in(text)} - {""} for text in (link, before.link))
    return replace(before.account, login=account.login) if sites <= earlier or not earlier else account


def _forget_refused(unsaved: Unsaved, problem: ProblemError) -> None:
    """A secret or a file that is itself at fault must not be tried again unseen."""
    assert unsaved.answers is not None
    if problem.code in _WRONG_SECRET:
        unsaved.answers = replace(unsaved.answers, account=Account(unsaved.answers.account.login))
    elif isinstance(problem, BadInputError):
        if problem.source.startswith(unsaved.answers.ruleset):
            unsaved.files.pop("rulebook", None)
        if problem.code.startswith(("forum.", "setup.discussion")):
            unsaved.files.pop("page", None)


def _preview(unsaved: Unsaved, key: str) -> str:
    assert unsaved.answers is not None
    unsaved.plan = plan_fight(config().file, unsaved.answers)
    return url_for("home.setup_posts", key=key)


def _add(unsaved: Unsaved) -> str:
    assert unsaved.answers is not None
    return _saved(unsaved, add_fight(config().file, unsaved.answers))


def _save(unsaved: Unsaved, plan: Plan) -> str:
    added = save_fight(plan, keep_page=True)
    start = plan.config.shown(plan.start_time) if plan.start_time else added.start
    return _saved(unsaved, replace(added, start=start), has_posts=plan.has_read and len(plan.rooms) == 1)


def _saved(unsaved: Unsaved, added: Added, *, has_posts: bool = False) -> str:
    unsaved.answers, unsaved.plan, unsaved.files, unsaved.fight = None, None, {}, added.fight
    reread_config()
    done("setup.added_at_desk", has_posts=has_posts, **asdict(added))
    return url_for("fight.roster", name=added.fight)
