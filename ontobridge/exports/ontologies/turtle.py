"""OWL classes in Turtle."""

import json
from collections.abc import Iterator
from pathlib import Path

from ontobridge.exports.files import open_text
from ontobridge.exports.ontologies.concepts import concepts_of, origin_of
from ontobridge.toolkit.identifiers import OBO, to_iri
from ontobridge.toolkit.taxonomy import Taxonomy


def write_taxonomy(taxonomy: Taxonomy, path: Path) -> None:
    with open_text(path) as stream:
        stream.writelines(f"{line}\n" for line in _lines(taxonomy))


def _lines(taxonomy: Taxonomy) -> Iterator[str]:
    yield "@prefix owl: <http://www.w3.org/2002/07/owl#> ."
    yield "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
    yield "@prefix oboInOwl: <http://www.geneontology.org/formats/oboInOwl#> ."
    yield f"@prefix obo: <{OBO}> ."
    header = {"owl:versionInfo": [taxonomy.report.version], "rdfs:comment": [origin_of(taxonomy)]}
    yield _turtle("[] a owl:Ontology", [], header)
    for concept in concepts_of(taxonomy):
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
