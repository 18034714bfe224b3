"""A taxonomy as the ontology formats list it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ontobridge.toolkit.identifiers import is_iri, split_iri
from ontobridge.toolkit.taxonomy import Taxonomy
from ontobridge.toolkit.version import __version__


class Concept(NamedTuple):
    id: str
    label: str
    parents: list[str]
    secondary_ids: list[str]


def concepts_of(taxonomy: Taxonomy) -> Iterator[Concept]:
    secondary, parents = defaultdict(list), defaultdict(list)
    for old, new in sorted(taxonomy.replaced.items()):
        # Short names for IRIs are made by the reader, and are no part of the taxonomy.
        if not (is_iri(new) and split_iri(new)[1] in (old.split(":")[-1], old.replace(":", "_"))):
            secondary[new].append(old)
    for child, parent in taxonomy.edges():
        parents[child].append(parent)
    for id_, label in zip(taxonomy.ids, taxonomy.labels, strict=True):
        yield Concept(id_, label, parents[id_], secondary[id_])


def origin_of(taxonomy: Taxonomy) -> str:
    report = taxonomy.report
    source = f" from {report.source} (SHA-256 {report.sha256})" if report.sha256 else ""
    return f"Written by ontobridge {__version__}{source}"
