"""The stored format is a promise: version 1 is read from a frozen dump, and written the same."""

import numpy as np
import pytest
import yaml

import ontobridge
from ontobridge import OntobridgeError
from ontobridge.api.store import graph_of
from ontobridge.cypher.scope import Scope, ScopeSide
from tests.store.samples import load_zoo, rows

pytestmark = pytest.mark.neo4j

OF_THE_DUMP = """
MATCH (node:Ontobridge) WHERE coalesce(node.taxonomy, node.name, node.id) STARTS WITH 'v1_'
"""


@pytest.fixture
def dump(cypher, data):
    """The dump is put in place with plain Cypher. The server's own Store node stands aside."""
    dump = yaml.safe_load((data / "store_v1.yaml").read_text())
    places = list(dump["nodes"])
    links = [[places.index(a), kind, places.index(b), p] for a, kind, b, p in dump["relationships"]]
    cypher("MATCH (store:Ontobridge {key: 'store'}) SET store.key = 'aside'")
    cypher(
        """
        UNWIND $nodes AS given CREATE (node:$(given.labels)) SET node = given.properties
        WITH collect(node) AS nodes UNWIND $links AS given
        WITH given, nodes[given[0]] AS a, nodes[given[2]] AS b
        CREATE (a)-[link:$(given[1])]->(b) SET link = given[3]
        """,
        nodes=list(dump["nodes"].values()),
        links=links,
    )
    yield dump
    cypher(OF_THE_DUMP + "DETACH DELETE node")
    cypher("MATCH (store:Ontobridge {key: 'store'}) DELETE store")
    cypher("MATCH (store:Ontobridge {key: 'aside'}) SET store.key = 'store'")


def test_version_1_is_read_whole(dump, store):
    animals, places = store.taxonomy("v1_animals"), store.taxonomy("v1_places")
    assert (animals.ids, animals.labels) == (["A:1", "A:2", "A:3"], ["animal", "cat", ""])
    assert animals.edges() == [("A:2", "A:1"), ("A:3", "A:1")]
    assert (animals.replaced, animals.obsolete) == ({"A:20": "A:2", "A:21": "A:2"}, {"A:0"})
    assert (animals.synonyms, animals.definitions) == ({"A:2": ["puss"]}, {"A:2": "It purrs."})
    assert (animals.report.version, animals.report.sha256) == ("2026-01", "a1")
    assert animals.report.left_out == {"obsolete concepts": 1}
    assert (animals.confidences, places.confidences.tolist()) == (None, [0.5])

    pets = store.annotations("v1_animals")
    assert rows(pets) == {
        ("v1_tom", "A:2", "IDA", "is"),
        ("v1_tom", "A:2", "IEA", "is"),
        ("v1_tom", "A:2", "IEA", "resembles"),
        ("v1_nemo", "A:3", "", ""),
    }
    assert (pets.object_labels.to_pylist(), pets.report.sha256) == (["", "Tom"], "b2")
    assert rows(store.annotations("v1_places")) == {("v1_tom", "P:2")}

    run = store.rules("v1_run")
    assert run.fillna({"score": -1, "note": "none"}).to_numpy().tolist() == [
        [1, "A:2", "cat", "P:2", "house", np.inf, 1, 1, 1, 1, 1.0, True, "seen"],
        [2, "A:3", "", "P:1", "place", -1, 0, 0, 1, 1, 1.0, False, "none"],
    ]
    assert (run.attrs["ontobridge"], run.attrs["options"]["top"]) == ("1.0.0", 2)
    listed = store.list().set_index("name")
    assert listed.loc["v1_animals", ["concepts", "version"]].tolist() == [3, "2026-01"]

    scope = Scope(ScopeSide(animals, evidence=["ida"]), ScopeSide(places))
    tally = graph_of(store).tally("v1_animals", "v1_places", scope)
    assert (tally.n, tally.n_a.tolist(), len(list(tally.rows))) == (1, [1, 1, 0], 2)
    assert graph_of(store).hierarchy("v1_animals").cla([("A:2", "A:3")]) == [1 / 3]


def lasting(properties):
    """Of what differs from one write to the next, only the type counts."""
    passing = ("generation", "ontobridge", "key", "created")
    # A reader of version 1 may ignore these.
    optional = ("revision", "described", "title", "prefixes", "branch_of")
    kept = {name: value for name, value in properties.items() if name not in optional}
    return sorted((name, type(value) if name in passing else value) for name, value in kept.items())


def test_version_1_is_what_we_write(dump, store, cypher):
    names = ("v1_animals", "v1_places")
    read = [(name, store.taxonomy(name), store.annotations(name)) for name in names]
    run = store.rules("v1_run")
    for name in names:
        store.drop(name)
    for arguments in read:
        store.load(*arguments)
    store.save("v1_run", run)

    nodes = {name: node for name, node in dump["nodes"].items() if name not in ("store", "staged")}
    ids = {name: node["properties"].get("id") for name, node in nodes.items()}
    written = cypher(OF_THE_DUMP + "RETURN labels(node), properties(node)")
    assert sorted(str([sorted(labels), lasting(values)]) for labels, values in written) == sorted(
        str([sorted(node["labels"]), lasting(node["properties"])]) for node in nodes.values()
    )
    links = cypher(OF_THE_DUMP + "MATCH (node)-[r]->(to) RETURN node.id, type(r), to.id, r {.*}")
    assert sorted(str([*link, lasting(values)]) for *link, values in links) == sorted(
        str([ids[a], kind, ids[b], lasting(values)])
        for a, kind, b, values in dump["relationships"]
        if b in ids
    )


def test_a_newer_format_is_refused(dump, store, cypher, own, environment):
    cypher("MATCH (store:Ontobridge {key: 'store'}) SET store.format = 2")
    for use in (ontobridge.connect, store.list, lambda: load_zoo(store, own)):
        with pytest.raises(OntobridgeError, match=r"format 2.*Upgrade ontobridge"):
            use()
