"""Compare learned hierarchies with a reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ontobridge.api import reading
from ontobridge.api.options import recorded
from ontobridge.api.reading import TaxonomySource
from ontobridge.api.result_files import is_report, writer_for
from ontobridge.api.stored_hierarchy import StoredRelatives
from ontobridge.exports.report.comparison import write_report
from ontobridge.loaders.files import PathLike
from ontobridge.loaders.table import Source
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.evaluation import lexical, structure
from ontobridge.toolkit.evaluation.extracts import Relatives
from ontobridge.toolkit.evaluation.taxonomic import STRING_MATCH, Contrast, choose_measures
from ontobridge.toolkit.report import LoadReport, log, provenance
from ontobridge.toolkit.taxonomy import Taxonomy

if TYPE_CHECKING:
    from ontobridge.api.store import Store

THRESHOLDS = [tenths / 10 for tenths in range(11)]


@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of `compare`. Each table names its hierarchy in the column `hierarchy`."""

    reference: str
    scores: pd.DataFrame  # a row for each learned hierarchy, a column for each score
    control: dict[str, float]  # the scores of the reference's terms, all directly under its roots
    structure: pd.DataFrame  # a row for each learned hierarchy, and a last one for the reference
    worst: pd.DataFrame | None  # the worst-placed concepts of each, unless none were asked for
    sweep: pd.DataFrame | None  # scores and structure at each threshold, if asked for
    provenance: dict[str, Any]

    def to_records(self) -> list[dict[str, Any]]:
        """One flat dictionary for each learned hierarchy, as `--json` prints it."""
        *shapes, reference = self.structure.drop(columns="hierarchy").to_dict("records")
        return [
            scores
            | {"reference": self.reference}
            | _prefixed("flat", self.control)
            | _prefixed("learned", shape)
            | _prefixed("reference", reference)
            for scores, shape in zip(self.scores.to_dict("records"), shapes, strict=True)
        ]

    def to_frame(self) -> pd.DataFrame:
        """The one table that a file or a pipe gets: the sweep if there is one."""
        frame = pd.DataFrame(self.to_records()) if self.sweep is None else self.sweep.copy()
        frame.attrs = self.provenance
        return frame

    def to_json(self, *, whole: bool = True) -> dict[str, Any] | list[dict[str, Any]]:
        """One record, or a list of several, with their rows of the sweep and of `worst`.

        Only the whole result has the provenance.
        """
        records = self.to_records()
        for record in records:
            for key, table in (("sweep", self.sweep), ("worst", self.worst)):
                if table is not None:
                    rows = table[table["hierarchy"] == record["hierarchy"]]
                    record[key] = rows.drop(columns="hierarchy").to_dict("records")
            if whole:
                record["provenance"] = self.provenance
        return records[0] if len(records) == 1 else records


def compare(
    learned: TaxonomySource | Sequence[TaxonomySource],
    reference: TaxonomySource,
    *,
    measures: str | Sequence[str] = "all",
    match: str = "id",
    lexicon: Source | None = None,
    threshold: float | None = None,
    normalize: bool = False,
    sweep: bool = False,
    worst: int = 20,
    store: "Store | None" = None,
    output: PathLike | None = None,
    **reading_options: Any,
) -> Comparison:
    """Score one or several learned hierarchies against a reference. They may have cycles.

    Args:
        learned, reference: paths, DataFrames or taxonomies; with `store`, names in Neo4j.
        measures: "all", "recommended", names such as "csc", or four building blocks such as
            "uc:overlap:own:optimistic". Lexical and direct-edge scores are always given.
        match: "id", or "label", which ignores case and spacing.
        lexicon: a file that maps learned terms to reference terms.
        threshold: drop the learned edges whose confidence is lower.
        normalize: remove loops, shortcuts and less confident parents from the learned side.
        sweep: also score at the thresholds 0, 0.1, ... 1.
        worst: how many of the worst-placed concepts to list.
        output: a table, a JSON file or an HTML report to write.
        reading_options: `relations`, `language` and `encoding`, as for `read_taxonomy`.

    >>> learned = Taxonomy.from_edges([("car", "vehicle"), ("bike", "car")])
    >>> reference = Taxonomy.from_edges([("car", "vehicle"), ("bike", "vehicle")])
    >>> compare(learned, reference).scores["TF_csc"].item()
    0.8
    """
    chosen = choose_measures([measures] if isinstance(measures, str) else measures)
    write = writer_for(output, write_report)
    sources = list(learned) if isinstance(learned, list | tuple) else [learned]
    _check_options(sources, match, threshold, worst)
    encoding = reading_options.get("encoding", "utf-8")
    terms = None if lexicon is None else reading.read_lexicon(lexicon, encoding=encoding)
    *names, reference_name = _names([*sources, reference])

    gold = _named(_load(reference, reference_name, store, reading_options), match, None)
    scores, shapes, misplaced, swept, reports = [], [], [], [], []
    for source, name in zip(sources, names, strict=True):
        named = _named(_load(source, name, store, reading_options), match, terms)
        tidy = _changed(named, _tidied(named.taxonomy, threshold, normalize))
        contrast = Contrast(tidy, gold)
        _check_fit(contrast, match, threshold)
        scores.append({"hierarchy": name} | contrast.scores(chosen))
        shapes.append({"hierarchy": name} | structure.statistics(tidy.taxonomy))
        if worst:
            misplaced.append(contrast.worst_placed(worst))
            misplaced[-1].insert(0, "hierarchy", name)
        if sweep or (is_report(output) and _has_confidences(named.taxonomy)):
            # A report draws the curve unasked, for its first measure alone.
            rows = _sweep(named.taxonomy, gold, chosen if sweep else chosen[:1], normalize)
            swept += [{"hierarchy": name} | row for row in rows]
        reports.append(tidy.taxonomy.report)

    flat = Contrast(Relatives(structure.flattened(gold.taxonomy)), Relatives(gold.taxonomy))
    shapes.append({"hierarchy": reference_name} | structure.statistics(gold.taxonomy))
    options = {"measures": chosen, "match": match, "lexicon": lexicon, "threshold": threshold}
    options = recorded({**options, "normalize": normalize, **reading_options})
    result = Comparison(
        reference=reference_name,
        scores=pd.DataFrame(scores),
        control=flat.scores(name for name in chosen if name != STRING_MATCH),
        structure=pd.DataFrame(shapes),
        worst=pd.concat(misplaced, ignore_index=True) if worst else None,
        sweep=pd.DataFrame(swept) if swept else None,
        provenance=provenance([*reports, gold.taxonomy.report], options),
    )
    write(result)
    return result if sweep else replace(result, sweep=None)


def _check_options(sources: list[Any], match: str, threshold: float | None, worst: int) -> None:
    if not sources:
        raise OntobridgeError("there is no learned hierarchy to compare", fix="Give at least one.")
    if match not in ("id", "label"):
        raise OntobridgeError(f"concepts cannot be matched by {match!r}", fix="Choose id or label.")
    if threshold is not None and isnan(threshold):
        raise OntobridgeError(
            "the threshold is not a number", fix="Give a confidence, such as 0.3."
        )
    if worst < 0:
        raise OntobridgeError(f"cannot list {worst} concepts", fix="Give 0 or more.")


def _prefixed(prefix: str, values: dict[str, Any]) -> dict[str, Any]:
    return {f"{prefix}_{name}": value for name, value in values.items()}


def _names(sources: list[Any]) -> list[str]:
    """Short names that tell the sources apart."""
    paths = [Path(source) if isinstance(source, str | Path) else None for source in sources]
    numbered = [f"hierarchy {place}" for place in range(1, len(sources) + 1)]
    for spell in (lambda path: path.name, str):
        names = [spell(path) if path else name for path, name in zip(paths, numbered, strict=True)]
        if len(set(names)) == len(names):
            return names
    return [f"{name} ({place})" for place, name in enumerate(names, 1)]


def _load(source: Any, name: str, store: "Store | None", options: dict[str, Any]) -> Relatives:
    if store is not None:
        return StoredRelatives(store, str(source))
    taxonomy = reading.read_hierarchy(source, **options)
    report = replace(taxonomy.report, source=taxonomy.report.source or name)
    return Relatives(replace(taxonomy, report=report))


def _named(hierarchy: Relatives, match: str, lexicon: lexical.Lexicon | None) -> Relatives:
    """Give each concept the id by which it is matched."""
    taxonomy = hierarchy.taxonomy
    if match == "label":
        taxonomy = lexical.named_by_label(taxonomy)
    if lexicon is not None:
        taxonomy = lexical.translated(taxonomy, lexicon, lexical.fold if match == "label" else str)
    return _changed(hierarchy, taxonomy)


def _tidied(taxonomy: Taxonomy, threshold: float | None, normalize: bool) -> Taxonomy:
    if threshold is not None:
        taxonomy = structure.thresholded(taxonomy, threshold)
    return structure.normalized(taxonomy) if normalize else taxonomy


def _changed(hierarchy: Relatives, taxonomy: Taxonomy) -> Relatives:
    """Report what a step did. The database cannot answer for a hierarchy that was changed."""
    if taxonomy is hierarchy.taxonomy:
        return hierarchy
    before, after = hierarchy.taxonomy.report, taxonomy.report
    changes = LoadReport(
        source=after.source,
        read={"concepts to compare": len(taxonomy)},
        left_out=after.left_out - before.left_out,
        noticed=after.noticed - before.noticed,
        examples=after.examples,
    )
    if changes.left_out or changes.noticed:
        log.info(str(changes))
    return Relatives(taxonomy)


def _has_confidences(learned: Taxonomy) -> bool:
    """Whether any threshold of the sweep makes a difference."""
    confidences = structure.confidences(learned)
    return bool(((confidences >= 0) & (confidences < 1)).any())


def _sweep(
    learned: Taxonomy, gold: Relatives, measures: list[str], normalize: bool
) -> Iterator[dict[str, float]]:
    confidences = structure.confidences(learned)
    if not _has_confidences(learned):
        log.warning(
            f"{learned.report.source}: no edge has a confidence from 0 to below 1, "
            "so every threshold of the sweep gives the same result."
        )
    rows: dict[int, dict[str, float]] = {}  # by the number of edges kept
    for threshold in THRESHOLDS:
        if (kept := int((confidences >= threshold).sum())) not in rows:
            cut = _tidied(learned, threshold, normalize)
            rows[kept] = Contrast(Relatives(cut), gold).scores(measures) | structure.statistics(cut)
        yield {"threshold": threshold} | rows[kept]


def _check_fit(contrast: Contrast, match: str, threshold: float | None) -> None:
    """Refuse hierarchies that share nothing, and point out what the scores would hide."""
    learned, reference = contrast.taxonomies
    source = learned.report.source
    if not len(learned) and threshold is not None:
        cause = f"no edge has a confidence of {threshold:g} or more"
        raise OntobridgeError(cause, fix="Lower the threshold.", source=source)
    for taxonomy in contrast.taxonomies:
        if not len(taxonomy):
            raise OntobridgeError("it has no concepts", source=taxonomy.report.source)
    if not contrast.learned.common.any():
        ours, theirs = (lexical.named_by_label(taxonomy).ids for taxonomy in (learned, reference))
        by_label = len(set(ours).intersection(theirs)) if match == "id" else 0
        raise OntobridgeError(
            f"it has no concept in common with {reference.report.source}: it has "
            f"{', '.join(learned.ids[:3])}, and the reference has {', '.join(reference.ids[:3])}",
            fix=f"Pass --match label, by which {by_label:,} concepts match."
            if by_label
            else "Check the files and --match, or map the terms with --lexicon.",
            source=source,
        )
    if retired := [id_ for id_ in learned.ids if id_ in reference.replaced]:
        log.info(
            f"{source}: {len(retired):,} ids, such as {retired[0]}, are secondary or replaced in "
            "the reference. They count as missing there, unless a lexicon maps them."
        )
    if (reversed_edges := contrast.shared_edges(reverse=True)) > contrast.shared_edges():
        log.warning(
            f"{source}: {reversed_edges:,} edges run against the reference's, more than agree "
            "with it. Cotopies ignore direction, so check that child and parent are not swapped."
        )
