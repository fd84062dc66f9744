"""The `roundkeeper` command. Each command imports what it needs as it runs, so that `--help` and `status` are quick."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from roundkeeper import __version__
from roundkeeper.cli import approving, files, polling, reporting, ruling, serving
from roundkeeper.cli.console import Console, prepare_streams
from roundkeeper_templates.help import help_texts

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for face in (serving, polling, reporting, approving, files):
    app.add_typer(face.app)
app.add_typer(ruling.app, name="rule")


@app.callback(invoke_without_command=True)
def options(
    context: typer.Context,
    config: Annotated[Path, typer.Option("--config", "-c", metavar="FILE", show_default=False)] = Path("config.toml"),
    version: Annotated[bool, typer.Option("--version")] = False,
) -> None:
    context.obj.config_file = config
    if context.invoked_subcommand is None:
        context.obj.show(f"roundkeeper {__version__}" if version else context.get_help())


def build(language: str) -> Any:
    command = typer.main.get_command(app)
    _add_help(command, "roundkeeper", help_texts(language))
    return command


def run(arguments: list[str]) -> int:
    console = Console(_language(arguments))
    try:
        return int(build(console.language).main(arguments, "roundkeeper", standalone_mode=False, obj=console) or 0)
    except typer.TyperException as error:
        console.warn(_usage_fault(error, help_texts(console.language)["usage"]))
        return 2
    except (typer.Abort, BrokenPipeError):
        return 1
    except Exception as error:
        return console.report(error)


def main() -> None:
    prepare_streams()
    sys.exit(run(sys.argv[1:]))


def _add_help(command: Any, name: str, texts: dict[str, dict[str, str]]) -> None:
    command.help = command.short_help = texts["commands"][name]
    for parameter in command.params:
        parameter.help = texts["parameters"].get(f"{name} {parameter.name}") or texts["parameters"][parameter.name]
    for child_name, child in getattr(command, "commands", {}).items():
        _add_help(child, f"{name} {child_name}".removeprefix("roundkeeper "), texts)


def _usage_fault(error: Any, texts: dict[str, str]) -> str:
    context, parameter = getattr(error, "ctx", None), getattr(error, "param", None)
    fault = texts.get(type(error).__name__, texts["other"])
    name = parameter.get_error_hint() if parameter else getattr(error, "option_name", "")
    if unknown := re.match(r"No such command '(.*?)'", str(error)):
        fault, name = texts["NoSuchCommand"], unknown[1]
    hint = texts["hint"].format(command=context.command_path if context else "roundkeeper")
    return f"{fault.format(name=name)} {hint}"


def _language(arguments: list[str]) -> str:
    """The config's, found without reading all of it, since it may be broken; with no config, the environment's."""
    named = re.search(r"(?:^|\0)(?:--config|-c)[\0=]([^\0]+)", "\0".join(arguments))
    with suppress(OSError):
        top = Path(named[1] if named else "config.toml").read_bytes().replace(b"\0", b"").split(b"\n[")[0]
        if chosen := re.search(rb"(?m)^[^#\w\n]{0,20}language\s*=\s*[\"'](ru|en)", top):
            return chosen[1].decode()
    return "en" if os.environ.get("ROUNDKEEPER_LANGUAGE") == "en" else "ru"
