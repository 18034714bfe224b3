"""`ontobridge demo`."""

import click

import ontobridge
from ontobridge.cli.db import login_hint
from ontobridge.cli.output import show_rules

RULES_SHOWN = 10


@click.command()
@click.option("--no-server", is_flag=True, help="Only mine the example from its files.")
def demo(no_server: bool) -> None:
    """Mine a bundled example, and show it in Neo4j Browser.

    The example links the Gene Ontology's molecular functions to its cellular components, through
    human genes. The first run downloads Neo4j.

    \b
    Example:
      ontobridge demo
    """
    from ontobridge.api.demo import RUN

    show_rules(iter([ontobridge.demo(server=not no_server).head(RULES_SHOWN)]))
    if no_server:
        return
    from ontobridge.api.store import open_private_store

    click.echo(f"\nThe rules are saved as the run {RUN!r}.")
    server = ontobridge.server_status()
    if server.browser_url:
        with open_private_store() as store:
            click.echo("To draw them, run `ontobridge db open`, or open this link:")
            click.echo(f"\n{ontobridge.browser_link(store, RUN)}\n\n{login_hint(server)}")
    click.echo("Neo4j runs until `ontobridge db stop`.")
