"""The private Neo4j: start it, stop it, ask how it is, and look into it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from ontobridge.server import browser, lifecycle, process
from ontobridge.server.home import HOST, USERNAME, Home
from ontobridge.toolkit.errors import OntobridgeError

if TYPE_CHECKING:
    from ontobridge.api.store import Store

Folder = str | os.PathLike[str] | None

SMALLEST_HEAP_MB = 256
USUAL_HTTP_PORT = 7474


@dataclass(frozen=True)
class ServerStatus:
    """All but `state` and `home` are None while the server is stopped."""

    state: Literal["running", "starting", "stopped"]
    home: Path
    pid: int | None = None
    uri: str | None = None
    browser_url: str | None = None
    username: str | None = None
    password_file: Path | None = None


def start_server(
    *, home: Folder = None, heap: str = "2g", mirror: str | None = None
) -> ServerStatus:
    """Start the private Neo4j unless it runs already, and wait until it answers.

    It listens on this machine only, and runs until `stop_server`. The first start downloads it.

    Args:
        home: The folder of its data. Default: $ONTOBRIDGE_HOME, else the platform's data folder.
        heap: The most memory that Java may use for objects, such as "512m" or "8g".
        mirror: URL of a mirror of Maven Central. Default: $ONTOBRIDGE_MIRROR.
    """
    mirror = mirror or os.environ.get("ONTOBRIDGE_MIRROR")
    lifecycle.start(Home(home), heap=_heap(heap), mirror=mirror)
    return server_status(home=home)


def _heap(text: str) -> str:
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mg])i?b?", str(text).strip().lower())
    megabytes = int(float(size[1]) * {"m": 1, "g": 1024}[size[2]]) if size else 0
    if megabytes < SMALLEST_HEAP_MB:
        raise OntobridgeError(
            f"{text!r} is not a heap size of {SMALLEST_HEAP_MB}m or more",
            fix="Write it like 512m or 8g.",
        )
    return f"{megabytes}m"


def stop_server(*, home: Folder = None) -> bool:
    """Stop the private Neo4j and keep its data. Returns whether it was running."""
    return lifecycle.stop(Home(home))


def server_status(*, home: Folder = None) -> ServerStatus:
    """Whether the private Neo4j runs, and how to reach it."""
    place = Home(home)
    running = process.find(place)
    if not running:
        return ServerStatus("stopped", place.root)
    return ServerStatus(
        "running" if process.is_ready(place) else "starting",
        place.root,
        pid=running.pid,
        uri=place.uri(),
        browser_url=place.browser_url(),
        username=USERNAME,
        password_file=place.password_file,
    )


def private_connection(home: Folder = None) -> tuple[str, str, str]:
    """The URI, username and password of the private server, once it answers."""
    place = Home(home)
    running = process.find(place)
    if not (running and process.wait_until_ready(place, running)):
        raise OntobridgeError(
            "The private Neo4j is not running",
            fix="Start it with `ontobridge db start`, or name another server with NEO4J_URI.",
        )
    return place.uri(), USERNAME, place.password()


def open_private_store() -> "Store":
    """The private server, whatever the NEO4J_* variables say."""
    from ontobridge.api.store import connect

    uri, username, password = private_connection()
    return connect(uri, username=username, password=password, database="neo4j")


def browser_link(store: "Store", run: str | None = None, *, browser_url: str | None = None) -> str:
    """A link to Neo4j Browser, with a query ready that draws the top rules of a run.

    Args:
        store: From `connect`. The link holds its address and no password.
        run: Default: the latest. With no run stored, the query is the one that lists runs.
        browser_url: Default: the private server's Browser, else port 7474 of the store's host.
    """
    catalog, database = store._graph.catalog(), store._graph.database
    runs = [entry for entry in catalog.entries.values() if entry["kind"] == "Run"]
    if run is not None:
        catalog.find(run, "Run")
    elif runs:
        run = max(runs, key=lambda entry: (entry["created"], entry["generation"]))["name"]
    uri = database.place
    if "://" not in uri:  # The store was made from a driver.
        uri = f"bolt://{database.driver.get_server_info().address}"
    usual_url, connection = _private_browser(uri) or _other_browser(uri, database.name)
    return browser.link(browser_url or usual_url, run, connection)


def _private_browser(uri: str) -> tuple[str, dict[str, str]] | None:
    private = server_status()
    if private.uri != re.sub(r".*://(localhost|127\.0\.0\.1):", f"bolt://{HOST}:", uri):
        return None
    if not private.browser_url:
        raise OntobridgeError(
            "The private server runs without Browser, whose jar could not be fetched",
            fix="Run `ontobridge db stop` and `ontobridge db start` to try again.",
        )
    return private.browser_url, {"dbms": f"bolt://{USERNAME}@{urlsplit(private.uri).netloc}"}


def _other_browser(uri: str, database: str | None) -> tuple[str, dict[str, str]]:
    host = re.sub(r":\d+$", "", urlsplit(uri).netloc)
    connection = {"dbms": uri} | ({"db": database} if database else {})
    return f"http://{host}:{USUAL_HTTP_PORT}/browser/", connection
