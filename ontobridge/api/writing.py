"""Writing results and taxonomies. The extension of the path picks the format."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ontobridge.api.reading import TaxonomySource, read_acyclic
from ontobridge.api.rule_hierarchies import stored_hierarchies
from ontobridge.exports import mappings, ontologies
from ontobridge.exports.files import replacing
from ontobridge.exports.report import REPORT
from ontobridge.exports.report.rules import Hierarchy, write_report
from ontobridge.exports.tables import TABLE_WRITERS, extension, open_text, peek, write_table
from ontobridge.loaders.draft import TaxonomyOptions
from ontobridge.loaders.files import PathLike
from ontobridge.toolkit.annotations import Annotations
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.report import provenance
from ontobridge.toolkit.taxonomy import Taxonomy

if TYPE_CHECKING:
    from ontobridge.api.store import Store

MAPPING_WRITERS = {
    ".sssom.tsv": mappings.write_sssom,
    ".sssom": mappings.write_sssom,
    ".rdf": mappings.write_alignment,
    ".xml": mappings.write_alignment,
}
ONTOLOGY_WRITERS = {".obo": ontologies.obo_lines, ".ttl": ontologies.turtle_lines}


def write(
    result: pd.DataFrame | Taxonomy | Annotations,
    path: PathLike,
    *,
    predicate: str | None = None,
    store: "Store | None" = None,
) -> None:
    """Write a result in the format of the path's extension, which may end in `.gz`.

    Anything can be a table: `.tsv`, `.csv`, `.json`, `.parquet` or `.xlsx`. Rules can also be
    `.sssom.tsv` or Alignment XML (`.rdf`), whose `predicate` is skos:relatedMatch unless given.
    As an `.html` report, rules are shown in their hierarchies if a `store` has those.
    A taxonomy can also be `.obo` or `.ttl`. The file is replaced only when it is complete.
    """
    if isinstance(result, pd.DataFrame) and {"antecedent", "consequent"} <= set(result.columns):
        hierarchies = stored_hierarchies(store, result) if store else ()
        write_rules([result], path, predicate=predicate, hierarchies=hierarchies)
    elif predicate is not None:
        raise OntobridgeError("only rules have a predicate", fix="Leave it out.")
    elif isinstance(result, Taxonomy):
        _write_taxonomy(result, path, {})
    elif isinstance(result, Annotations):
        write_table([_table_of(result, {})], path)
    elif isinstance(result, pd.DataFrame):
        write_table([result], path)
    else:
        cause = f"a {type(result).__name__} cannot be written"
        raise OntobridgeError(cause, fix="Give a DataFrame, a Taxonomy or Annotations.")


def write_rules(
    batches: Iterable[pd.DataFrame],
    path: PathLike,
    *,
    predicate: str | None = None,
    hierarchies: Iterable[Hierarchy] = (),
) -> None:
    """The path and the predicate are checked before the first batch is asked for."""
    ending = check_rules_path(path, predicate=predicate)
    if ending in TABLE_WRITERS:
        write_table(batches, path)
        return
    if ending == REPORT:
        write_report(pd.concat(batches), Path(path), hierarchies)
        return
    with replacing(Path(path)) as scratch:
        MAPPING_WRITERS[ending](*peek(batches), scratch, mappings.checked_predicate(predicate))


def check_rules_path(path: PathLike, *, predicate: str | None = None) -> str:
    """The ending that picks the format. Call it before long work, to refuse early."""
    ending = extension(path, [*TABLE_WRITERS, *MAPPING_WRITERS, REPORT])
    if predicate is not None and ending not in MAPPING_WRITERS:
        fix = "Write .sssom.tsv or .rdf, or leave out --predicate."
        raise OntobridgeError(
            "a plain table or a report has no mapping predicate", fix=fix, source=path
        )
    mappings.checked_predicate(predicate)
    return ending


def convert(
    source: TaxonomySource,
    output: PathLike,
    *,
    relations: Collection[str] = (),
    language: str = "en",
    break_cycles: bool = False,
    encoding: str = "utf-8",
) -> Taxonomy:
    """Write a taxonomy as a table, as OBO or as Turtle, and return it.

    The options are those of `read_taxonomy`. Edges of `relations` are written as is-a.
    """
    ending = extension(output, [*TABLE_WRITERS, *ONTOLOGY_WRITERS])
    options = TaxonomyOptions.of(relations, language, with_text=ending in ONTOLOGY_WRITERS)
    taxonomy = read_acyclic(source, options, break_cycles=break_cycles, encoding=encoding)
    chosen = {"relations": options.relations, "language": language, "break_cycles": break_cycles}
    _write_taxonomy(taxonomy, output, chosen)
    return taxonomy


def _write_taxonomy(taxonomy: Taxonomy, path: PathLike, options: dict[str, object]) -> None:
    ending = extension(path, [*TABLE_WRITERS, *ONTOLOGY_WRITERS])
    if ending in TABLE_WRITERS:
        write_table([_table_of(taxonomy, options)], path)
        return
    with replacing(Path(path)) as scratch, open_text(scratch) as stream:
        stream.writelines(f"{line}\n" for line in ONTOLOGY_WRITERS[ending](taxonomy))


def _table_of(result: Taxonomy | Annotations, options: dict[str, object]) -> pd.DataFrame:
    table = result.to_frame()
    table.attrs = provenance([result.report], options)
    return table
