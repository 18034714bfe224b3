"""`ontobridge crosswalk`."""

import sys

import click

import ontobridge
from ontobridge.cli.options import FILE, call, rules_output_options
from ontobridge.cli.output import MOST_ROWS_DRAWN
from ontobridge.cli.predict import show_named
from ontobridge.cli.task_options import data_options, sides
from ontobridge.toolkit.crosswalk.options import CrosswalkOptions


@click.command()
@sides
@click.option(
    "--level", type=int, metavar="N", help="Lead to the codes N steps below a root, not to leaves."
)
@click.option(
    "--min-weight",
    default=CrosswalkOptions.min_weight,
    show_default=True,
    metavar="W",
    help="Drop lighter weights, and rescale the rest.",
)
@click.option("--weights", type=FILE, help="A table of how much each object counts.")
@click.option("--apply", type=FILE, help="Convert this table of amounts by code of LEFT.")
@rules_output_options
@data_options
def crosswalk(**arguments: object) -> None:
    """Give each code of LEFT its codes of RIGHT, with weights that sum to 1.

    A code with few objects or none borrows from its parent and from `match`.

    \b
    Examples:
      ontobridge crosswalk sic.tsv naics.tsv -a old.tsv -b new.tsv
      ontobridge crosswalk sic.tsv naics.tsv -a old.tsv -b new.tsv --apply output-by-sic.csv
    """
    result = call(ontobridge.crosswalk, arguments)
    if arguments["output"] is not None:
        return
    if arguments["apply"] is not None and sys.stdout.isatty() and len(result) <= MOST_ROWS_DRAWN:
        # A drawn number has four digits, which suits a weight but no amount.
        for name in result.attrs["unplaced"]:
            amounts = [f"{amount:,.2f}" for amount in result[name]]
            width = max(map(len, [name, *amounts]))
            result[name] = [amount.rjust(width) for amount in amounts]
    show_named(iter([result]))
