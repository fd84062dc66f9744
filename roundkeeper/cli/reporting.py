"""The commands that show a fight and change nothing on the forum."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from roundkeeper.cli.console import AnyFight, AsJson, Console, FightName, console_of

if TYPE_CHECKING:
    from roundkeeper.fights.fight import Fight

app = typer.Typer()


@app.command()
def status(context: typer.Context, fight: AnyFight = None, as_json: AsJson = False) -> None:
    console = console_of(context)
    if fight is not None:
        with console.fight(fight) as opened:
            show_round(console, opened, as_json=as_json)
    elif as_json:
        console.emit({"fights": overviews(console, console.fight_names(None))})
    elif not console.config.fights:
        console.say("cli.no_fights")
    else:
        for one in overviews(console, console.fight_names(None)):
            show_overview(console, one)


@app.command()
def history(context: typer.Context, fight: FightName, as_json: AsJson = False) -> None:
    from roundkeeper.fights.absences import missed_rounds, rejected_rounds
    from roundkeeper.operations import reports

    console = console_of(context)
    with console.fight(fight) as opened:
        rounds, missed, rejected = reports.history(opened), missed_rounds(opened), rejected_rounds(opened)
    if as_json:
        console.emit({"fight": fight, "rounds": rounds, "missed_rounds": missed, "rejected_rounds": rejected})
        return
    for past in rounds:
        console.say("cli.past_round", **past | {"approved": shown(past["approved"])})
    if not rounds:
        console.say("round.nothing_published")
    if missed:
        console.say("cli.missed", missed=missed)
    if rejected:
        console.say("cli.rejected", rejected=rejected)


@app.command()
def export(
    context: typer.Context,
    fight: FightName,
    number: Annotated[int | None, typer.Argument(metavar="[ROUND]")] = None,
    round_: Annotated[int | None, typer.Option("--round", metavar="ROUND")] = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    from roundkeeper.fights.drafting import current_draft
    from roundkeeper.operations.reports import published_round_file

    console, wanted = console_of(context), round_ if number is None else number
    with console.fight(fight) as opened:
        file = current_draft(opened).file
        console.emit((file if wanted in (None, file.round) else published_round_file(opened, wanted or 0)).as_json())


def overviews(console: Console, names: list[str]) -> list[dict[str, Any]]:
    from roundkeeper.fights.fight import open_fights
    from roundkeeper.operations.reports import overview

    with open_fights(console.config, names) as fights:
        return [overview(fight) for fight in fights]


def show_overview(console: Console, overview: dict[str, Any]) -> None:
    console.say("cli.overview", **overview | {key: shown(overview[key]) for key in ("deadline", "last_read")})
    if "effect" in overview:
        console.say("log.effect", lines=overview["effect"], undone=None)


def show_round(console: Console, fight: "Fight", *, as_json: bool, undone: str | None = None) -> None:
    from roundkeeper.operations.reports import round_in_full

    if not fight.drafts.key() or (draft := fight.drafts.draft()) is None:
        from roundkeeper.fights.drafting import latest_draft  # slow to load

        draft = latest_draft(fight)
    full = round_in_full(fight, draft)
    if as_json:
        console.emit(full)
        return
    show_overview(console, {key: value for key, value in full.items() if key != "effect"})
    console.show(f"\n{draft.report.strip()}\n")
    if full["decisions"]:
        console.say("log.list", decisions=full["decisions"])
    if draft.changed_under_prose:
        console.say("cli.changed_under_prose", changes=draft.changed_under_prose)
    if draft.stale_wordings:
        console.say("cli.stale_wordings", fight=fight.name, stale=full["stale_wordings"])
    if full["missed_rounds"]:
        console.say("cli.missed", missed=full["missed_rounds"])
    if full["rejected_rounds"]:
        console.say("cli.rejected", rejected=full["rejected_rounds"])
    console.say("cli.next_step", **full)
    if "effect" in full:  # last, where a long report does not scroll it away
        console.show()
        console.say("log.effect", lines=full["effect"], undone=undone)


def shown(moment: str | None) -> str | None:
    return datetime.fromisoformat(moment).strftime("%d.%m.%Y %H:%M") if moment else None
