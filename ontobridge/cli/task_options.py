"""The arguments and options of every command that works on two taxonomies."""

from typing import get_args

import click

from ontobridge.api.options import DataOptions, WhichObjects, WhoCounts
from ontobridge.cli.options import (
    FILE,
    Decorator,
    column_options,
    combine,
    db_options,
    list_option,
    scheduler_option,
    separator_option,
    taxonomy_options,
)


def _side_options(side: str) -> Decorator:
    return combine(
        click.option(
            f"--{side}-root",
            multiple=True,
            metavar="ID",
            help=f"Use only the branch under this {side} concept. May be repeated.",
        ),
        list_option(
            f"--{side}-evidence",
            metavar="CODES",
            help="Keep these evidence codes (IDA,IMP), or drop those with a minus (-IEA).",
        ),
        list_option(f"--{side}-qualifiers", metavar="NAMES", help="The same for qualifiers."),
        column_options(f"{side}-"),
    )


annotation_options = combine(
    click.option("-a", multiple=True, type=FILE, help="Annotations with LEFT. May be repeated."),
    click.option("-b", multiple=True, type=FILE, help="Annotations with RIGHT. May be repeated."),
)

# These arrive as the keywords of `DataOptions`.
data_options = combine(
    _side_options("left"),
    _side_options("right"),
    separator_option,
    click.option(
        "--objects",
        type=click.Choice(get_args(WhichObjects)),
        default=DataOptions.objects,
        show_default=True,
        help="Count the objects annotated on both sides, or on either.",
    ),
    click.option("--background", type=FILE, help="Count exactly the objects in this list."),
    click.option("--object-map", type=FILE, help="A table that pairs the two sides' object ids."),
    taxonomy_options,
    click.option("--threads", type=click.IntRange(1), help="Default: all cores, up to 16."),
    db_options,
)

# For the commands that count every pair of concepts.
counting_options = combine(
    scheduler_option,
    click.option(
        "--counts",
        type=click.Choice(get_args(WhoCounts)),
        default=DataOptions.counts,
        show_default=True,
        help="With --db: count here, or in the database.",
    ),
)

sides = combine(
    click.argument("left", type=click.Path(readable=False)),
    click.argument("right", type=click.Path(readable=False)),
    annotation_options,
)
