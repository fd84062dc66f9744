"""`odds`: a fight played many times over."""

import os
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from roundkeeper.cli.console import AsJson, Console, console_of
from roundkeeper_resolver.records.problems import BadInputError

if TYPE_CHECKING:
    from roundkeeper_resolver.records.rounds import RoundFile

app = typer.Typer()
_QUIET_SECONDS = 2


@app.command()
def odds(
    context: typer.Context,
    source: Annotated[str, typer.Argument(metavar="SOURCE")],
    fights: Annotated[int, typer.Option(metavar="N")] = 1000,
    seed: Annotated[str, typer.Option(metavar="S")] = "1",
    from_roster: Annotated[bool, typer.Option("--from-roster")] = False,
    figures: Annotated[list[str] | None, typer.Option("--try", metavar="FIGHTER:FIELD=VALUE")] = None,
    options: Annotated[list[str] | None, typer.Option("--option", metavar="OPTION=VALUE")] = None,
    without: Annotated[list[str] | None, typer.Option(metavar="FIGHTER")] = None,
    copy: Annotated[list[str] | None, typer.Option(metavar="FIGHTER")] = None,
    max_rounds: Annotated[int, typer.Option(metavar="N")] = 100,
    as_json: AsJson = False,
) -> None:
    from roundkeeper.operations.odds import typed_trial, with_trial
    from roundkeeper_resolver.odds.simulation import odds_of
    from roundkeeper_templates.phrases import phrase

    console = console_of(context)
    for file in _files(console, source, from_roster=from_roster):
        tried = with_trial(file, typed_trial(file, figures or [], options or [], without or [], copy or []))
        with closing(_Progress(console, fights)) as progress:
            found = odds_of(tried, fights, seed, round_limit=max_rounds, goes_on=progress.goes_on)
        if as_json:
            console.emit(found.as_json())
        else:
            language = "en" if "en" in (console.language, file.language) else "ru"
            console.show(phrase(language, "odds.report", **found.as_json()).strip())


def _files(console: Console, source: str, *, from_roster: bool) -> list["RoundFile"]:
    from roundkeeper.config.files import read_json_objects
    from roundkeeper.config.rules import is_file
    from roundkeeper.operations.odds import present_file, roster_file
    from roundkeeper_resolver.odds.simulation import opening_of
    from roundkeeper_resolver.records.rounds import RoundFile

    if not _is_a_fight(console, source, looks_like_a_file=is_file(source)):
        if from_roster:
            raise BadInputError("odds.roster_of_a_file")
        files = []
        for line, data in read_json_objects(Path(source)):
            try:
                files.append(opening_of(RoundFile.parse(data)))
            except BadInputError as problem:
                problem.source = f"{source}:{line}"
                raise
        return files
    config, (name,) = console.config, console.fight_names(source)
    if from_roster or not config.path(config.database).exists():
        return [roster_file(config, name)]
    with console.fight(name) as fight:
        return [present_file(fight)]


def _is_a_fight(console: Console, source: str, *, looks_like_a_file: bool) -> bool:
    # Unlike a Path's, these take a name that no file can have.
    if source == "-" or (os.path.exists(source) and not os.path.isdir(source)):  # noqa: PTH110, PTH112
        return False
    return not looks_like_a_file or (console.config_file.exists() and source in console.config.fights)


class _Progress:
    """Silent on a short run. A terminal gets one line that changes, and a log a line every few seconds."""

    def __init__(self, console: Console, fights: int) -> None:
        self._console, self._fights, self._width = console, fights, 0
        self._began = time.monotonic()
        self._due = self._began + _QUIET_SECONDS

    def goes_on(self, played: int) -> bool:
        if (now := time.monotonic()) >= self._due:
            seconds = round((now - self._began) / played * (self._fights - played)) if played else None
            text = self._console.words("odds.progress", played=played, fights=self._fights, seconds=seconds)
            if sys.stderr.isatty():
                print(f"\r{text:<{self._width}}", end="", file=sys.stderr, flush=True)
                self._width, self._due = len(text), now + 0.2
            else:
                self._console.warn(text)
                self._due = now + 5
        return True

    def close(self) -> None:
        if self._width:
            print(f"\r{'':<{self._width}}\r", end="", file=sys.stderr, flush=True)
