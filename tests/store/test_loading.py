"""Taxonomies and annotations go in, come back, and are replaced."""

import logging
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ontobridge
from ontobridge import Annotations, OntobridgeError, Taxonomy
from ontobridge.cypher import staging, sweep, writer
from tests.store.samples import ANIMALS, contents, load_zoo, pairs, rows, rules, traces

pytestmark = pytest.mark.neo4j

HOSTILE = "'}) DETACH DELETE n // `<script>` \\u0060 é"


def test_files_come_back_as_they_were_read(store, own, data, cli, environment):
    obo, gaf = data / "inputs/retired.obo", data / "inputs/retired.gaf"
    assert "Stored" in cli("load", own, obo, "-a", gaf).stderr
    read, stored = ontobridge.read_taxonomy(obo), store.taxonomy(own)
    assert read.replaced and read.obsolete and read.report.sha256
    for part in ("ids", "labels", "replaced", "obsolete", "report"):
        assert getattr(stored, part) == getattr(read, part)
    assert stored.edges() == read.edges()
    annotations = ontobridge.read_annotations(gaf).resolve(read)
    assert rows(store.annotations(own)) == rows(annotations)
    assert store.annotations(own).report == annotations.report


def test_the_taxonomy_tells_which_column_holds_the_concepts(store, own):
    table = pd.DataFrame({"a": ["cat", "fish"], "b": [own + "tom", own + "nemo"]})
    store.load(own, Taxonomy.from_edges(ANIMALS), table)
    assert rows(store.annotations(own)) == {(own + "tom", "cat"), (own + "nemo", "fish")}


def test_confidences_synonyms_and_definitions_come_back(store, own):
    weighted = Taxonomy.from_edges(ANIMALS, {"cat": "cat"}, [0.5, np.nan, 1, 0.25])
    given = replace(weighted, synonyms={"cat": ["puss"]}, definitions={"dog": "It barks."})
    store.load(own, given)
    stored = store.taxonomy(own)
    np.testing.assert_array_equal(stored.confidences, given.confidences)
    for part in ("labels", "synonyms", "definitions"):
        assert getattr(stored, part) == getattr(given, part)
    assert len(store.annotations(own)) == 0


def test_evidence_stays_with_its_qualifier(store, cypher, own, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "ontobridge")
    monkeypatch.setattr(staging, "ROWS_AT_ONCE", 2)
    tags = [("IDA", "enables"), ("IEA", "enables"), ("", "enables"), ("IEA", "part_of"), ("ND", "")]
    table = pd.DataFrame(tags * 2, columns=["evidence", "qualifiers"])
    store.load(own, Taxonomy.from_edges(ANIMALS), table.assign(object=own, concept="cat"))
    assert rows(store.annotations(own)) == {(own, "cat", *row) for row in tags}
    assert cypher("RETURN COUNT { (:Object {id: $id})-[:ANNOTATED_WITH]->() }", id=own) == [[3]]
    assert "merged: 7 rows" in caplog.text


def test_plain_queries_see_one_copy_after_reloads(store, cypher, own):
    load_zoo(store, own)
    first = traces(cypher, own)
    left, right, run = load_zoo(store, own)
    assert traces(cypher, own) == first == (5 + 4 + 2 + 3, 4 + 3 + 4 + 2)
    query = f"""
        MATCH (top:Concept)<-[:IS_A]-(a:In_{left} {{taxonomy: $left}})-[rule:GAR {{run: $run}}]->
          (b:Concept:In_{right})<-[:ANNOTATED_WITH]-(object:Object)-[:ANNOTATED_WITH]->(a)
        RETURN rule.rank, top.id, a.label, b.id, object.label ORDER BY rule.rank
    """
    assert cypher(query, left=left, run=run) == [
        [1, "mammal", "cat", "house", own + "tom"],
        [2, "animal", "fish", "sea", own + "nemo"],
    ]


def test_a_reload_keeps_what_it_can_and_reports_the_rest(store, own, caplog):
    left, right, run = load_zoo(store, own)
    both = rules(("dog", "mammal"), ("mammal", "fish")).assign(score=[np.inf, 1.0])
    store.save(own + "within", both, left=left, right=left)
    edges = [("felis", "mammal"), ("dog", "mammal"), ("mammal", "animal")]
    store.save(run, rules(("fish", "sea"), ("dog", "land")), left=left, right=right)
    store.load(left, replace(Taxonomy.from_edges(edges), replaced={"cat": "felis"}))

    assert rows(store.annotations(left)) == {(own + "tom", "felis")}
    assert store.rules(run).to_numpy().tolist() == [[2, "dog", "land"]]
    assert store.rules(own + "within").to_numpy().tolist() == [[1, "dog", "mammal", np.inf]]
    assert store.list().set_index("name")["rules"][run] == 1
    warnings = "".join(r.getMessage() for r in caplog.records if r.levelno == logging.WARNING)
    assert "1 row whose concept is gone (fish)" in warnings
    assert "1 rule whose concept is gone (fish → sea)" in warnings

    store.load(left, Taxonomy.from_edges([("oak", "tree")]))
    assert len(store.annotations(left)) == len(store.rules(run)) == 0


def test_new_annotations_replace_the_old_and_their_labels(store, cypher, own, tmp_path):
    left, _, run = load_zoo(store, own)
    gaf = tmp_path / "new.gaf"
    gaf.write_text(f"!gaf-version: 2.2\nDB\t{own}tom\tTom\tis\tdog\tref\tIDA" + "\t" * 10 + "\n")
    store.load(left, Taxonomy.from_edges(ANIMALS), gaf)
    assert rows(store.annotations(left)) == {(own + "tom", "dog", "IDA", "is")}
    assert store.annotations(left).object_labels.to_pylist() == ["Tom"]
    assert pairs(store.rules(run)) == [("cat", "house"), ("fish", "sea")]


def test_dropping_takes_runs_and_unused_objects_along(store, cypher, own, caplog):
    left, right, run = load_zoo(store, own)
    places = contents(store, own)[right]
    store.drop(left)
    assert f"{run} went with it" in caplog.text
    assert contents(store, own) == {right: places}
    store.drop(right)
    assert traces(cypher, own) == (0, 0)


def test_hostile_text_stays_text(store, cypher, own):
    name, run = own + HOSTILE, own + "run" + HOSTILE
    taxonomy = Taxonomy.from_edges([(HOSTILE, "top")], {HOSTILE: HOSTILE})
    for _ in range(2):
        store.load(name, taxonomy, Annotations.from_pairs([(name, HOSTILE)]))
        store.save(run, rules((HOSTILE, "top")).assign(**{HOSTILE: HOSTILE}), left=name, right=name)
    assert store.taxonomy(name).labels == [HOSTILE, ""]
    assert store.rules(run)[HOSTILE].tolist() == [HOSTILE]
    [[labels]] = cypher(
        "MATCH (c:Concept {taxonomy: $name, id: 'top'}) RETURN labels(c)", name=name
    )
    assert set(labels) == {"Ontobridge", "Concept", "In_" + name}
    store.drop(name)
    assert traces(cypher, own) == (0, 0)


def test_a_taxonomy_too_large_for_one_query_is_handled_whole(store, cypher, own, monkeypatch):
    monkeypatch.setattr(sweep, "MOST_DELETED", 2)
    for module in (sweep, writer):
        monkeypatch.setattr(module, "MOST_CONCEPTS_SWITCHED", 2)
    for _ in range(2):
        store.load(own, Taxonomy.from_edges(ANIMALS))
        assert cypher(f"RETURN COUNT {{ (:Concept:In_{own}) }}") == [[5]]
        assert traces(cypher, own) == (5 + 1, 4)


def test_wrong_names_and_files_change_nothing(store, own, data):
    left, right, run = load_zoo(store, own)
    before, animals = contents(store, own), Taxonomy.from_edges(ANIMALS)
    mistakes = {
        f"no taxonomy named.*Did you mean {left}": lambda: store.taxonomy(left[:-1]),
        "no taxonomy or run named 'nothing'": lambda: store.drop("nothing"),
        "is a run, not a taxonomy": lambda: store.annotations(run),
        "is a taxonomy, not a run": lambda: store.rules(left),
        "already the name of a run": lambda: store.load(run, animals),
        "already the name of a taxonomy": lambda: store.save(left, rules(), left=left, right=right),
        "cannot be a name": lambda: store.load(" ", animals),
        "cycle": lambda: store.load(left, data / "inputs/cycle.tsv"),
        "none of its concepts": lambda: store.load(left, animals, data / "inputs/retired.gaf"),
        "too long": lambda: store.load(left, Taxonomy.from_edges([("x" * 9000, "top")])),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(OntobridgeError, match=message):
            mistake()
    assert contents(store, own) == before
