"""The commands that read a fight's posts."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from roundkeeper.cli.console import AnyFight, AsJson, Console, FightName, console_of
from roundkeeper_resolver.records.problems import ProblemError

app = typer.Typer()


@app.command()
def check(
    context: typer.Context,
    fight: AnyFight = None,
    notify: Annotated[bool, typer.Option("--notify")] = False,
    as_json: AsJson = False,
) -> None:
    from roundkeeper.failures import message_of
    from roundkeeper.operations.checking import check_fight
    from roundkeeper.sync.notifying import Notifier

    console, status = console_of(context), 0
    names = console.fight_names(fight)
    Notifier(console.config).check(send_test=notify)
    if notify and not as_json:
        console.say("cli.test_sent", count=len(console.config.notify))
    checked = []
    for name in names:
        try:
            checked.append({"fight": name, "failure": None, **check_fight(console.config, name)})
        except ProblemError as problem:
            checked.append({"fight": name, "failure": message_of(console.language, problem), "warnings": []})
            status = max(status, console.report(problem, name))
        if not as_json and not checked[-1]["failure"]:
            _show_checked(console, checked[-1])
    if as_json:
        console.emit({"fights": checked})
    elif not status:
        console.say("cli.checked", count=len(names), warned=any(one["warnings"] for one in checked))
    raise typer.Exit(status)


@app.command()
def poll(context: typer.Context, fight: AnyFight = None, as_json: AsJson = False) -> None:
    from roundkeeper.cli.reporting import overviews
    from roundkeeper.failures import message_of
    from roundkeeper.sync.notifying import Notifier
    from roundkeeper.worker.alerts import CONFIG, alert, config_or_alert
    from roundkeeper.worker.sweep import sweep

    console = console_of(context)
    console.config = config_or_alert(console.config_file)
    names = console.fight_names(fight)
    if fight is not None and (settings := console.config.fights[names[0]]).is_suspended:
        raise ProblemError("settings.suspended", archived=settings.archived)
    undelivered = alert(Notifier(console.config), {CONFIG: {"": None}})
    failures = sweep(console.config, names, back_off=fight is None)
    if undelivered:
        failures.setdefault("", undelivered)
    statuses = [console.report(failures[name], name) for name in dict.fromkeys([*names, ""]) if name in failures]
    if as_json:
        failed = {name: {"failure": message_of(console.language, problem)} for name, problem in failures.items()}
        console.emit({"fights": [one | failed.get(one["fight"], {}) for one in overviews(console, names)]})
    raise typer.Exit(max(statuses, default=0))


@app.command("import")
def import_(
    context: typer.Context,
    fight: FightName,
    source: Annotated[Path, typer.Argument(metavar="FILE")],
    room: Annotated[str | None, typer.Option()] = None,
    as_json: AsJson = False,
) -> None:
    from roundkeeper.cli.reporting import show_overview
    from roundkeeper.config.files import read_bytes
    from roundkeeper.config.load import located
    from roundkeeper.operations.importing import import_posts
    from roundkeeper.operations.reports import overview

    console, data = console_of(context), read_bytes(source)
    with console.fight(fight) as opened, located(source):
        imported = asdict(import_posts(opened, data, room))
        if as_json:
            console.emit(imported | overview(opened))
        else:
            console.say("cli.imported", **imported)
            show_overview(console, overview(opened))


def _show_checked(console: Console, checked: dict[str, Any]) -> None:
    from roundkeeper.cli.files import show_post

    console.say("cli.checked_fight", **checked)
    for warning in checked["warnings"]:
        console.say("cli.checked_warning", warning=warning)
    for thread in checked["threads"]:
        console.say("cli.checked_thread", **thread)
        for post in thread["posts"]:
            show_post(console, post, post["understood"])
    console.show()
