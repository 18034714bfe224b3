"""Reading taxonomies, annotations and the other inputs, from files or DataFrames."""

from collections.abc import Collection, Container, Iterable
from typing import TypeAlias

import pandas as pd

from ontobridge.loaders import lists
from ontobridge.loaders.annotation_columns import AnnotationOptions
from ontobridge.loaders.draft import TaxonomyOptions
from ontobridge.loaders.formats import reader
from ontobridge.loaders.merging import merge
from ontobridge.loaders.table import Source, opened
from ontobridge.toolkit.annotations import Annotations
from ontobridge.toolkit.cycles import acyclic
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.report import LoadReport, log
from ontobridge.toolkit.taxonomy import Taxonomy

TaxonomySource: TypeAlias = Source | Taxonomy
AnnotationSource: TypeAlias = Source | Annotations
AnnotationSources: TypeAlias = AnnotationSource | Iterable[AnnotationSource]


def read_taxonomy(
    source: TaxonomySource,
    *,
    relations: Collection[str] = (),
    language: str = "en",
    break_cycles: bool = False,
    encoding: str = "utf-8",
) -> Taxonomy:
    """Read a taxonomy from OBO, OWL, RDFS, SKOS, OBO Graphs or a table of `id parent label`.

    Edges are is-a, and those of any `relations`, such as "part_of". `language` picks among
    labels. A cycle is an error unless `break_cycles` is set. The result's `report` says what was
    read and what was left out.
    """
    options = TaxonomyOptions.of(relations, language)
    return read_acyclic(source, options, break_cycles=break_cycles, encoding=encoding)


def read_acyclic(
    source: TaxonomySource, options: TaxonomyOptions, *, break_cycles: bool, encoding: str
) -> Taxonomy:
    return _logged(acyclic(_hierarchy(source, options, encoding), break_cycles=break_cycles))


def read_hierarchy(
    source: TaxonomySource,
    *,
    relations: Collection[str] = (),
    language: str = "en",
    encoding: str = "utf-8",
    with_text: bool = False,
) -> Taxonomy:
    """Like `read_taxonomy`, but cycles stay. `with_text` adds synonyms and definitions."""
    options = TaxonomyOptions.of(relations, language, with_text=with_text)
    return _logged(_hierarchy(source, options, encoding))


def read_annotations(
    source: AnnotationSources,
    *,
    object_column: str | None = None,
    concept_column: str | None = None,
    separator: str | None = None,
    encoding: str = "utf-8",
) -> Annotations:
    """Read annotations from GAF, GPAD, HPO files, GMT, `rdf:type` triples or a table.

    Several sources are joined. A column is chosen by its name or its number, and `separator`
    splits cells that hold several concepts. Negated rows are left out.
    """
    options = AnnotationOptions(object_column, concept_column, separator)

    def read(one: AnnotationSource) -> Annotations:
        if isinstance(one, Annotations):
            return one
        file = opened(one, encoding)
        return reader(file, "annotations")(file, options)

    if isinstance(source, str | pd.DataFrame) or not isinstance(source, Iterable):
        return read(source)
    if not (parts := [read(one) for one in source]):
        raise OntobridgeError("no annotations are given", fix="Give at least one file.")
    return merge(parts)


def read_links(
    source: Source, *, encoding: str = "utf-8", known: Container[str] = ()
) -> tuple[pd.DataFrame, LoadReport]:
    """Rules or true links in file order, as `antecedent`, `consequent` and maybe `score`.

    SSSOM's CURIEs are expanded, but for those that are `known` ids as they stand.
    """
    file = opened(source, encoding)
    return reader(file, "links")(file, known)


def read_objects(
    source: Source | Iterable[object], *, encoding: str = "utf-8"
) -> tuple[list[str], LoadReport]:
    """The distinct ids of a list, of a table's object column, or of a collection."""
    if isinstance(source, Iterable) and not isinstance(source, str | pd.DataFrame):
        source = pd.DataFrame({"object": list(source)}, dtype=object)
    return lists.read_objects(opened(source, encoding))


def read_concepts(source: Source, *, encoding: str = "utf-8") -> list[str]:
    """The distinct ids or labels of a list, or of a table's concept column."""
    concepts, report = lists.read_concepts(opened(source, encoding))
    log.info("%s", report)
    return concepts


def read_mapping(
    source: Source, *, encoding: str = "utf-8"
) -> tuple[list[tuple[str, str]], LoadReport]:
    """The distinct rows of a two-column table."""
    return lists.read_mapping(opened(source, encoding))


def read_lexicon(source: Source, *, encoding: str = "utf-8") -> dict[str, list[str]]:
    """The reference terms of each learned term."""
    file = opened(source, encoding)
    return reader(file, "lexicon")(file)


def _hierarchy(source: TaxonomySource, options: TaxonomyOptions, encoding: str) -> Taxonomy:
    if isinstance(source, Taxonomy):
        return source
    file = opened(source, encoding)
    return reader(file, "taxonomy")(file, options)


def _logged(taxonomy: Taxonomy) -> Taxonomy:
    if taxonomy.report.source:
        log.info("%s", taxonomy.report)
    return taxonomy
