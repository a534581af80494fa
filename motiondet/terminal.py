"""Results go to standard output; progress and logs go to standard error."""

import sys
from collections.abc import Generator, Iterable
from typing import TypeVar

NOTES_SHOWN = 12

Item = TypeVar("Item")


def log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(notes: list[str]) -> None:
    for note in notes[:NOTES_SHOWN]:
        log(f"warning: {note}")
    if len(notes) > NOTES_SHOWN:
        log(f"warning: and {len(notes) - NOTES_SHOWN:,} more")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: list[str], most: int = 3) -> str:
    return ", ".join(names[:most] + ["..."] * (len(names) > most))


def with_progress(items: Iterable[Item], description: str, total: int | None) -> Generator[Item, None, None]:
    """Yield `items` under a progress bar, which shows only on a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # lines then go above the bar
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task(description, total=total)
        for item in items:
            yield item
            bar.advance(task)


def print_table(title: str, headings: list[str], rows: list[list[str | float | None]]) -> None:
    """The first column is text, and the rest are numbers; None shows as a dash."""
    from rich.console import Console
    from rich.table import Column, Table

    def text(cell: str | float | None) -> str:
        return "-" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell)

    numbers = (Column(heading, justify="right") for heading in headings[1:])
    table = Table(headings[0], *numbers, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(text, row))
    print(title)
    # So wide that no name is ever cut short.
    Console(markup=False, emoji=False, highlight=False, width=1000).print(table)
