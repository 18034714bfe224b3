"""`ontobridge load`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontobridge.cli.options import FILE, store_options, taxonomy_options

if TYPE_CHECKING:
    from ontobridge.api.store import Store


@click.command()
@click.argument("name")
@click.argument("taxonomy", type=FILE)
@click.option(
    "-a", "--annotations", type=FILE, multiple=True, help="Annotation file. May be repeated."
)
@click.option("--object-column", metavar="NAME", help="The column of objects.")
@click.option("--concept-column", metavar="NAME", help="The column of concepts.")
@click.option("--separator", metavar="TEXT", help="What separates several concepts in a cell.")
@taxonomy_options
@store_options
def load(store: "Store", name: str, taxonomy: Path, **options: Any) -> None:
    """Store a taxonomy and its annotations in Neo4j, under NAME.

    Loading a name again replaces its taxonomy. Saved rules stay where their concepts still
    exist, and so do the annotations unless -a gives new ones.

    \b
    Example:
      ontobridge load go go.obo -a human.gaf
    """
    store.load(name, taxonomy, **options)
