"""`ontobridge measures`."""

import click

import ontobridge
from ontobridge.cli.output import show


@click.command()
def measures() -> None:
    """List the measures and the pruning methods.

    A, B and AB are the shares of objects with a, with b and with both. Ab is a without b, aB is
    b without a, ab is neither, and lev is AB − A·B. The other terms are in docs/measures.md.

    \b
    Example:
      ontobridge measures | grep jaccard
    """
    show(ontobridge.measures())
