"""Writing a taxonomy and its annotations under a generation that nobody sees yet."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ontobridge.cypher import attachments
from ontobridge.cypher.catalog import Entry, Kind, prefix
from ontobridge.cypher.writer import Writer
from ontobridge.toolkit.annotations import Annotations, Coded
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.parallel import threaded_map
from ontobridge.toolkit.progress import step
from ontobridge.toolkit.taxonomy import Taxonomy

ROWS_AT_ONCE = 20_000

Rows = TypeVar("Rows", list[tuple], pa.Table, pd.DataFrame)
Ready = TypeVar("Ready")

# Browser captions a node by `label`, so the id stands in for a missing one.
CONCEPTS = """
UNWIND $rows AS row
CREATE (:Ontobridge {
  key: $prefix + row[0], taxonomy: $name, id: row[0], label: coalesce(row[1], row[0]),
  unlabelled: CASE WHEN row[1] IS NULL THEN true END,
  replaces: row[2], synonyms: row[3], definition: row[4]
})
RETURN count(*)
"""
EDGES = """
UNWIND $rows AS row
MATCH (child:Ontobridge {key: $prefix + row[0]})
MATCH (parent:Ontobridge {key: $prefix + row[1]})
CREATE (child)-[:IS_A {ontobridge: $generation, confidence: row[2]}]->(parent)
RETURN count(*)
"""
OBJECTS = """
UNWIND $rows AS row
MERGE (object:Ontobridge {key: 'object:' + row[0]})
ON CREATE SET object:Object, object.id = row[0], object.label = coalesce(row[1], row[0])
RETURN count(*)
"""
RELABEL = """
UNWIND $rows AS row
MATCH (object:Ontobridge {key: 'object:' + row[0]}) WHERE object.label <> row[1]
SET object.label = row[1]
RETURN count(*)
"""
# Each node is looked up once a batch, and rows name it by its place in the list.
NODES = """
WITH COLLECT { UNWIND $keys AS key MATCH (node:Ontobridge {key: key}) RETURN node } AS nodes
WHERE size(nodes) = size($keys)
"""
ANNOTATIONS = f"""{NODES}
CALL (nodes) {{
  UNWIND range(0, size($objects) - 1) AS row
  WITH row, nodes[$objects[row]] AS object, nodes[$concepts[row]] AS concept
  CREATE (object)-[:ANNOTATED_WITH {{
    ontobridge: $generation, evidence: $evidence[row], qualifiers: $qualifiers[row]
  }}]->(concept)
  RETURN count(*) AS created
}}
RETURN sum(created)
"""


def new_entry(writer: Writer, kind: Kind, name: str) -> Entry:
    return {
        "kind": kind,
        "key": f"name:{name}",
        "name": name,
        "generation": writer.new_generation(),
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
    }


def stage_taxonomy(
    writer: Writer, name: str, taxonomy: Taxonomy, annotations: Annotations
) -> Entry:
    """The annotations are resolved against the taxonomy. Returns the entry to switch on."""
    links = _merge_evidence(annotations)
    entry = new_entry(writer, "Taxonomy", name)
    entry |= {
        "described": entry["generation"],
        "title": taxonomy.title,
        "prefixes": json.dumps(dict(taxonomy.prefixes)),
        "branch_of": taxonomy.branch_of,
        "source": taxonomy.report.source,
        "version": taxonomy.report.version,
        "sha256": taxonomy.report.sha256,
        "concepts": len(taxonomy),
        "edges": len(taxonomy.parents.indices),
        "annotations": len(links),
        "weighted": taxonomy.confidences is not None,
        "obsolete": sorted(taxonomy.obsolete),
        "evidence": _tags(annotations.evidence),
        "qualifiers": _tags(annotations.qualifiers),
        "report": json.dumps(taxonomy.report.to_dict()),
        "annotation_report": json.dumps(annotations.report.to_dict()),
    }
    tables = {
        CONCEPTS: _concept_rows(taxonomy),
        EDGES: _edge_rows(taxonomy),
        OBJECTS: _object_rows(annotations),
    }
    place = {"name": name, "prefix": prefix(entry), "generation": entry["generation"]}
    with step(f"Loading {name}", sum(map(len, tables.values())) + len(links)) as advance:
        for query, table in tables.items():
            for rows in _parts(table):
                _expect(len(rows), writer.stage(query, rows=rows, **place))
                advance(len(rows))
        for columns in prepared(partial(_annotation_columns, annotations, entry), links):
            _expect(sent := len(columns["objects"]), writer.stage(ANNOTATIONS, **columns, **place))
            advance(sent)
        for key, part in attachments.parts(entry, taxonomy, annotations).items():
            writer.stage(attachments.WRITE, key=key, name=name, bytes=part)
    return entry


def relabel_objects(writer: Writer, annotations: Annotations) -> None:
    """All taxonomies share the objects, so their labels change only after the switch."""
    for rows in _parts([row for row in _object_rows(annotations) if row[1]]):
        writer.stage(RELABEL, rows=rows)


def prepared(prepare: Callable[[Rows], Ready], table: Rows) -> Iterator[Ready]:
    """Each part of a table, made ready while the server works on the one before."""
    return threaded_map(prepare, _parts(table), 1)


def _parts(table: Rows) -> Iterator[Rows]:
    return (table[start : start + ROWS_AT_ONCE] for start in range(0, len(table), ROWS_AT_ONCE))


def _expect(sent: int, written: int) -> None:
    if written != sent:
        raise OntobridgeError(
            "nodes of this load were deleted by someone else while it ran",
            fix="Nothing was changed. Try again.",
        )


def _concept_rows(taxonomy: Taxonomy) -> list[tuple]:
    replaces = defaultdict(list)
    for old, live in sorted(taxonomy.replaced.items()):
        replaces[live].append(old)
    extras = (replaces, taxonomy.synonyms, taxonomy.definitions)
    return [
        (id_, label or None, *(extra.get(id_) or None for extra in extras))
        for id_, label in zip(taxonomy.ids, taxonomy.labels, strict=True)
    ]


def _edge_rows(taxonomy: Taxonomy) -> list[tuple]:
    if taxonomy.confidences is None:
        return taxonomy.edges()
    confidences = pa.array(taxonomy.confidences, from_pandas=True).to_pylist()  # NaN as null
    return [(*edge, weight) for edge, weight in zip(taxonomy.edges(), confidences, strict=True)]


def _object_rows(annotations: Annotations) -> list[tuple]:
    used = annotations.objects.used()
    ids = annotations.objects.values.filter(used).to_pylist()
    if annotations.object_labels is None:
        return [(id_, None) for id_ in ids]
    labels = annotations.object_labels.filter(used).to_pylist()
    return [(id_, label or None) for id_, label in zip(ids, labels, strict=True)]


def _tags(column: Coded | None) -> list[str]:
    values = column.values.filter(column.used()).to_pylist() if column else []
    return sorted({tag for value in values for tag in value.split("|")})


def _merge_evidence(annotations: Annotations) -> pa.Table:
    """One row for each object, concept and qualifier, which is as few as filters allow."""
    blank = Coded(np.zeros(len(annotations), np.int32), pa.array([""]))
    columns = {
        "object": annotations.objects.codes,
        "concept": annotations.concepts.codes,
        "qualifiers": (annotations.qualifiers or blank).decode(),
        "evidence": (annotations.evidence or blank).decode(),
    }
    keys = list(columns)
    distinct = pa.table(columns).group_by(keys).aggregate([])
    ordered = distinct.sort_by([(key, "ascending") for key in keys])
    merged = ordered.group_by(keys[:3], use_threads=False).aggregate([("evidence", "list")])
    merged = merged.append_column("evidence", pc.binary_join(merged["evidence_list"], "|"))
    return merged.select(keys).sort_by("object")


def _annotation_columns(names: Annotations, entry: Entry, batch: pa.Table) -> dict[str, list]:
    objects, object_places = np.unique(batch["object"], return_inverse=True)
    concepts, concept_places = np.unique(batch["concept"], return_inverse=True)
    return {
        "keys": [f"object:{id_}" for id_ in names.objects.values.take(objects).to_pylist()]
        + [prefix(entry) + id_ for id_ in names.concepts.values.take(concepts).to_pylist()],
        "objects": object_places.tolist(),
        "concepts": (concept_places + len(objects)).tolist(),
        "evidence": [text or None for text in batch["evidence"].to_pylist()],
        "qualifiers": [text or None for text in batch["qualifiers"].to_pylist()],
    }
