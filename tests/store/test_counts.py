"""Counts made in Cypher against counts made with sets."""

import random
from collections import Counter
from itertools import product

import pandas as pd
import pytest

import ontobridge
from ontobridge.api.store import graph_of
from ontobridge.cypher import counting
from ontobridge.cypher.scope import Scope, ScopeSide
from tests.store.samples import above, diamonds, load_zoo, random_dag, taxonomy_of

pytestmark = pytest.mark.neo4j

CODES = ["IDA", "IEA", "IEA|TAS", ""]
QUALIFIERS = ["enables", "part_of", "enables|colocalizes_with", ""]
FILTERS = [
    {},
    {"evidence": ["-iea"]},
    {"evidence": ["TAS", "IDA"], "qualifiers": ["enables"]},
    {"qualifiers": ["-enables"]},
]


class Case:
    def __init__(self, store, name, graph, objects):
        chance = random.Random(len(graph))
        columns = {
            "object": objects,
            "concept": list(graph),
            "evidence": CODES,
            "qualifiers": QUALIFIERS,
        }
        table = pd.DataFrame({k: chance.choices(values, k=90) for k, values in columns.items()})
        # The same pairs again, under other tags.
        again = table.head(30).assign(evidence=chance.choices(CODES, k=30))
        mixed = table.tail(30).assign(qualifiers=chance.choices(QUALIFIERS, k=30), evidence="IEA")
        self.annotations = ontobridge.read_annotations(pd.concat([table, again, mixed]))
        self.name, self.graph, self.taxonomy = name, graph, taxonomy_of(graph)
        store.load(name, self.taxonomy, self.annotations)

    def concepts_by_object(self, side):
        kept = self.annotations.filter(evidence=side.evidence, qualifiers=side.qualifiers)
        found, inside = {}, set(side.taxonomy.ids)
        for object_, concept in kept.to_frame()[["object", "concept"]].to_numpy():
            if concept in inside:
                reached = above(self.graph, concept) & inside
                found.setdefault(object_, set()).update(reached)
        return found


def check(store, left, right, scope):
    a = left.concepts_by_object(scope.left)
    b = right.concepts_by_object(scope.right)
    if isinstance(scope.objects, str):
        objects = a.keys() & b.keys() if scope.objects == "both" else a.keys() | b.keys()
    else:
        objects = set(scope.objects)
    tally = graph_of(store).tally(left.name, right.name, scope)
    ids_a, ids_b = scope.left.taxonomy.ids, scope.right.taxonomy.ids
    assert tally.n == len(objects)
    assert tally.n_a.tolist() == [sum(c in a.get(o, ()) for o in objects) for c in ids_a]
    assert tally.n_b.tolist() == [sum(c in b.get(o, ()) for o in objects) for c in ids_b]
    found = [
        ((ids_a[row.antecedent], ids_b[consequent]), count)
        for row in tally.rows
        for consequent, count in zip(row.consequents, row.n_ab, strict=True)
    ]
    expected = Counter(pair for o in objects for pair in product(a.get(o, ()), b.get(o, ())))
    assert sorted(found) == sorted(expected.items())
    return len(found)


def test_counts_under_every_scope(store, own, monkeypatch):
    monkeypatch.setattr(counting, "MOST_PAIRS_AT_ONCE", 300)
    objects = [f"{own}{number}" for number in range(50)]
    left = Case(store, own + "left", random_dag(3, 25), objects[:40])
    right = Case(store, own + "right", random_dag(4, 30), objects[10:])
    chance, compared = random.Random(0), 0

    def side(case):
        wide = [c for c in case.graph if case.graph.in_degree(c) > 1]
        cut = case.taxonomy.branch(chance.sample(wide, 2))
        return ScopeSide(chance.choice([case.taxonomy, cut]), **chance.choice(FILTERS))

    for other, counted in product(
        [right, right, left], ["both", "either", [*objects[5:30], "unannotated"]]
    ):
        compared += check(store, left, other, Scope(side(left), side(other), counted))
    assert compared > 1000


def test_stacked_diamonds_answer(store, own):
    case = Case(store, own, diamonds(30), [own + letter for letter in "abcde"])
    assert (
        check(store, case, case, Scope(ScopeSide(case.taxonomy), ScopeSide(case.taxonomy))) > 7000
    )


def test_a_large_count_hints_at_the_engine(store, own, monkeypatch, caplog):
    left, right, _ = load_zoo(store, own)
    scope = Scope(ScopeSide(store.taxonomy(left)), ScopeSide(store.taxonomy(right)))
    list(graph_of(store).tally(left, right, scope).rows)
    assert "counts='engine'" not in caplog.text
    monkeypatch.setattr(counting, "LARGE", 1)
    list(graph_of(store).tally(left, right, scope).rows)
    assert "counts='engine'" in caplog.text

    filtered = Scope(ScopeSide(scope.left.taxonomy, evidence=["IDA"]), scope.right)
    with pytest.raises(ontobridge.OntobridgeError, match="no evidence codes to filter by"):
        graph_of(store).tally(left, right, filtered)
