"""A taxonomy as OBO or Turtle."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ontobridge.toolkit.identifiers import OBO, PLAIN, is_iri, split_iri, to_iri
from ontobridge.toolkit.taxonomy import Taxonomy
from ontobridge.toolkit.version import __version__


class _Concept(NamedTuple):
    id: str
    label: str
    parents: list[str]
    secondary_ids: list[str]


def obo_lines(taxonomy: Taxonomy) -> Iterator[str]:
    yield "format-version: 1.4"
    if taxonomy.report.version:
        yield f"data-version: {_obo_text(taxonomy.report.version)}"
    yield f"remark: {_obo_text(_origin(taxonomy))}"
    for concept in _concepts(taxonomy):
        yield f"\n[Term]\nid: {_obo_id(concept.id)}"
        if concept.label:
            yield f"name: {_obo_text(concept.label)}"
        yield from (f"alt_id: {_obo_id(id_)}" for id_ in concept.secondary_ids)
        if definition := taxonomy.definitions.get(concept.id):
            yield f'def: "{_obo_text(definition)}" []'
        for synonym in taxonomy.synonyms.get(concept.id, ()):
            yield f'synonym: "{_obo_text(synonym)}" EXACT []'
        yield from (f"is_a: {_obo_id(parent)}" for parent in concept.parents)
    for id_ in sorted(taxonomy.obsolete):
        yield f"\n[Term]\nid: {_obo_id(id_)}\nis_obsolete: true"


def turtle_lines(taxonomy: Taxonomy) -> Iterator[str]:
    yield "@prefix owl: <http://www.w3.org/2002/07/owl#> ."
    yield "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
    yield "@prefix oboInOwl: <http://www.geneontology.org/formats/oboInOwl#> ."
    yield f"@prefix obo: <{OBO}> ."
    header = {"owl:versionInfo": [taxonomy.report.version], "rdfs:comment": [_origin(taxonomy)]}
    yield _turtle("[] a owl:Ontology", [], header)
    for concept in _concepts(taxonomy):
        texts = {
            "rdfs:label": [concept.label],
            "obo:IAO_0000115": [taxonomy.definitions.get(concept.id, "")],
            "oboInOwl:hasExactSynonym": list(taxonomy.synonyms.get(concept.id, ())),
            "oboInOwl:hasAlternativeId": concept.secondary_ids,
        }
        yield _turtle(f"<{to_iri(concept.id)}> a owl:Class", concept.parents, texts)
    for id_ in sorted(taxonomy.obsolete):
        yield f"\n<{to_iri(id_)}> a owl:Class ;\n    owl:deprecated true ."


def _turtle(opening: str, parents: list[str], texts: dict[str, list[str]]) -> str:
    parts = [opening, *(f"rdfs:subClassOf <{to_iri(parent)}>" for parent in parents)]
    for predicate, values in texts.items():
        # Turtle's strings have the escapes of JSON's.
        parts += [f"{predicate} {json.dumps(text, ensure_ascii=False)}" for text in values if text]
    return "\n" + " ;\n    ".join(parts) + " ."


def _concepts(taxonomy: Taxonomy) -> Iterator[_Concept]:
    secondary, parents = defaultdict(list), defaultdict(list)
    for old, new in sorted(taxonomy.replaced.items()):
        # Short names for IRIs are made by the reader, and are no part of the taxonomy.
        if not (is_iri(new) and split_iri(new)[1] in (old.split(":")[-1], old.replace(":", "_"))):
            secondary[new].append(old)
    for child, parent in taxonomy.edges():
        parents[child].append(parent)
    for id_, label in zip(taxonomy.ids, taxonomy.labels, strict=True):
        yield _Concept(id_, label, parents[id_], secondary[id_])


def _origin(taxonomy: Taxonomy) -> str:
    report = taxonomy.report
    source = f" from {report.source} (SHA-256 {report.sha256})" if report.sha256 else ""
    return f"Written by ontobridge {__version__}{source}"


def _obo_text(text: str) -> str:
    escaped = re.sub(r'[\\"!{}]', r"\\\g<0>", text)
    return re.sub(r"\r\n?|\n", r"\\n", escaped).replace("\t", r"\t")


def _obo_id(id_: str) -> str:
    """OBO's grammar takes any IRI, so that is how an id goes that it has no other form for."""
    if is_iri(id_) and not id_.startswith(PLAIN) and not re.search(r"[!\[\]]", id_):
        return id_
    return _obo_text(id_).replace(" ", r"\ ")
