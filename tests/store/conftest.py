"""The server is shared with other tests, so each test works under names of its own."""

import secrets

import pytest

import ontobridge
from ontobridge.api.store import graph_of
from ontobridge.cypher import writer


@pytest.fixture
def store(neo4j_server):
    server = neo4j_server
    with ontobridge.connect(server.uri, username=server.username, password=server.password) as made:
        yield made


@pytest.fixture
def cypher(store):
    """Run a query as a user would, and give its rows as lists."""
    driver = graph_of(store).database.driver

    def run(query, **parameters):
        with driver.session(notifications_min_severity="OFF") as session:
            return session.run(query, parameters).values()

    return run


@pytest.fixture
def own():
    """A prefix for the names and object ids of one test."""
    return f"t{secrets.token_hex(4)}_"


@pytest.fixture
def environment(neo4j_server, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", neo4j_server.uri)
    monkeypatch.setenv("NEO4J_USERNAME", neo4j_server.username)
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_server.password)


@pytest.fixture
def impatient(monkeypatch):
    """Take another writer for dead at once."""
    monkeypatch.setattr(writer, "LEASE_SECONDS", 0)
