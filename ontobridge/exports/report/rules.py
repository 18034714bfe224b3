"""The report of rules. The page gets columns of data, and draws only what is looked at."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ontobridge.exports.contents import Origin, RuleExport
from ontobridge.exports.report.page import side_name, write_page
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.mining.scoring.measures import MEASURES
from ontobridge.toolkit.rules import CONCEPT_COLUMNS, ENDS, SIDES
from ontobridge.toolkit.sparse import Csr, Ints
from ontobridge.toolkit.taxonomy import Taxonomy

CHILDREN_SHOWN = 4


class CountedTaxonomy(NamedTuple):
    """A taxonomy that has every concept of one end of the rules."""

    taxonomy: Taxonomy
    sizes: Ints | None = None  # the objects of each concept, where they are known


def write_rules(export: RuleExport, path: Path) -> None:
    """Without their origin, rules are shown with their counts alone."""
    rules, given = pd.concat(export.batches), _hierarchies(export.origin())
    provenance = rules.attrs
    options = provenance.get("options", {})
    sides = given or [_without_edges(rules, end) for end in ENDS]
    write_page(
        "rules.html",
        path,
        provenance,
        names=[_name(options, side, given[n] if given else None) for n, side in enumerate(SIDES)],
        size=len(rules),
        objects=next(iter(rules.get("n", [])), None),
        measure=MEASURES.get(options.get("measure")),
        with_hierarchies=bool(given),
        data={
            "sides": [_side(s, rules[end]) for s, end in zip(sides, ENDS, strict=True)],
            "columns": _columns(rules),
            "childrenShown": CHILDREN_SHOWN,
        },
    )


def _hierarchies(origin: Origin | None) -> list[CountedTaxonomy]:
    if origin is None:
        return []
    taxonomies = origin.dataset.left, origin.dataset.right
    return list(map(CountedTaxonomy, taxonomies, origin.sizes or (None, None)))


def _name(options: dict[str, Any], side: str, hierarchy: CountedTaxonomy | None) -> str:
    """A branch goes by its root, since both sides may come from one file."""
    if hierarchy and options.get(f"{side}_root") and len(roots := hierarchy.taxonomy.roots()) == 1:
        return hierarchy.taxonomy.labels[roots[0]] or hierarchy.taxonomy.ids[roots[0]]
    return side_name(options, side)


def _without_edges(rules: pd.DataFrame, end: str) -> CountedTaxonomy:
    labels = rules.get(f"{end}_label", rules[end]).astype("string").fillna("")
    return CountedTaxonomy(
        Taxonomy.from_edges([], dict(zip(map(str, rules[end]), labels, strict=True)))
    )


def _side(hierarchy: CountedTaxonomy, concepts: pd.Series) -> dict[str, Any]:
    """The rules' concepts, their ancestors and their largest children, each of them once."""
    from ontobridge.toolkit.reach import reach  # Numba takes a while to import.

    taxonomy, sizes = hierarchy
    ends = taxonomy.numbers(map(str, concepts))
    if (ends < 0).any():
        cause = f"the concept {concepts[ends < 0].iloc[0]} of a rule is not in this taxonomy"
        raise OntobridgeError(cause, fix="Mine again.", source=taxonomy.report.source or None)
    used = np.unique(ends)
    kept = np.zeros(len(taxonomy), bool)
    kept[reach(Csr.from_lengths([len(used)], used), taxonomy.parents).indices] = True
    kept[_largest_children(hierarchy, used)] = True
    part = taxonomy.keep_concepts(kept)
    return {
        "ofRule": (np.cumsum(kept) - 1)[ends],
        "ids": part.ids,
        "labels": part.labels,
        "parents": [part.parents.row(concept) for concept in range(len(part))],
        "childCounts": taxonomy.children.lengths()[kept],
        "sizes": None if sizes is None else sizes[kept],
    }


def _largest_children(hierarchy: CountedTaxonomy, concepts: Ints) -> Ints:
    children, sizes = hierarchy.taxonomy.children.take(concepts), hierarchy.sizes
    rows, found = children.row_numbers(), children.indices
    if sizes is not None:
        found = found[np.lexsort((-sizes[found], rows))]
    return found[np.arange(len(found)) - children.indptr[rows] < CHILDREN_SHOWN]


def _columns(rules: pd.DataFrame) -> list[dict[str, Any]]:
    rest = rules.drop(columns=list(CONCEPT_COLUMNS), errors="ignore")
    if "log10_p_value" in rest:  # It says the same, and never underflows.
        rest = rest.drop(columns="p_value", errors="ignore")
    return [
        {"name": str(name), "numeric": column.dtype.kind in "iuf", "values": _values(column)}
        for name, column in rest.items()
    ]


def _values(column: pd.Series) -> list[Any]:
    if column.dtype.kind == "f":  # Scores tie at 12 significant digits.
        return [float(f"{value:.12g}") for value in column.to_numpy(float, na_value=np.nan)]
    return (column if column.dtype.kind in "iu" else column.astype("string")).tolist()
