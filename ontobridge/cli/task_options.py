"""The arguments and options of every command that counts rules."""

import click

from ontobridge.cli.options import (
    FILE,
    Decorator,
    combine,
    db_options,
    list_option,
    scheduler_option,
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
        click.option(f"--{side}-object-column", metavar="NAME", help="The column of objects."),
        click.option(f"--{side}-concept-column", metavar="NAME", help="The column of concepts."),
    )


annotation_options = combine(
    click.option("-a", multiple=True, type=FILE, help="Annotations with LEFT. May be repeated."),
    click.option("-b", multiple=True, type=FILE, help="Annotations with RIGHT. May be repeated."),
)

data_options = combine(
    _side_options("left"),
    _side_options("right"),
    click.option("--separator", metavar="TEXT", help="What separates several concepts in a cell."),
    click.option(
        "--objects",
        type=click.Choice(["both", "either"]),
        default="both",
        show_default=True,
        help="Count the objects annotated on both sides, or on either.",
    ),
    click.option("--background", type=FILE, help="Count exactly the objects in this list."),
    click.option("--object-map", type=FILE, help="A table that pairs the two sides' object ids."),
    taxonomy_options,
    click.option("--threads", type=click.IntRange(1), help="Default: all cores, up to 16."),
    scheduler_option,
    click.option(
        "--counts",
        type=click.Choice(["engine", "cypher"]),
        default="engine",
        show_default=True,
        help="With --db: count here, or in the database.",
    ),
    db_options,
)

sides = combine(
    click.argument("left", type=click.Path(readable=False)),
    click.argument("right", type=click.Path(readable=False)),
    annotation_options,
)

task_options = combine(sides, data_options)
