"""Least common subsumers, CLA and MA against the paper and against their definitions."""

import math
import random
from itertools import product

import networkx as nx
import numpy as np
import pytest

from ontobridge.toolkit.evaluation import matching
from ontobridge.toolkit.evaluation.lineage import Lineage, distance
from ontobridge.toolkit.evaluation.matching import Links, match
from tests.evaluation import naive


def graph_of(*paths):
    """Each path runs from the top down."""
    graph = nx.DiGraph()
    for path in paths:
        nx.add_path(graph, path.split()[::-1])
    return graph


def matched(left, right, true, found):
    taxonomies = naive.taxonomy_of(left), naive.taxonomy_of(right)
    true, found = (
        Links(*map(type(taxonomies[0]).numbers, taxonomies, zip(*rules, strict=True)))
        for rules in (true, found)
    )
    return match(*taxonomies, true, [found])[0]


@pytest.mark.parametrize(
    ("top", "rule", "squared"),
    [
        ("cell", ("bone", "remodeling"), 3 / 4),
        ("cell", ("marrow", "proliferation"), 1 / 5),
        ("entity cell", ("marrow", "proliferation"), 2 / 9),
    ],
)
def test_the_papers_matching_accuracies(top, rule, squared):
    left = graph_of(f"{top} animal bone marrow", "bone osteoclast")
    right = graph_of("process single tissue remodeling", "single growth proliferation")
    matches = matched(left, right, [("osteoclast", "remodeling")], [rule])
    assert matches.of_true.ma() == pytest.approx([math.sqrt(squared)])


@pytest.mark.parametrize("seed", range(12))
def test_lineage_follows_the_definitions_on_random_dags(seed):
    graph = naive.random_graph(seed, 18)
    taxonomy = naive.taxonomy_of(graph)
    everything = np.arange(len(taxonomy))
    lineage = Lineage(taxonomy, everything)
    for (one, first), (other, second) in product(enumerate(taxonomy.ids), repeat=2):
        found = {taxonomy.ids[node] for node in lineage.least_common_subsumers(one, other)}
        assert found == naive.subsumers(graph, first, second)
        assert distance(taxonomy, one, other) == naive.distance(graph, first, second)
        assert lineage.cla(one, everything)[other] == naive.cla(graph, first, second)
        assert lineage.depth(one) == naive.depth(graph, first)


def test_a_nearer_ancestor_that_is_not_least_does_not_count():
    graph = graph_of("top mid a1 a2 a3 a", "mid b1 b2 b3 b", "top a", "top b")
    matches = matched(graph, graph, [("a", "a")], [("b", "a")])
    assert matches.of_true.antecedent_cla == pytest.approx([2 / (2 + 4 + 4)])


@pytest.mark.parametrize("seed", range(5))
def test_every_rule_finds_its_closest_partner(seed, monkeypatch):
    monkeypatch.setattr(matching, "TRUE_RULES_AT_ONCE", 4)
    left, right = naive.random_graph(seed), naive.random_graph(seed + 50)
    pairs = list(product(left, right))
    true, found = random.Random(seed).sample(pairs, 10), random.Random(-seed - 1).sample(pairs, 15)
    table = np.array([[naive.ma(left, right, one, other) for other in found] for one in true])
    matches = matched(left, right, true, found)
    for closest, rows in ((matches.of_true, table), (matches.of_found, table.T)):
        assert closest.ma() == pytest.approx(rows.max(axis=1))
        assert list(closest.partners < 0) == list(rows.max(axis=1) == 0)
        assert rows[np.arange(len(rows)), closest.partners] == pytest.approx(rows.max(axis=1))


def test_diamonds_and_a_chain_of_ten_thousand():
    chain = graph_of(" ".join(f"c{number}" for number in range(10_000)))
    matches = matched(naive.diamonds(30), chain, [("top30", "c9999")], [("l0", "c4999")])
    assert matches.of_true.ma() == pytest.approx([math.sqrt(2 / (2 + 59) * 5000 / 10_000)])
