"""The commands that edit, publish and end a round."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from roundkeeper.cli.console import AsJson, Console, FightName, Yes, console_of
from roundkeeper.cli.reporting import show_overview
from roundkeeper_resolver.records.problems import BadInputError, ProblemError

if TYPE_CHECKING:
    from roundkeeper.fights.fight import Fight
    from roundkeeper.store.drafts import Draft

app = typer.Typer()
Cancel = Annotated[bool, typer.Option("--cancel")]


class NoticeKind(StrEnum):
    call = "call"
    reminder = "reminder"


@app.command()
def draft(
    context: typer.Context,
    fight: FightName,
    edit: Annotated[bool, typer.Option("--edit")] = False,
    reset: Annotated[bool, typer.Option("--reset")] = False,
    restore: Annotated[bool, typer.Option("--restore")] = False,
    keep_mine: Annotated[list[str] | None, typer.Option(metavar="ID")] = None,
    take_computed: Annotated[list[str] | None, typer.Option(metavar="ID")] = None,
    as_json: AsJson = False,
) -> None:
    from roundkeeper.cli.editor import edited
    from roundkeeper.fights.drafting import current_draft
    from roundkeeper.operations import editing

    console = console_of(context)
    with console.fight(fight) as opened:
        if restore:
            editing.restore(opened)
        if keep_mine or take_computed:
            editing.settle(opened, keep=keep_mine or (), take=take_computed or ())
        current = editing.reset(opened) if reset else current_draft(opened)
        if edit:
            _show_stale(console, fight, current)
            with edited(current.body) as text:
                editing.save_edit(opened, editing.Opened.on(current), text)
            current = current_draft(opened)
    if as_json:
        fields = {"round": current.file.round, "draft_id": current.id, "summary": current.text}
        stale = [one.as_json() for one in current.stale_wordings]
        console.emit(fields | {"changed_under_prose": current.changed_under_prose, "stale_wordings": stale})
    else:
        _show_draft(console, current)
        _show_stale(console, fight, current)


@app.command()
def approve(
    context: typer.Context,
    fight: FightName,
    yes: Yes = False,
    draft_id: Annotated[str | None, typer.Option("--draft", metavar="ID")] = None,
    force: Annotated[bool, typer.Option("--force")] = False,
    cancel: Cancel = False,
    as_json: AsJson = False,
) -> None:
    from roundkeeper.fights.drafting import current_draft
    from roundkeeper.operations import approval

    console = console_of(context)
    if force and yes and draft_id is None:
        raise BadInputError("cli.force_needs_draft")
    with console.fight(fight) as opened:
        if cancel:
            is_held = approval.cancel(opened)
            if is_held and as_json:
                console.warn(console.words("cli.cancelled_held"))
            _conclude(console, opened, "cli.cancelled_held" if is_held else "cli.cancelled", as_json=as_json)
            return
        if yes:
            seen = opened.drafts.draft() or current_draft(opened)
        else:
            seen = approval.draft_to_confirm(opened)
            _show_draft(console, seen, aside=as_json)
            approval.require_ready(opened, seen, force=force)
            console.require_yes("cli.ask_approve", **seen.glance().as_json())
        try:
            approved = approval.approve(opened, draft_id or seen.id, force=force)
        except ProblemError as refusal:
            if refusal.code == "approve.changed" and not as_json:
                for question in current_draft(opened).questions(quoted=True):
                    console.show(question)
            raise
        if as_json:
            fields = {"round": approved.round, "state": approved.state, "to_paste": approved.manual}
            words = {"summary": approved.text, "parts": approved.parts, "held": opened.approvals.is_held(approved)}
            console.emit({"fight": fight, **fields, "draft_id": draft_id or seen.id, **words})
        elif approved.state == "published":
            _conclude(console, opened, "cli.published", as_json=False, round=approved.round)
        elif approved.manual:
            _show_parts(console, approved.parts)
            console.warn(console.words("cli.paste_it", fight=fight, marker=approved.marker))
        elif opened.approvals.is_held(approved):
            console.say("publish.held")
        else:
            console.say("publish.not_seen")
            raise typer.Exit(1)


@app.command()
def announce(
    context: typer.Context,
    fight: FightName,
    notice: Annotated[NoticeKind, typer.Argument(metavar="call|reminder")],
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    from roundkeeper.operations.announcing import notice_text, publish_notice
    from roundkeeper_scraper.private_text import without_private_text

    console = console_of(context)
    with console.fight(fight) as opened:
        text = notice_text(opened, notice.value)
        if not yes:
            console.warn(without_private_text(text))
            console.require_yes("cli.ask_notice")
        approved = publish_notice(opened, notice.value, text)
        is_held = approved is not None and opened.approvals.is_held(approved)
    to_paste = approved is None or approved.manual
    if as_json:
        console.emit({"fight": fight, "text": text, "to_paste": to_paste})
    elif to_paste:
        console.show(text)
        console.warn(console.words("cli.paste_notice"))
    elif is_held:
        console.say("publish.held")
    else:
        console.say("cli.notice_published" if approved and approved.state == "published" else "publish.not_seen")


@app.command()
def close(
    context: typer.Context,
    fight: FightName,
    at: Annotated[list[str] | None, typer.Option(metavar="POST")] = None,
    undo: Annotated[bool, typer.Option("--undo")] = False,
    as_json: AsJson = False,
) -> None:
    from roundkeeper.operations import closings

    console = console_of(context)
    if bool(at) == undo:
        raise BadInputError("cli.at_or_undo")
    with console.fight(fight) as opened:
        if not at:
            _conclude(console, opened, "cli.closing_undone", as_json=as_json, round=closings.undo_close(opened))
            return
        closed = closings.close(opened, at)
        _conclude(console, opened, "cli.closed", as_json=as_json, round=closed.round)
        if closed.owing:
            console.warn(console.words("cli.closed_owing", fight=fight, names=closed.owing))


@app.command()
def reopen(context: typer.Context, fight: FightName, cancel: Cancel = False, as_json: AsJson = False) -> None:
    from roundkeeper.operations import corrections

    console = console_of(context)
    with console.fight(fight) as opened:
        number = (corrections.abandon if cancel else corrections.reopen)(opened).file.round
        _conclude(console, opened, "cli.not_corrected" if cancel else "cli.reopened", as_json=as_json, round=number)


def _show_draft(console: Console, current: "Draft", *, aside: bool = False) -> None:
    (console.warn if aside else console.show)(current.text)
    for question in current.questions(quoted=sys.stderr.isatty()):
        console.warn(question)
    if current.changed_under_prose:
        console.warn(console.words("cli.changed_under_prose", changes=current.changed_under_prose))


def _show_stale(console: Console, fight: str, current: "Draft") -> None:
    if stale := [one.as_json() for one in current.stale_wordings]:
        console.warn(console.words("cli.stale_wordings", fight=fight, stale=stale))


def _show_parts(console: Console, parts: list[str]) -> None:
    for number, part in enumerate(parts, 1):
        if len(parts) > 1:
            console.warn(console.words("cli.part", number=number, count=len(parts)))
        console.show(part)


def _conclude(console: Console, fight: "Fight", key: str, *, as_json: bool, **params: int) -> None:
    from roundkeeper.operations.reports import overview

    if as_json:
        console.emit(overview(fight))
    else:
        console.say(key, fight=fight.name, **params)
        show_overview(console, overview(fight))
