"""Options that several commands share, so that one idea has one name."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from pathlib import Path
from typing import Any

import click

import ontobridge
from ontobridge.toolkit.errors import OntobridgeError

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# The library checks that a file exists, so that its message is the same from Python.
FILE = click.Path(path_type=Path, readable=False)


def combine(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def list_option(*names: str, metavar: str, help: str) -> Decorator:
    """An option that may be repeated, or take a comma-separated list."""

    def split(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[str]:
        return [part.strip() for value in values for part in value.split(",") if part.strip()]

    return click.option(*names, multiple=True, callback=split, metavar=metavar, help=help)


def output_option(formats: str, *, required: bool = False) -> Decorator:
    help = f"Write to this file. Its extension picks the format: {formats}."
    option = click.option("-o", "--output", type=FILE, required=required, help=help)
    return combine(option, _sparing_inputs)


def _sparing_inputs(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def checked(**options: Any) -> Any:
        context, output = click.get_current_context(), options["output"]
        names = {p.name for p in context.command.params if isinstance(p.type, click.Path)}
        given = [context.params[name] for name in names - {"output"} if name]
        inputs = [path for one in given for path in (one if isinstance(one, tuple) else [one])]
        if output and output.resolve() in [Path(path).resolve() for path in inputs if path]:
            raise OntobridgeError("is an input too", fix="Write to another file.", source=output)
        return command(**options)

    return checked


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, with fractions.")
encoding_option = click.option(
    "--encoding", default="utf-8", show_default=True, help="Encoding of the text files."
)
relations_option = list_option(
    "--relation", "relations", metavar="NAME", help="Follow this relation beside is_a: part_of."
)
language_option = click.option(
    "--language", default="en", show_default=True, help="Preferred language of labels."
)
break_cycles_option = click.option(
    "--break-cycles", is_flag=True, help="Drop one edge of each cycle, and report it."
)
predicate_option = click.option(
    "--predicate", metavar="CURIE", help="The predicate in SSSOM and Alignment files."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler."
)

# These arrive as the keywords of `ontobridge.read_taxonomy`.
taxonomy_options = combine(relations_option, language_option, break_cycles_option, encoding_option)

_connection_options = combine(
    click.option("--neo4j-uri", help="Default: $NEO4J_URI, else the private server."),
    click.option("--neo4j-username", help="Default: $NEO4J_USERNAME, else neo4j."),
    click.option("--neo4j-password", help="Default: $NEO4J_PASSWORD."),
    click.option("--neo4j-database", help="Default: $NEO4J_DATABASE, else the server's own."),
)


def store_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give the command an open `store`: None if it has `--db` and that is not set."""

    @wraps(command)
    def connected(**options: Any) -> Any:
        names = ("uri", "username", "password", "database")
        connection = {name: options.pop(f"neo4j_{name}") for name in names}
        with ExitStack() as stack:
            wanted = options.pop("db", True)
            store = stack.enter_context(ontobridge.connect(**connection)) if wanted else None
            return command(store=store, **options)

    return _connection_options(connected)


db_options = combine(
    click.option("--db", is_flag=True, help="Names refer to Neo4j instead of files."), store_options
)
