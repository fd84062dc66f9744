"""`backup` and `restore`."""

from io import BytesIO
from pathlib import Path
from typing import Annotated

import typer

from roundkeeper.cli.console import Yes, console_of
from roundkeeper_resolver.records.problems import BadInputError

app = typer.Typer()


@app.command()
def backup(context: typer.Context, file: Annotated[Path | None, typer.Argument(metavar="[FILE]")] = None) -> None:
    from roundkeeper.config.files import write_bytes
    from roundkeeper.setup.backup.making import backup_name, make_backup

    console, packed = console_of(context), BytesIO()
    file = file or Path()
    file = file / backup_name(console.config) if file.is_dir() else file
    if file.exists() and file.suffix.lower() != ".zip":
        raise BadInputError("backup.not_over", source=str(file))
    make_backup(console.config_file, packed)
    write_bytes(file, packed.getvalue(), mode=0o600)
    console.say("backup.written", file=str(file))


@app.command()
def restore(context: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE")], yes: Yes = False) -> None:
    from roundkeeper.config.settings import Config
    from roundkeeper.setup.backup import restoring
    from roundkeeper.setup.backup.reading import open_backup

    console = console_of(context)
    own = console.config if console.config_file.exists() else Config(file=console.config_file)
    try:
        stream = file.open("rb")
    except OSError as error:
        raise BadInputError("file.unreadable", source=str(file), reason=error.strerror) from None
    with stream, open_backup(stream) as opened:
        comparison = restoring.foresee(opened, own)
        console.say("backup.in_full", it=comparison, when=own.shown(comparison.made))
        if not yes:
            console.require_yes("backup.ask")
        kept = restoring.restore(opened, own, comparison.stamp)
    console.say("backup.restored_to", kept=kept and str(kept))
