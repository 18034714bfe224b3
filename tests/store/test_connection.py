"""Ways to connect, and what is said when that fails."""

import socket
import sys
from types import SimpleNamespace

import neo4j
import py2neo
import pytest

import ontobridge
from ontobridge import OntobridgeError
from tests.store.relay import relay
from tests.store.samples import load_zoo, rows, rules

pytestmark = pytest.mark.neo4j


def test_a_given_driver_is_used_and_stays_open(neo4j_server, own):
    auth = neo4j_server.username, neo4j_server.password
    with neo4j.GraphDatabase.driver(neo4j_server.uri, auth=auth) as driver:
        with ontobridge.connect(driver) as store:
            _, _, run = load_zoo(store, own)
        found = driver.execute_query("MATCH ()-[r:GAR {run: $run}]->() RETURN r", run=run)
        assert len(found.records) == 2


def test_py2neo_connects_and_takes_a_run(neo4j_server, own, monkeypatch):
    graph = py2neo.Graph(neo4j_server.uri, auth=(neo4j_server.username, neo4j_server.password))
    with ontobridge.connect(graph) as store:
        left, right, run = load_zoo(store, own)
        scored = rules(("cat", "house"), ("cat", "land")).assign(score=[0.5, None])
        store.save(run, scored, left=left, right=right)
        ours = store.subgraph(run)
        theirs = graph.run("MATCH p = ()-[:GAR {run: $run}]->() RETURN p", run=run).to_subgraph()

        def plain(subgraph):
            return {
                (r.start_node["label"], type(r).__name__, r.end_node["id"], r["rank"], r["score"])
                for r in subgraph.relationships
            }

        assert isinstance(ours, py2neo.Subgraph) and len(ours.nodes) == 3
        expected = {("cat", "GAR", "house", 1, 0.5), ("cat", "GAR", "land", 2, None)}
        assert plain(ours) == plain(theirs) == expected
        store.save(run, rules(), left=left, right=right)
        assert not store.subgraph(run).nodes
        monkeypatch.setitem(sys.modules, "py2neo", None)
        with pytest.raises(OntobridgeError, match=r"ontobridge\[py2neo\]"):
            store.subgraph(run)
    graph.service.connector.close()


def test_a_stopped_server_is_named(cli, data):
    file = data / "inputs/retired.obo"
    assert "ontobridge db start" in cli("load", "x", file, code=1).stderr
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{silent.getsockname()[1]}"
        message = cli("load", "x", file, "--neo4j-uri", uri, code=1).stderr
    assert message.startswith(f"Error: {uri}: no Neo4j answers")


def test_wrong_settings_are_named(environment, neo4j_server):
    mistakes = {
        "refused the username or password.*NEO4J_PASSWORD": {"password": "wrong"},
        "no database 'elsewhere'": {"database": "elsewhere"},
        "like bolt://": {"uri": neo4j_server.uri.partition("//")[2]},
        "apart from it": {"uri": neo4j_server.uri.replace("//", "//neo4j:secret@")},
        "through a int": {"uri": 7687},
    }
    for message, settings in mistakes.items():
        with pytest.raises(OntobridgeError, match=message) as caught:
            ontobridge.connect(**settings)
        assert "secret" not in str(caught.value)


@pytest.mark.parametrize("scheme", ["bolt+s", "bolt+ssc", "neo4j+s"])
def test_a_failed_handshake_is_named(environment, neo4j_server, scheme):
    with pytest.raises(OntobridgeError, match=r"TLS handshake failed.*bolt:// or neo4j://"):
        ontobridge.connect(neo4j_server.uri.replace("bolt", scheme))


def test_a_read_that_is_cut_off_starts_over(environment, neo4j_server, store, own):
    left, _, _ = load_zoo(store, own)
    # The answer with the annotations is the first to name an object.
    with (
        relay(neo4j_server.uri, cut_at=f"{own}nemo".encode()) as (uri, cuts),
        ontobridge.connect(uri) as remote,
    ):
        found = remote.annotations(left)
    assert cuts == [1]
    assert len(found) == 2 and rows(found) == rows(store.annotations(left))


@pytest.mark.parametrize("agent", ["Neo4j/4.4.30", "Neo4j/5.9.0"])
def test_an_old_server_is_refused(environment, monkeypatch, agent):
    monkeypatch.setattr(neo4j.Driver, "get_server_info", lambda _: SimpleNamespace(agent=agent))
    with pytest.raises(OntobridgeError, match="too old"):
        ontobridge.connect()
