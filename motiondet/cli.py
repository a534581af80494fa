"""The `motiondet` command. Each package adds subcommands through the entry-point group below."""

import atexit
import gc
import sys
from importlib.metadata import entry_points, version
from io import TextIOWrapper
from typing import Annotated

import typer

from motiondet.errors import MotiondetError, UsageError

COMMAND_GROUP = "motiondet.commands"
COLLECT_EVERY_OBJECTS = 20_000


def _print_version(asked: bool) -> None:
    if asked:
        print(f"motiondet {version('motiondet')}")
        raise typer.Exit


def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find drones in video from fixed cameras. Start with `motiondet demo`."""


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 when all is done, 1 when some input failed, and 2 after a wrong call."""
    # Searching the libraries' objects for garbage, as they load and at exit, is a third of a short run.
    gc.set_threshold(COLLECT_EVERY_OBJECTS)
    atexit.register(gc.freeze)
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, TextIOWrapper):  # a name that the console cannot show must not stop a batch
        sys.stdout.reconfigure(errors="backslashreplace")
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    commands = entry_points(group=COMMAND_GROUP)
    called = [command for command in commands if [command.name] == arguments[:1]]
    for command in called or commands:
        app.command(command.name)(command.load())
    try:
        app(arguments, prog_name="motiondet")
    except (MotiondetError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        message = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and named else error
        print(f"error: {message}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
