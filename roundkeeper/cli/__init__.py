"""The `roundkeeper` command. Each command imports what it needs as it runs, so that `--help` and `status` are quick."""

import gc
import os
import re
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import typer

from roundkeeper import __version__
from roundkeeper.cli import approving, backups, files, odds, polling, reporting, rulebooks, ruling, serving
from roundkeeper.cli.console import Console, prepare_streams
from roundkeeper_templates.help import help_texts

GC_THRESHOLD = 50_000
app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for face in (serving, polling, reporting, approving, files, odds, backups):
    app.add_typer(face.app)
app.add_typer(ruling.app, name="rule")
app.add_typer(rulebooks.app, name="rulebook")


@app.callback(invoke_without_command=True)
def options(
    context: typer.Context,
    config: Annotated[Path, typer.Option("--config", "-c", metavar="FILE", show_default=False)] = Path("config.toml"),
    version: Annotated[bool, typer.Option("--version")] = False,
) -> None:
    context.obj.config_file = config
    if Path(f"{config}.restoring").exists():
        from roundkeeper.setup.backup.replacing import settle_after_crash

        settle_after_crash(config)
    if context.invoked_subcommand is None:
        context.obj.show(f"roundkeeper {__version__}" if version else context.get_help())


def build(language: str) -> Any:
    command = typer.main.get_command(app)
    _add_help(command, "roundkeeper", help_texts(language))
    return command


def run(arguments: list[str]) -> int:
    arguments = _config_first(arguments)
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
    # Most commands are little but start-up. The collector would go over every loaded module again and again, and
    # sqlite-utils would load numpy and pandas wherever they are installed.
    gc.set_threshold(GC_THRESHOLD)
    sys.modules.update(dict.fromkeys({"numpy", "pandas"} - sys.modules.keys()))  # type: ignore[arg-type]
    status = run(sys.argv[1:])
    if threading.active_count() > 1:
        # Python would wait for a library's threads. What they leave undone is as safe as after a crash.
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(status)
    gc.freeze()
    sys.exit(status)


def _config_first(arguments: list[str]) -> list[str]:
    """`--config` belongs before the command, but is as often typed after it."""
    for place, word in enumerate(takewhile(lambda word: word != "--", arguments)):
        end = place + (2 if word in ("--config", "-c") else 1 if word.startswith("--config=") else 0)
        if place < end <= len(arguments):
            return arguments[place:end] + arguments[:place] + arguments[end:]
    return arguments


def _add_help(command: Any, name: str, texts: dict[str, dict[str, str]]) -> None:
    command.help = command.short_help = texts["commands"][name]
    command.get_help = partial(_reworded_help, command.get_help, texts["frame"])
    for parameter in command.params:
        parameter.help = texts["parameters"].get(f"{name} {parameter.name}") or texts["parameters"][parameter.name]
    for child_name, child in getattr(command, "commands", {}).items():
        _add_help(child, f"{name} {child_name}".removeprefix("roundkeeper "), texts)


def _reworded_help(get_help: Callable[[typer.Context], str], frame: dict[str, str], context: typer.Context) -> str:
    """typer has no way to translate its own words, and it shows Python's types."""
    text = re.sub(" <(str|int|path)>", lambda found: " " * len(found[0]), _unbraced(get_help(context)))
    for own, wording in frame.items():
        text = re.sub(r"\s+".join(map(re.escape, own.split())), wording, text)
    return text


def _unbraced(usage: str) -> str:
    return re.sub(r"\{([^\s{}]+)\}", r"\1", usage)


def _usage_fault(error: Any, texts: dict[str, str]) -> str:
    context, parameter = getattr(error, "ctx", None), getattr(error, "param", None)
    fault = texts.get(type(error).__name__, texts["other"])
    name = parameter.get_error_hint() if parameter else getattr(error, "option_name", "")
    if unknown := re.match(r"No such command '(.*?)'", str(error)):
        fault, name = texts["NoSuchCommand"], unknown[1]
    elif str(error) == "Missing command.":
        fault, name = texts["MissingCommand"], ", ".join(error.ctx.command.commands)
    hint = texts["hint"].format(command=_unbraced(context.command_path) if context else "roundkeeper")
    return f"{fault.format(name=name)} {hint}"


def _language(arguments: list[str]) -> str:
    """The config's, found without reading all of it, since it may be broken; with no config, the environment's."""
    named = re.search(r"(?:^|\0)(?:--config|-c)[\0=]([^\0]+)", "\0".join(arguments))
    with suppress(OSError):
        top = Path(named[1] if named else "config.toml").read_bytes().replace(b"\0", b"").split(b"\n[")[0]
        if chosen := re.search(rb"(?m)^[^#\w\n]{0,20}language\s*=\s*[\"'](ru|en)", top):
            return chosen[1].decode()
    return "en" if os.environ.get("ROUNDKEEPER_LANGUAGE") == "en" else "ru"
