"""A write that is under way, and the check that its end has cost nothing."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import ontobridge
from ontobridge import Taxonomy
from ontobridge.api.store import graph_of
from tests.store.neighbours import move_in, theirs
from tests.store.samples import ANIMALS, contents, load_zoo, traces


@contextmanager
def midway_through(job, own, server):
    login = {"URI": server.uri, "USERNAME": server.username, "PASSWORD": server.password}
    with subprocess.Popen(
        [sys.executable, "-m", "tests.store.victim", job, own],
        cwd=Path(__file__).parents[2],
        env=os.environ | {f"NEO4J_{name}": value for name, value in login.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as client:
        try:
            assert client.stdout.readline() == "midway\n", client.stderr.read()
            yield client
        finally:
            client.kill()


@contextmanager
def connected(server):
    with ontobridge.connect(server.uri, username=server.username, password=server.password) as made:
        run = graph_of(made).database.run
        yield made, lambda query, **parameters: [list(row) for row in run(query, **parameters)]


def write_something_else(store, own):
    store.load("other_" + own, Taxonomy.from_edges(ANIMALS))


@contextmanager
def nothing_lost(server, own):
    with connected(server) as (store, cypher):
        load_zoo(store, own)
        move_in(cypher, own)
        before, size = (contents(store, own), theirs(cypher, own)), traces(cypher, own)
    yield
    with connected(server) as (store, cypher):
        assert (contents(store, own), theirs(cypher, own)) == before
        write_something_else(store, own)
        assert (contents(store, own), theirs(cypher, own)) == before
        assert traces(cypher, own) == size


def kill_under(client, server):
    server.kill()
    [message] = client.stderr.read().splitlines()
    assert "the connection to Neo4j was lost" in message
