"""`ontobridge db`."""

from typing import TYPE_CHECKING, Any

import click

import ontobridge
from ontobridge.cli.options import combine

if TYPE_CHECKING:
    from ontobridge.api.server import ServerStatus

start_options = combine(
    click.option("--heap", default="2g", show_default=True, help="Most memory for Java's heap."),
    click.option(
        "--mirror", metavar="URL", help="A mirror of Maven Central. Default: $ONTOBRIDGE_MIRROR."
    ),
)


@click.group()
def db() -> None:
    """Run the private Neo4j, and look after what it holds.

    \b
    Example:
      ontobridge db start
    """


@db.command()
@start_options
def start(**options: Any) -> None:
    """Start the private Neo4j. The first start downloads it.

    Its data lives in $ONTOBRIDGE_HOME, by default the platform's data folder.

    \b
    Example:
      ontobridge db start --heap 4g
    """
    _describe(ontobridge.start_server(**options))


@db.command()
def stop() -> None:
    """Stop the private Neo4j. Its data stays.

    \b
    Example:
      ontobridge db stop
    """
    click.echo("Neo4j has stopped." if ontobridge.stop_server() else "Neo4j was not running.")


@db.command()
def status() -> None:
    """Say whether the private Neo4j runs, and how to reach it.

    \b
    Example:
      ontobridge db status
    """
    _describe(ontobridge.server_status())


def _describe(server: "ServerStatus") -> None:
    click.echo(f"Neo4j is {server.state}.")
    facts = {
        "URI": server.uri,
        "Browser": server.browser_url,
        "Username": server.username,
        "Password": server.password_file and f"in {server.password_file}",
        "Process": server.pid,
        "Home": server.home,
    }
    for name, value in facts.items():
        if value:
            click.echo(f"  {name:<9} {value}")
