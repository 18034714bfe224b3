"""`ontobridge audit`."""

import click

import ontobridge
from ontobridge.cli.options import call, output_option
from ontobridge.cli.predict import show_named
from ontobridge.cli.task_options import data_options, sides


@click.command()
@sides
@click.option("--top", type=int, metavar="K", help="Give only the first K findings of each kind.")
@output_option()
@data_options
def audit(**arguments: object) -> None:
    """List the annotations with RIGHT that are probably missing, and the doubtful ones.

    Each object is judged from its concepts of LEFT, by a model that was fitted without it.

    \b
    Example:
      ontobridge audit sic.tsv naics.tsv -a old.tsv -b new.tsv --top 20
    """
    findings = call(ontobridge.audit, arguments)
    if arguments["output"] is None:
        show_named(iter([findings]))
