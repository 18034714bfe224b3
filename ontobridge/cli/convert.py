"""`ontobridge convert`."""

from pathlib import Path

import click

import ontobridge
from ontobridge.cli.options import FILE, call, layout_options, output_option, taxonomy_options


@click.command()
@click.argument("taxonomy", type=FILE)
@output_option("taxonomy", required=True)
@click.option("--metadata", type=FILE, help="YAML whose curie_map gives Turtle its addresses.")
@layout_options
@taxonomy_options
def convert(taxonomy: Path, **options: object) -> None:
    """Write a taxonomy as a table, OBO or Turtle.

    \b
    Example:
      ontobridge convert go.owl.gz --relation part_of -o go.tsv
    """
    call(ontobridge.convert, options | {"source": taxonomy})
