"""The commands that go on until they are stopped, or play by themselves."""

from typing import Annotated

import typer

from roundkeeper.cli.console import AsJson, console_of

app = typer.Typer()


@app.command()
def demo(
    context: typer.Context,
    ruleset: Annotated[str, typer.Option(metavar="skirmish|tactical")] = "skirmish",
    as_json: AsJson = False,
) -> None:
    from roundkeeper.demo.play import play
    from roundkeeper.demo.stage import staged

    console = console_of(context)
    with staged(ruleset, console.language) as stage:
        if as_json:
            console.emit({"steps": list(play(stage))})
            return
        for step in play(stage):
            console.say(f"demo.{step['step']}", **step)


@app.command()
def run(context: typer.Context) -> None:
    from roundkeeper.service import serve

    serve(console_of(context).config_file)
