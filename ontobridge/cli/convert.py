from pathlib import Path
from typing import Any

import click

import ontobridge
from ontobridge.cli.options import FILE, output_option, taxonomy_options


@click.command()
@click.argument("taxonomy", type=FILE)
@output_option(".obo, .ttl, .tsv, .csv, .json, .parquet or .xlsx", required=True)
@taxonomy_options
def convert(taxonomy: Path, output: Path, **options: Any) -> None:
    """Write a taxonomy as a table, OBO or Turtle.

    \b
    Example:
      ontobridge convert go.owl.gz --relation part_of -o go.tsv
    """
    ontobridge.convert(taxonomy, output, **options)
