"""The command line: parse options, call the library, print."""

import gc
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from ontobridge.cli.console import accept_quiet, reporting
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.version import __version__

# Each lives in the module of its name. Those modules import nothing heavy until they run.
COMMANDS = (
    "demo",
    "mine",
    "explain",
    "measures",
    "evaluate",
    "benchmark",
    "compare",
    "relate",
    "annotate",
    "learn",
    "convert",
    "load",
    "db",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return accept_quiet(getattr(import_module(f"ontobridge.cli.{cmd_name}"), cmd_name))

    def main(self, *args: Any, **settings: Any) -> Any:
        with reporting():
            return super().main(*args, **settings)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on it
        except (OntobridgeError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException("out of memory. Try a smaller part of the data.") from error


@accept_quiet
@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ontobridge")
def main() -> None:
    """Find, rank and explore the links between two ontologies.

    \b
    Example:
      ontobridge mine go.obo hp.obo -a human.gaf -b genes_to_phenotype.txt
    """


def run() -> None:
    """The program. Being terminated unwinds like Ctrl-C, so no partial file stays behind."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Imports and readers make many objects and few cycles; the usual rate costs a tenth of a run.
    gc.set_threshold(200_000)
    try:
        main(prog_name="ontobridge")
    except SystemExit as stop:
        if stop.code and isinstance(stop.code, int):
            # An ordinary exit would wait for threads that are still reading or compiling.
            sys.stderr.flush()
            os._exit(stop.code)
        gc.freeze()
        raise
