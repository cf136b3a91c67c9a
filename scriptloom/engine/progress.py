"""Progress bars on standard error. Where that is no terminal, nothing is shown."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    ProgressColumn,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)

Item = TypeVar("Item")

_open_bars: list[Progress] = []


@contextmanager
def bars_hidden() -> Iterator[None]:
    """Leave the terminal to a library that draws a bar of its own."""
    for bar in reversed(_open_bars):
        bar.stop()
    try:
        yield
    finally:
        for bar in _open_bars:
            bar.start()


@contextmanager
def tracking(items: Sequence[Item], title: str) -> Iterator[Iterator[Item]]:
    """Give the items one by one under a bar, which is cleared away even if the work fails."""
    with _bar(title, len(items), MofNCompleteColumn()) as advance:

        def counted() -> Iterator[Item]:
            for item in items:
                yield item
                advance(1)

        yield counted()


@contextmanager
def share_progress(title: str) -> Iterator[Callable[[int, int], None]]:
    """Give a function to call with the amount that is done and the whole amount."""
    shown = 0
    with _bar(title, 1000, TaskProgressColumn()) as advance:

        def report(done: int, total: int) -> None:
            nonlocal shown
            thousandths = 1000 * done // max(total, 1)
            advance(thousandths - shown)
            shown = thousandths

        yield report


@cache
def _console() -> Console:
    # Bars that are open at once must share a console, or they draw over each other.
    return Console(stderr=True)


@contextmanager
def _bar(title: str, total: int | None, count: ProgressColumn) -> Iterator[Callable[[int], None]]:
    if not _console().is_terminal:
        yield lambda _: None
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), count, TimeRemainingColumn()
    with Progress(*columns, console=_console(), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(title, total=total)
        _open_bars.append(progress)
        try:
            yield lambda amount: progress.advance(task, amount)
        finally:
            _open_bars.remove(progress)
