"""Options that several commands share, so that one idea has one name."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import wraps
from pathlib import Path
from typing import TypeVar, get_args

import click

import ontobridge
from ontobridge.exports.formats import formats_for, usual_extensions
from ontobridge.loaders.options import HierarchyKind, TaxonomyOptions

Callback = Callable[..., object]
Decorator = Callable[[Callback], Callback]
Result = TypeVar("Result")

# The library checks that a file exists, so that its message is the same from Python.
FILE = click.Path(path_type=Path, readable=False)


def combine(*decorators: Decorator) -> Decorator:
    def decorate(command: Callback) -> Callback:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def list_option(*names: str, metavar: str, help: str) -> Decorator:
    """An option that may be repeated, or take a comma-separated list."""

    def split(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[str]:
        return [part.strip() for value in values for part in value.split(",") if part.strip()]

    return click.option(*names, multiple=True, callback=split, metavar=metavar, help=help)


def output_option(content: str = "table", *, required: bool = False) -> Decorator:
    """`content` is one of the kinds that the registry of formats knows."""
    extensions = usual_extensions(formats_for(content))
    help = f"Write to this file. Its extension picks the format: {extensions}."
    return click.option("-o", "--output", type=FILE, required=required, help=help)


def call(function: Callable[..., Result], arguments: Mapping[str, object]) -> Result:
    """Hand a command's options to the public function whose keywords they are."""
    return function(**arguments)


def column_options(prefix: str = "") -> Decorator:
    """These arrive as the keywords of `ontobridge.read_annotations`, after the prefix."""
    return combine(
        click.option(f"--{prefix}object-column", metavar="NAME", help="The column of objects."),
        click.option(f"--{prefix}concept-column", metavar="NAME", help="The column of concepts."),
        click.option(
            f"--{prefix}where",
            multiple=True,
            metavar="COLUMN=VALUES",
            help="Keep only the rows with one of these values. May be repeated.",
        ),
    )


separator_option = click.option(
    "--separator", metavar="TEXT", help="What separates several concepts in a cell."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, with fractions.")
encoding_option = click.option(
    "--encoding",
    default=TaxonomyOptions.encoding,
    show_default=True,
    help="Encoding of the text files.",
)
relations_option = list_option(
    "--relation", "relations", metavar="NAME", help="Follow this relation beside is_a: part_of."
)
language_option = click.option(
    "--language",
    default=TaxonomyOptions.language,
    show_default=True,
    help="Preferred language of labels.",
)
break_cycles_option = click.option(
    "--break-cycles", is_flag=True, help="Drop one edge of each cycle, and report it."
)
rules_output_options = combine(
    output_option("rules"),
    click.option(
        "--predicate", metavar="CURIE", help="The predicate in SSSOM and Alignment files."
    ),
    click.option(
        "--metadata", type=FILE, help="YAML with a mapping's prefixes, licence, id and creators."
    ),
    click.option("--hide-objects", is_flag=True, help="Leave the objects out of a report."),
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler."
)

# These arrive as the keywords of `ontobridge.read_taxonomy`.
taxonomy_options = combine(relations_option, language_option, break_cycles_option, encoding_option)
layout_options = combine(
    click.option("--id-column", metavar="NAME", help="The column of ids, by name or number."),
    click.option("--parent-column", metavar="NAME", help="The column of parents."),
    click.option("--label-column", metavar="NAME", help="The column of labels."),
    click.option(
        "--hierarchy",
        type=click.Choice(get_args(HierarchyKind)),
        default=TaxonomyOptions.hierarchy,
        show_default=True,
        help="Where a table has its parents: in a column, in each code's prefix, in a path such "
        "as A > B > C, or in one column a level.",
    ),
    click.option("--names", type=FILE, help="NCBI's names.dmp, to label its nodes.dmp."),
)

_connection_options = combine(
    click.option("--neo4j-uri", help="Default: $NEO4J_URI, else the private server."),
    click.option("--neo4j-username", help="Default: $NEO4J_USERNAME, else neo4j."),
    click.option("--neo4j-password", help="Default: $NEO4J_PASSWORD."),
    click.option("--neo4j-database", help="Default: $NEO4J_DATABASE, else the server's own."),
)


def store_options(command: Callback) -> Callback:
    """Give the command an open `store`: None if it has `--db` and that is not set."""

    @wraps(command)
    def connected(**options: object) -> object:
        names = ("uri", "username", "password", "database")
        connection = {name: options.pop(f"neo4j_{name}") for name in names}
        with ExitStack() as stack:
            wanted = options.pop("db", True)
            store = stack.enter_context(call(ontobridge.connect, connection)) if wanted else None
            return command(store=store, **options)

    return _connection_options(connected)


db_options = combine(
    click.option("--db", is_flag=True, help="Names refer to Neo4j instead of files."), store_options
)
