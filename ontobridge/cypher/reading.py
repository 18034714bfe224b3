"""Taxonomies, annotations and rules, read back from the graph."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ontobridge.cypher.catalog import Entry, prefix
from ontobridge.cypher.connection import Database
from ontobridge.toolkit.annotations import Annotations, Coded
from ontobridge.toolkit.progress import step
from ontobridge.toolkit.report import LoadReport
from ontobridge.toolkit.rules import CONCEPT_COLUMNS
from ontobridge.toolkit.sparse import Csr
from ontobridge.toolkit.taxonomy import Taxonomy

RULES_AT_ONCE = 50_000

# Records cost far more than values, so these return few rows of long lists.
CONCEPTS = """
MATCH (concept:Ontobridge) WHERE concept.key STARTS WITH $prefix
RETURN collect(concept.id), collect(CASE WHEN concept.unlabelled THEN '' ELSE concept.label END),
  collect(CASE WHEN coalesce(concept.replaces, concept.synonyms, concept.definition) IS NOT NULL
    THEN [concept.id, concept.replaces, concept.synonyms, concept.definition] END)
"""
EDGES = """
MATCH (child:Ontobridge) WHERE child.key STARTS WITH $prefix
MATCH (child)-[edge:IS_A {ontobridge: $generation}]->(parent)
RETURN collect(child.id), collect(parent.id),
  collect(CASE WHEN $weighted THEN coalesce(edge.confidence, NaN) END)
"""
OBSOLETE = "MATCH (taxonomy:Ontobridge {key: $key}) RETURN collect(taxonomy.obsolete)[0]"
ANNOTATIONS = """
MATCH (concept:Ontobridge) WHERE concept.key STARTS WITH $prefix
WITH concept, concept.id AS id
MATCH (concept)<-[annotation:ANNOTATED_WITH {ontobridge: $generation}]-(object)
WITH object, collect(id) AS concepts,
  collect(CASE WHEN $evidence THEN coalesce(annotation.evidence, '') END) AS evidence,
  collect(CASE WHEN $qualifiers THEN coalesce(annotation.qualifiers, '') END) AS qualifiers
RETURN object.id, object.label, concepts, evidence, qualifiers
"""
RULES = """
MATCH (a:Ontobridge) WHERE a.key STARTS WITH $prefix
CALL (a) {
  MATCH (a)-[rule:GAR {ontobridge: $generation}]->(b)
  RETURN collect(
    [b.id, CASE WHEN b.unlabelled THEN '' ELSE b.label END] + [name IN $columns | rule[name]]
  ) AS rules
}
WITH a, rules WHERE size(rules) > 0
RETURN a.id, CASE WHEN a.unlabelled THEN '' ELSE a.label END, rules
"""
# The columns of a rule table that the two concepts hold.


def read_taxonomy(database: Database, entry: Entry) -> Taxonomy:
    place = {"prefix": prefix(entry), "generation": entry["generation"]}
    with step(f"Reading {entry['name']}"):
        [[ids, labels, extras]] = database.run(CONCEPTS, **place)
        [[children, parents, weights]] = database.run(EDGES, weighted=entry["weighted"], **place)
        obsolete = database.value(OBSOLETE, key=entry["key"])
    taxonomy = Taxonomy.from_edges(
        zip(children, parents, strict=True),
        dict(zip(ids, labels, strict=True)),
        weights if entry["weighted"] else None,
    )
    return replace(
        taxonomy,
        replaced={old: id_ for id_, replaces, _, _ in extras for old in replaces or ()},
        obsolete=frozenset(obsolete or ()),
        synonyms={id_: synonyms for id_, _, synonyms, _ in extras if synonyms},
        definitions={id_: definition for id_, _, _, definition in extras if definition},
        report=parse_report(entry["report"]),
    )


def read_annotations(database: Database, entry: Entry, *, tags: bool = True) -> Annotations:
    """Without `tags`, evidence and qualifiers stay behind, which is quicker."""
    wanted = {name: tags and any(entry[name]) for name in ("evidence", "qualifiers")}
    records = database.stream(
        ANNOTATIONS, prefix=prefix(entry), generation=entry["generation"], **wanted
    )
    rows = []
    with step(f"Reading the annotations of {entry['name']}", entry["annotations"]) as advance:
        for record in records:
            rows.append(row := tuple(record))
            advance(len(row[2]))
    rows.sort()
    ids, labels, concepts, evidence, qualifiers = ([row[i] for row in rows] for i in range(5))
    owners = np.repeat(np.arange(len(ids), dtype=np.int32), [len(group) for group in concepts])
    labels = ["" if label == id_ else label for id_, label in zip(ids, labels, strict=True)]
    annotations = Annotations(
        Coded(owners, pa.array(ids, pa.string())),
        _flatten(concepts),
        qualifiers=_flatten(qualifiers) if wanted["qualifiers"] else None,
        object_labels=pa.array(labels, pa.string()) if any(labels) else None,
        report=parse_report(entry["annotation_report"]),
    )
    return _row_per_code(annotations, _flatten(evidence)) if wanted["evidence"] else annotations


def _flatten(groups: list[list[str]]) -> Coded:
    return Coded.of(list(chain.from_iterable(groups)))


def _row_per_code(annotations: Annotations, joined: Coded) -> Annotations:
    """Undo the merging of rows that differ in their evidence alone."""
    parts = pc.split_pattern(joined.values, "|")
    single = Coded.of(parts.flatten())
    codes = Csr.from_lengths(parts.value_lengths().to_numpy(), single.codes).take(joined.codes)
    evidence = Coded(codes.indices, single.values)
    return replace(annotations.take(codes.row_numbers()), evidence=evidence)


def parse_report(text: str) -> LoadReport:
    fields = json.loads(text)
    return LoadReport(**fields | {name: Counter(fields[name]) for name in ("left_out", "noticed")})


def read_rules(database: Database, run: Entry, left: Entry) -> Iterator[pd.DataFrame]:
    """At least one batch of rules, with the columns that were saved, in no order."""
    own = [name for name in run["columns"] if name not in CONCEPT_COLUMNS]
    records = database.stream(RULES, prefix=prefix(left), generation=run["generation"], columns=own)
    rows: list[list[Any]] = []
    with step(f"Reading {run['name']}", run["rules"]) as advance:
        for antecedent, label, rules in records:
            rows.extend([antecedent, label, *rule] for rule in rules)
            advance(len(rules))
            if len(rows) >= RULES_AT_ONCE:
                yield _typed(rows, [*CONCEPT_COLUMNS, *own], run)
                rows = []
    yield _typed(rows, [*CONCEPT_COLUMNS, *own], run)


def _typed(rows: list[list[Any]], names: list[str], run: Entry) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=names, dtype=object)[run["columns"]]
    for name, type_ in zip(run["columns"], run["types"], strict=True):
        column = frame[name]
        if type_ == "text":
            frame[name] = column.astype(str).where(column.notna())
        elif type_ == "float":
            frame[name] = column.astype(float)
        elif type_ in ("integer", "boolean"):
            plain, nullable = ("int64", "Int64") if type_ == "integer" else ("bool", "boolean")
            frame[name] = column.astype(nullable if column.hasnans else plain)
    return frame


def run_provenance(run: Entry) -> dict[str, Any]:
    return json.loads(run["provenance"]) | {"options": json.loads(run["options"])}
