"""`init`: a new fight, by questions or by flags alone."""

import re
import sys
from dataclasses import asdict, replace
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from roundkeeper.cli.console import AsJson, Console, console_of
from roundkeeper.cli.reporting import shown
from roundkeeper_resolver.records.problems import BadInputError

if TYPE_CHECKING:
    from roundkeeper.setup.account import Account
    from roundkeeper.setup.answers import Answers
    from roundkeeper.setup.new_fight import Added

Text = Annotated[str, typer.Option(metavar="TEXT", show_default=False)]
Variable = Annotated[str, typer.Option(metavar="NAME", show_default=False)]
_USUAL_RULESET = "skirmish"
_SKIPPED_TOLD = 40


def init(
    context: typer.Context,
    source: Annotated[str, typer.Argument(metavar="[SOURCE]", show_default=False)] = "",
    ruleset: Annotated[str, typer.Option(metavar="NAME|FILE", show_default=False)] = "",
    title: Text = "",
    name: Text = "",
    engine: Text = "",
    login: Text = "",
    password_stdin: Annotated[bool, typer.Option("--password-stdin")] = False,
    password_env: Variable = "",
    cookie_env: Variable = "",
    start: Text = "",
    deadline: Text = "",
    publish: Annotated[str, typer.Option(metavar="manual|forum", show_default=False)] = "",
    roster: Annotated[Path | None, typer.Option(metavar="FILE")] = None,
    share_room: Annotated[bool, typer.Option("--share-room")] = False,
    as_json: AsJson = False,
) -> None:
    from roundkeeper.setup.account import Account
    from roundkeeper.setup.answers import Answers
    from roundkeeper.setup.new_fight import add_fight

    console = console_of(context)
    answers = Answers(
        language=console.language,
        ruleset=_named(ruleset, console.config_file),
        share_room=share_room,
        engine=engine,
        name=name,
        title=title,
        account=Account(login, sys.stdin.readline().rstrip("\r\n") if password_stdin else ""),
        password_env=password_env,
        cookie_env=cookie_env,
        start=start,
        deadline=deadline,
        publish=publish,
        roster=_from_config(roster, console.config_file) if roster else "",
    )
    answers = _with_source(answers, source or _ask(console, "source"))
    if source:
        added = asdict(add_fight(console.config_file, replace(answers, ruleset=answers.ruleset or _USUAL_RULESET)))
    else:
        added = asdict(_add_by_asking(console, answers))
    if as_json:
        console.emit(added)
    else:
        console.say("setup.added", file=str(console.config_file), posts=_posts_told(console, added), **added)


def _posts_told(console: Console, added: dict[str, Any]) -> str:
    """How many are counted, and the players' last posts that are not."""
    if added["skipped"] is None:
        return console.words("setup.none_read")
    skipped = [post | {"posted": shown(post["posted"])} for post in added["skipped"] if not post["gm"]]
    counted = [post for post in added["counted"] if not post["gm"]]
    return console.words("setup.posts", counted=len(counted), skipped=len(skipped), last=skipped[-_SKIPPED_TOLD:])


def _with_source(answers: "Answers", source: str) -> "Answers":
    from roundkeeper.config.files import read_bytes

    # A path that is dragged into a terminal comes in quotes.
    source = source.strip("\"' ")
    if not source or "://" in source:
        return replace(answers, link=source)
    path = Path(source).expanduser()
    if not path.exists() and re.match(r"[\w-]+\.[\w.:-]+/", source):
        raise BadInputError("setup.bad_link")
    return replace(answers, page=read_bytes(path))


def _add_by_asking(console: Console, flags: "Answers") -> "Added":
    """A sign-in that the forum refuses is asked for again, so that a slip costs no other answer."""
    from roundkeeper.setup.new_fight import add_fight
    from roundkeeper_scraper.protocol import SignInRefusedError

    answers = _asked(console, flags)
    while True:
        try:
            return add_fight(console.config_file, answers)
        except SignInRefusedError as refusal:
            if not answers.account.has_secret or flags.account.has_secret:
                raise
            console.report(refusal)
            login = _ask(console, "login_again", login=answers.account.login) or answers.account.login
            account = _ask_account(console, replace(flags, account=replace(flags.account, login=login)))
            if not account.has_secret:
                raise typer.Exit(1) from None
            answers = replace(answers, account=account)


def _asked(console: Console, answers: "Answers") -> "Answers":
    """Asks for whatever the flags left out."""
    from roundkeeper.setup.answers import check_answers

    check_answers(console.config_file, replace(answers, ruleset=answers.ruleset or _USUAL_RULESET))
    answers = replace(answers, title=answers.title or _ask(console, "title"))
    answers = replace(answers, ruleset=answers.ruleset or _ask_ruleset(console))
    answers = replace(answers, account=_ask_account(console, answers))
    answers = replace(answers, start=answers.start or _ask_start(console))
    answers = replace(answers, deadline=answers.deadline or _ask_deadline(console))
    if not answers.publish and _ask(console, "publish").casefold() in ("y", "yes", "д", "да"):
        return replace(answers, publish="forum")
    return answers


def _ask_ruleset(console: Console) -> str:
    from roundkeeper.config.rules import read_rules
    from roundkeeper.config.settings import Config
    from roundkeeper.setup.rules import shipped_titles

    titles = shipped_titles(console.language)
    choices = {"": _USUAL_RULESET, **{name: name for name in titles}}
    choices |= {str(place): name for place, name in enumerate(titles, 1)}
    choices |= {title.casefold(): name for name, title in titles.items()}
    while True:
        answer = _ask(console, "ruleset", titles=list(titles.values())).strip("\"'")
        named = choices.get(answer.casefold()) or _named(answer, console.config_file)
        try:
            read_rules(Config(file=console.config_file), named)
        except BadInputError as problem:
            console.report(problem)
        else:
            return named


def _named(ruleset: str, config_file: Path) -> str:
    """A file is looked for in the current folder, and then beside the config."""
    from roundkeeper.config.rules import is_file

    try:
        path = Path(ruleset).expanduser()
        if not is_file(ruleset) or not path.exists():
            return ruleset
    except (OSError, RuntimeError):
        raise BadInputError("config.path", value=ruleset[:60]) from None
    named = _from_config(path, config_file)
    return named if is_file(named) else f"./{named}"


def _ask_start(console: Console) -> str:
    from zoneinfo import ZoneInfo

    from roundkeeper.setup.starts import read_start

    while answer := _ask(console, "start"):
        try:
            read_start(answer, ZoneInfo("UTC"))
        except BadInputError as problem:
            console.report(problem)
        else:
            break
    return answer


def _ask_deadline(console: Console) -> str:
    from roundkeeper.config.times import parse_duration

    while (answer := _ask(console, "deadline")) and parse_duration(answer) is None:
        console.warn(console.words("setup.deadline", value=answer))
    return answer


def _ask_account(console: Console, answers: "Answers") -> "Account":
    account = replace(answers.account, login=answers.account.login or _ask(console, "login"))
    if not account.login or account.password or answers.password_env or answers.cookie_env:
        return account
    if password := _ask_secret(console, "password"):
        return replace(account, password=password)
    return replace(account, cookie=_ask_secret(console, "cookie"))


def _ask(console: Console, question: str, **params: object) -> str:
    return _answer_to(console.words(f"question.{question}", **params)).strip()


def _ask_secret(console: Console, question: str) -> str:
    prompt = console.words(f"question.{question}")
    return getpass(f"{prompt} ") if sys.stdin.isatty() else _answer_to(prompt).rstrip("\r\n")


def _answer_to(prompt: str) -> str:
    print(prompt, end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline()


def _from_config(path: Path, config_file: Path) -> str:
    path, folder = path.resolve(), config_file.resolve().parent
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
