"""The Cypher files against networkx."""

import random
from importlib.resources import files
from itertools import product

import networkx as nx
import pytest

from ontobridge import Annotations, OntobridgeError, Taxonomy
from ontobridge.api.store import graph_of
from ontobridge.cypher import hierarchy
from ontobridge.cypher.connection import query_file
from tests.store.samples import ANIMALS, above, below, diamonds, random_dag, taxonomy_of

pytestmark = pytest.mark.neo4j

QUERY_FILES = sorted(files("ontobridge.cypher").joinpath("queries").iterdir(), key=str)


def depth(graph, concept):
    steps = nx.shortest_path_length(graph, concept)
    return min(count for node, count in steps.items() if not graph.out_degree(node))


def subsumers(graph, a, b):
    common = above(graph, a) & above(graph, b)
    least = sorted(x for x in common if below(graph, x) & common == {x})
    up = nx.shortest_path_length
    return [(x, depth(graph, x), up(graph, a, x), up(graph, b, x)) for x in least]


def cla(found):
    return max(((d + 1) / (d + 1 + a + b) for _, d, a, b in found), default=0)


@pytest.mark.parametrize(
    "graph",
    [random_dag(1, 30), random_dag(2, 40, roots=6), diamonds(30)],
    ids=["three roots", "six roots", "diamonds"],
)
def test_answers_match_networkx(store, own, graph, monkeypatch):
    monkeypatch.setattr(hierarchy, "IDS_AT_ONCE", 25)
    monkeypatch.setattr(hierarchy, "PAIRS_AT_ONCE", 150)
    store.load(own, taxonomy_of(graph))
    asked, ids = graph_of(store).hierarchy(own), list(graph)
    assert asked.ancestors(ids) == {c: sorted(above(graph, c)) for c in ids}
    assert asked.descendants(ids) == {c: sorted(below(graph, c)) for c in ids}
    assert asked.children(ids) == {c: sorted(graph.predecessors(c)) for c in ids}
    assert asked.cotopies(ids) == {c: sorted(above(graph, c) | below(graph, c)) for c in ids}
    assert asked.depths(ids) == {c: depth(graph, c) for c in ids}

    pairs = random.Random(0).choices(list(product(ids, ids)), k=300) + [(c, c) for c in ids]
    expected = [subsumers(graph, a, b) for a, b in pairs]
    distances = dict(nx.shortest_path_length(graph.to_undirected()))
    assert asked.subsumers(pairs) == expected
    assert asked.least_common_subsumers(pairs) == [[x[0] for x in found] for found in expected]
    assert asked.cla(pairs) == pytest.approx([cla(found) for found in expected])
    assert asked.distances(pairs) == [distances[a].get(b) for a, b in pairs]


def test_common_cotopies_keep_what_the_other_taxonomy_has(store, own):
    store.load(own + "a", Taxonomy.from_edges(ANIMALS))
    store.load(own + "b", Taxonomy.from_edges([("cat", "animal"), ("fish", "cat")]))
    found = graph_of(store).hierarchy(own + "a").common_cotopies(["mammal", "cat"], own + "b")
    assert found == {"mammal": ["animal", "cat"], "cat": ["animal"]}


def test_an_unknown_concept_is_named(store, own):
    store.load(own, Taxonomy.from_edges(ANIMALS))
    asked = graph_of(store).hierarchy(own)
    assert asked.cla([]) == []
    with pytest.raises(OntobridgeError, match="'unicorn' is not in"):
        asked.ancestors(["cat", "unicorn"])
    for question in (asked.cla, asked.distances, asked.subsumers):
        with pytest.raises(OntobridgeError, match="'unicorn' is not in"):
            question([("cat", "dog"), ("cat", "unicorn")])


def test_each_file_runs_as_it_stands_and_enumerates_no_paths(store, cypher, own):
    """The files name the demo's taxonomies, which another test may own: only those names change."""
    edges = {
        "demo_function": [("GO:0003677", "GO:0003674")],
        "demo_component": [("GO:0005634", "GO:0005575"), ("GO:0005739", "GO:0005575")],
    }
    for name, (first, *rest) in edges.items():
        annotations = Annotations.from_pairs([(own, first[0])])
        store.load(own + name, Taxonomy.from_edges([first, *rest]), annotations)
    for file in QUERY_FILES:
        text = file.read_text()
        for name in edges:
            text = text.replace(f"'{name}'", f"'{own}{name}'")
        [row] = cypher(text)
        assert row[-1] not in (None, []), file.name

        query = query_file(file.name.removesuffix(".cypher"))
        assert "GO:" not in query
        summary = (
            graph_of(store).database.driver.execute_query("EXPLAIN " + query, given={}).summary
        )
        plan = summary.plan["args"]["string-representation"]
        assert plan.count("VarLengthExpand") == plan.count("VarLengthExpand(Pruning"), file.name
