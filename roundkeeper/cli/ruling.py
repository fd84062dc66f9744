"""`rule FIGHT …`: one subcommand for each kind of ruling."""

from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from roundkeeper.cli.console import AsJson, FightName, console_of
from roundkeeper.cli.reporting import show_round

if TYPE_CHECKING:
    from roundkeeper.fights.fight import Fight

app = typer.Typer()
Actor = Annotated[str, typer.Argument(metavar="FIGHTER")]
Fields = Annotated[list[str], typer.Argument(metavar="FIELD=VALUE...")]
AnyFields = Annotated[list[str] | None, typer.Argument(metavar="[FIELD=VALUE...]")]
Finding = Annotated[str, typer.Argument(metavar="FINDING")]
Words = Annotated[list[str], typer.Argument(metavar="WORDS...")]
Step = Annotated[int | None, typer.Option(metavar="N")]
Turn = Annotated[str | None, typer.Option("--post", metavar="POST")]
AtEnd = Annotated[bool, typer.Option("--at-end")]
PostName = Annotated[str, typer.Argument(metavar="POST")]


class Settling(StrEnum):
    roll = "roll"
    fail = "fail"
    waive = "waive"


@app.callback()
def rule(fight: FightName) -> None:
    pass


@app.command()
def fix(
    context: typer.Context,
    finding: Finding,
    choice: Annotated[int, typer.Argument(metavar="[N]")] = 1,
    as_json: AsJson = False,
) -> None:
    from roundkeeper.operations import decisions

    _decide(context, lambda fight: decisions.rule(fight, [decisions.fix_for(fight, finding, choice)]))


@app.command()
def declare(
    context: typer.Context, actor: Actor, words: Words, step: Step = None, turn: Turn = None, as_json: AsJson = False
) -> None:
    _rule(context, kind="declare", actor=actor, post=turn, text=" ".join(words), step=step)


@app.command()
def accept(context: typer.Context, actor: Actor, turn: Turn = None, as_json: AsJson = False) -> None:
    _rule(context, kind="accept", actor=actor, post=turn)


@app.command()
def void(context: typer.Context, actor: Actor, step: Step = None, turn: Turn = None, as_json: AsJson = False) -> None:
    _rule(context, kind="void", actor=actor, post=turn, step=step)


@app.command()
def redeclare(context: typer.Context, actor: Actor, post: PostName, as_json: AsJson = False) -> None:
    _rule(context, kind="redeclare", actor=actor, post=post)


@app.command()
def dismiss(context: typer.Context, finding: Finding, as_json: AsJson = False) -> None:
    _rule(context, kind="dismiss", finding=finding)


@app.command()
def alias(context: typer.Context, actor: Actor, words: Words, as_json: AsJson = False) -> None:
    _rule(context, kind="alias", actor=actor, word=" ".join(words))


@app.command()
def link(context: typer.Context, actor: Actor, author: str, as_json: AsJson = False) -> None:
    _rule(context, kind="link", actor=actor, author=author)


@app.command()
def change(
    context: typer.Context,
    actor: Actor,
    fields: Fields,
    at_end: AtEnd = False,
    as_json: AsJson = False,
) -> None:
    _rule(context, kind="change", actor=actor, fields=fields, when="end" if at_end else "start")


@app.command()
def absent(
    context: typer.Context, actor: Actor, back: Annotated[bool, typer.Option("--back")] = False, as_json: AsJson = False
) -> None:
    _rule(context, kind="change", actor=actor, fields={"absent": not back})


@app.command()
def join(context: typer.Context, actor: Actor, fields: AnyFields = None, as_json: AsJson = False) -> None:
    _rule(context, kind="join", fighter=[f"name={actor}", *(fields or [])])


@app.command()
def rename(
    context: typer.Context,
    actor: Actor,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    swap: Annotated[bool, typer.Option("--swap")] = False,
    as_json: AsJson = False,
) -> None:
    _rule(context, kind="rename", actor=actor, name=name, swap=swap)


@app.command()
def leave(context: typer.Context, actor: Actor, as_json: AsJson = False) -> None:
    _rule(context, kind="leave", actor=actor)


@app.command()
def surrendered(
    context: typer.Context, actor: Actor, at_end: AtEnd = False, turn: Turn = None, as_json: AsJson = False
) -> None:
    _rule(context, kind="withdraw", actor=actor, post=turn, how="surrendered", when="end" if at_end else "start")


@app.command()
def fled(
    context: typer.Context, actor: Actor, at_end: AtEnd = False, turn: Turn = None, as_json: AsJson = False
) -> None:
    _rule(context, kind="withdraw", actor=actor, post=turn, how="fled", when="end" if at_end else "start")


@app.command()
def finish(
    context: typer.Context,
    side: Annotated[list[str] | None, typer.Argument(metavar="[SIDE]")] = None,
    as_json: AsJson = False,
) -> None:
    _rule(context, kind="finish", winner=" ".join(side) if side else None)


@app.command()
def outcome(
    context: typer.Context,
    actor: Actor,
    step: Step = None,
    turn: Turn = None,
    target: Annotated[str | None, typer.Option(metavar="FIGHTER")] = None,
    success: Annotated[bool | None, typer.Option("--success/--failure")] = None,
    check: Annotated[int | None, typer.Option(metavar="N")] = None,
    damage: Annotated[str | None, typer.Option(metavar="N|DICE")] = None,
    fields: Annotated[list[str] | None, typer.Option("--set", metavar="FIELD=VALUE")] = None,
    text: Annotated[str, typer.Option(show_default=False)] = "",
    as_json: AsJson = False,
) -> None:
    points = int(damage) if damage and damage.isdecimal() else damage
    entered = {"target": target, "success": success, "check": check, "damage": points, "text": text}
    _rule(context, kind="outcome", actor=actor, post=turn, step=step, fields=fields or [], **entered)


@app.command()
def draw(
    context: typer.Context,
    actor: Actor,
    how: Annotated[Settling, typer.Option()] = Settling.roll,
    as_json: AsJson = False,
) -> None:
    _rule(context, kind="draw", actor=actor, how=how.value)


@app.command()
def announce(context: typer.Context, actor: Actor, words: Words, as_json: AsJson = False) -> None:
    _rule(context, kind="announce", actor=actor, text=" ".join(words))


@app.command()
def standing(
    context: typer.Context,
    actor: Actor,
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORDS]")] = None,
    as_json: AsJson = False,
) -> None:
    _rule(context, kind="change", actor=actor, fields={"standing_order": " ".join(words or [])})


@app.command()
def options(context: typer.Context, fields: Fields, as_json: AsJson = False) -> None:
    _rule(context, kind="options", fields=fields)


@app.command()
def undo(
    context: typer.Context,
    ruling: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    as_json: AsJson = False,
) -> None:
    from roundkeeper.operations import undoing
    from roundkeeper.setup.rule_sources import put_back

    console = console_of(context)
    with console.fight(_fight_name(context)) as fight:
        undone = undoing.undo(fight, ruling, put_back)
        show_round(console, fight, as_json=as_json, undone=undone.message)


@app.command()
def deadline(
    context: typer.Context, when: Annotated[list[str], typer.Argument(metavar="WHEN")], as_json: AsJson = False
) -> None:
    from roundkeeper.operations import deadlines

    _decide(context, lambda fight: deadlines.set_deadline(fight, " ".join(when)))


@app.command()
def take(context: typer.Context, post: PostName, as_json: AsJson = False) -> None:
    from roundkeeper.operations import decisions

    _decide(context, lambda fight: decisions.take_post(fight, post))


@app.command()
def roster(context: typer.Context, as_json: AsJson = False) -> None:
    from roundkeeper.operations.roster import accept_roster

    _decide(context, accept_roster)


@app.command()
def rules(context: typer.Context, as_json: AsJson = False) -> None:
    from roundkeeper.operations import decisions

    _decide(context, decisions.accept_rules)


@app.command("json")
def from_json(context: typer.Context, ruling: str, as_json: AsJson = False) -> None:
    from roundkeeper.config.files import parse_json

    given = parse_json(ruling)
    _rule(context, **(given if isinstance(given, dict) else {}))


def _rule(context: typer.Context, /, **given: Any) -> None:
    from roundkeeper.operations import decisions
    from roundkeeper.operations.typed import parse_ruling

    _decide(context, lambda fight: decisions.rule(fight, [parse_ruling(fight, given)]))


def _decide(context: typer.Context, decision: Callable[["Fight"], object]) -> None:
    console = console_of(context)
    with console.fight(_fight_name(context)) as fight:
        decision(fight)
        show_round(console, fight, as_json=context.params["as_json"])


def _fight_name(context: typer.Context) -> str:
    return str(context.parent.params["fight"]) if context.parent else ""
