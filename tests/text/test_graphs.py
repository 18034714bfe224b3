"""The learners that work on links and on co-occurrence."""

import random
from collections import Counter

import networkx as nx
import pandas as pd
import pytest

from ontobridge import learn
from ontobridge.toolkit.learning.arcrank import pagerank, rank_arcs
from tests.text.tables import dictionary, edges


@pytest.mark.parametrize("seed", range(5))
def test_pagerank_agrees_with_networkx(seed):
    graph = nx.gnp_random_graph(40, 0.05, seed=seed, directed=True)
    for number, edge in enumerate(graph.edges):
        graph.edges[edge]["weight"] = 1 + number % 3
    expected = nx.pagerank(graph, tol=1e-13, max_iter=1000)
    found = pagerank(nx.to_scipy_sparse_array(graph))
    assert found.tolist() == pytest.approx([expected[node] for node in graph], abs=1e-10)


def test_an_arcs_rank_follows_the_documented_formula():
    pick = random.Random(1).choice
    arcs = Counter((pick("abcdefgh"), pick("abcdefgh")) for _ in range(40))
    graph = nx.DiGraph([(*arc, {"weight": n}) for arc, n in arcs.items() if arc[0] != arc[1]])
    rank = nx.pagerank(graph, tol=1e-13, max_iter=1000)
    flow = {(s, t): rank[s] * arcs[s, t] / graph.out_degree(s, "weight") for s, t in graph.edges}

    def percentile(value, values):
        return (sum(v < value for v in values) + (values.count(value) + 1) / 2) / len(values)

    table = rank_arcs(sorted(graph), arcs)
    assert len(table) == len(flow)
    for s, t, found in zip(table["source"], table["target"], table["rank"], strict=True):
        into = percentile(flow[s, t], [flow[arc] for arc in graph.in_edges(t)])
        out = percentile(flow[s, t] / rank[t], [flow[s, u] / rank[u] for u in graph[s]])
        assert found == pytest.approx((into + out) / 2)


def test_explicit_links_and_word_links():
    entries = dictionary({"oak": "a tree", "tree|arbor": "in a plant", "plant": "", "in|a": "inch"})
    linked = entries.assign(links=["plant|moon", "", "arbor", ""])
    by_words = {("oak", "tree"), ("tree", "plant")}
    assert edges(learn("arcrank", entries)) == by_words
    assert edges(learn("arcrank", linked, links="words")) == by_words
    table = learn("arcrank", linked)
    assert edges(table) == {("oak", "plant"), ("plant", "tree")}
    assert table.attrs["inputs"][-1]["left_out"] == {"links that leave the corpus": 1}
    assert edges(learn("arcrank", entries, links="explicit")) == set()


@pytest.mark.parametrize("seed", range(8))
def test_cooccurrence_is_the_reduction_of_the_naive_relation(seed):
    rng, threshold = random.Random(seed), [1, 0.9, 0.75, 0.5][seed % 4]
    objects = {"c0": set(range(60))}
    for number in range(1, 25):
        base = sorted(rng.choice(list(objects.values())))
        objects[f"c{number}"] = {o for o in base if rng.random() < 0.75} | {rng.randrange(70)}
    rows = [(f"o{o}", concept) for concept, found in objects.items() for o in found]
    relation = nx.DiGraph(
        (a, b)
        for a, ours in objects.items()
        for b, theirs in objects.items()
        if len(theirs) > len(ours) and len(ours & theirs) / len(ours) >= threshold
    )
    annotations = pd.DataFrame(rows + rows[:9], columns=["object", "concept"])
    table = learn("cooccurrence", annotations, threshold=threshold)
    assert edges(table) == set(nx.transitive_reduction(relation).edges)
    assert set(table["id"]) == set(objects)
    for row in table[table["parent"] != ""].itertuples():
        assert row.support == len(objects[row.id] & objects[row.parent])
        assert row.confidence == row.support / len(objects[row.id])


def test_rare_concepts_can_be_left_unplaced():
    films = pd.DataFrame(
        {"object": ["a", "b", "c"], "concept": ["drama|noir|rare", "drama|noir", "drama"]}
    )
    assert edges(learn("cooccurrence", films, separator="|")) == {
        ("noir", "drama"),
        ("rare", "noir"),
    }
    assert edges(learn("cooccurrence", films, separator="|", min_count=2)) == {("noir", "drama")}
    assert edges(learn("cooccurrence", films, separator="|", min_count=9)) == set()
