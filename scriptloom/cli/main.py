"""The entry point. Commands import their heavy libraries when they run, so that `--help` is quick."""

import sys

import typer

from scriptloom.cli.evaluate import evaluate
from scriptloom.cli.fit import fit
from scriptloom.cli.match import match
from scriptloom.cli.refit import refit
from scriptloom.cli.reproduce import reproduce
from scriptloom.cli.scripts import ask, induce
from scriptloom.cli.simplify import simplify
from scriptloom.cli.site.commands import backup, demo, doctor, migrate, restore, serve
from scriptloom.cli.tag import tag
from scriptloom.engine.errors import ScriptloomError

app = typer.Typer(
    help="Scripts of everyday activities from a crowd, and simpler sentences.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(induce)
app.command()(ask)
app.command()(evaluate)
app.command()(fit)
app.command()(match)
app.command()(tag)
app.command()(reproduce)
app.command()(simplify)
app.command()(refit)
for command in (demo, serve, migrate, backup, restore, doctor):
    app.command(rich_help_panel="The site")(command)


def main() -> None:
    try:
        app(prog_name="scriptloom")
    except ScriptloomError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
