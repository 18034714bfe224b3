"""A Taxonomy in a program and in a notebook."""

import random
import re
from dataclasses import replace
from html import unescape

import networkx as nx
import pytest

from ontobridge import Taxonomy, read_taxonomy
from tests.formats.checks import refused


@pytest.mark.parametrize("seed", range(5))
def test_lookups_agree_with_networkx(seed):
    rng = random.Random(seed)
    ids = rng.sample([a + b for a in "aZé😀\uff21_1" for b in ("", *"aZé😀1")], 30)
    edges = [(ids[n], ids[rng.randrange(n)]) for n in rng.choices(range(1, 30), k=45)]
    labels = {id_: f"the {id_}" for id_ in rng.sample(ids, 10)}
    taxonomy, upwards = Taxonomy.from_edges(edges, labels), nx.DiGraph(edges)
    upwards.add_nodes_from(labels)
    assert taxonomy.ids == sorted(upwards)
    for id_ in upwards:
        assert taxonomy.label(id_) == labels.get(id_, "")
        assert taxonomy.parents(id_) == sorted(upwards.successors(id_))
        assert taxonomy.children(id_) == sorted(upwards.predecessors(id_))
        for found, graph in (
            (taxonomy.ancestors(id_), upwards),
            (taxonomy.descendants(id_), upwards.reverse()),
        ):
            assert sorted(found) == sorted(nx.descendants(graph, id_))
            assert found == sorted(found, key=nx.shortest_path_length(graph, id_).get)


def test_a_concept_by_any_of_its_names(samples):
    cells = read_taxonomy(samples / "cells.obo")
    for name in ("CL:2", "CL:20", "http://purl.obolibrary.org/obo/CL_2", "Neuron"):
        assert cells.parents(name) == ["CL:1"]
    assert cells.branch("CL:2").ancestors("CL:5") == ["CL:2"]
    with refused("'CL:404' is not in this taxonomy"):
        cells.label("CL:404")


@pytest.mark.parametrize("width", [1, 500])
def test_a_cycle_is_found_above_a_narrow_or_a_wide_hierarchy(width):
    edges = [(f"{n}.{level}", f"{n}.{level + 1}") for n in range(width) for level in range(5)]
    edges += [(f"{n}.5", "a") for n in range(width)] + [("a", "b"), ("b", "b")]
    assert read_taxonomy(Taxonomy.from_edges(edges)).parents("b") == []
    with refused("a → b → a"):
        read_taxonomy(Taxonomy.from_edges([*edges, ("b", "a")]))


def test_the_view_keeps_text_as_text(saved):
    hostile = '<script>alert("&amp;")</script>'
    taxonomy = read_taxonomy(
        saved("t.obo", f"data-version: {hostile}\n[Term]\nid: <i>\nname: {hostile}")
    )
    html = replace(taxonomy, title=hostile)._repr_html_()
    assert "<script" not in html
    assert "<i>" not in html
    assert unescape(re.sub("<[^>]*>", "", html)).count(hostile) == 3


def test_the_view_of_a_large_taxonomy_is_small():
    wide = [(f"c{n}", f"c{n // 40}") for n in range(1, 20_000)]
    html = Taxonomy.from_edges(wide, {"c0": "all"})._repr_html_()
    assert "20,000 concepts, 19,999 edges, 1 root" in html
    assert "all <code>c0</code> <small>(39 children)</small>" in html
    assert "and 14 more" in html
    assert 100 < html.count("<code>") <= 300
    assert "0 concepts" in Taxonomy.from_edges([])._repr_html_()
    assert (
        Taxonomy.from_edges([("a", "b"), ("b", "c"), ("b", "a")])._repr_html_().count("<code>") == 8
    )
