"""Progress and reports on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

from ontobridge.toolkit import progress

if TYPE_CHECKING:
    from rich.progress import Progress


class _Bars:
    """Progress bars that are on the screen only while a step runs."""

    def __init__(self) -> None:
        self.display: Progress | None = None

    @contextmanager
    def show(self, description: str, total: float | None) -> Iterator[progress.Advance]:
        from rich import progress as bars
        from rich.console import Console

        if self.display is None:
            self.display = bars.Progress(
                bars.TextColumn("{task.description}", markup=False),
                bars.BarColumn(),
                bars.TaskProgressColumn(),
                bars.TimeElapsedColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
        display = self.display
        task = display.add_task(description, total=total)
        display.start()
        try:
            yield lambda amount: display.advance(task, amount)
        finally:
            display.remove_task(task)
            if not display.tasks:
                display.stop()


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        # `sys.stderr` is looked up now because a progress bar stands in for it.
        click.echo(prefix + record.getMessage(), file=sys.stderr)


@contextmanager
def reporting(*, quiet: bool) -> Iterator[None]:
    """Show the library's log and, on a terminal, its progress."""
    log, handler = logging.getLogger("ontobridge"), _ToStandardError()
    with ExitStack() as stack:
        stack.callback(log.setLevel, log.level)
        stack.callback(log.removeHandler, handler)
        log.setLevel(logging.WARNING if quiet else logging.INFO)
        log.addHandler(handler)
        if sys.stderr.isatty() and not quiet:
            stack.enter_context(progress.listening(_Bars().show))
        yield
