"""Taxonomies as tables: one row per parent, or a flat vocabulary with no parents."""

import math
import re
from dataclasses import replace
from itertools import chain

import pandas as pd

from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.options import TaxonomyOptions
from ontobridge.loaders.tables.sheet import MISSING, Sheet, Table, folded, names
from ontobridge.loaders.tables.table import locate, open_sheet
from ontobridge.loaders.taxonomies.draft import Draft
from ontobridge.toolkit.cells import LIST_SEPARATOR
from ontobridge.toolkit.identifiers import from_iri
from ontobridge.toolkit.report import LoadReport
from ontobridge.toolkit.taxonomy import Taxonomy

COLUMNS = {
    "id": names("""child code concept_id child_id child_code term_id class_id category_id node_id
        identifier curie iri uri notation concept hyponym subclass narrower term class category
        node subject"""),
    "parent": names("""parent_id parents broader parent_ids parent_code parent_term parent_class
        parent_category parent_concept parent_node hypernym superclass subclass_of is_a
        broader_term object"""),
    "label": names("""name title preferred_label pref_label preferred_name child_label child_name
        term_name concept_name term description"""),
    "parent_label": ["parent_name"],
    "confidence": names("score weight probability"),
    "relation": names("predicate relationship"),
    "obsolete": names("is_obsolete deprecated"),
    "synonyms": names("synonym exact_synonyms alt_labels alt_label aliases"),
    "definition": names("def definitions gloss"),
}
IS_A = frozenset({"", "isa", "subclassof", "rdfssubclassof", "broader", "skosbroader", "hypernym"})


def read_taxonomy(source: InputFile | pd.DataFrame, options: TaxonomyOptions) -> Taxonomy:
    sheet = open_sheet(source, COLUMNS)
    table = sheet.read(_positions(sheet))
    table = table.leave_out(table.equal("id", ""), "rows with no id")
    draft, ids = Draft(table.report), table.ids("id")
    draft.labels = dict.fromkeys(ids, "")
    for id_, label in _cells(table, "label", ids):
        draft.labels[id_] = draft.labels[id_] or label
    for id_, flag in _cells(table, "obsolete", ids):
        if flag.lower() in ("true", "yes", "1"):
            draft.retired.add(id_)
    if "parent" in table:
        _add_edges(draft, table, ids)
        _notice_loners(draft)
    else:
        draft.report.format = f"flat vocabulary {draft.report.format}".strip()
    if options.with_text:
        draft.definitions.update(_cells(table, "definition", ids))
        for id_, cell in dict.fromkeys(_cells(table, "synonyms", ids)):
            draft.synonyms[id_] += _pieces(cell)
    return draft.finish(options)


def _positions(sheet: Sheet) -> dict[str, int]:
    found = sheet.find_all(COLUMNS)
    if {"object", "concept"} <= set(map(folded, sheet.header)):
        raise sheet.error(
            "this table holds annotations, not a taxonomy", "Check the order of the files."
        )
    if "id" not in found and "label" in found:  # The words are the concepts.
        found["id"] = found["label"]
    if len(sheet.header) == 1:
        return {"id": 0}
    if "id" not in found:
        locate(sheet, COLUMNS, ["id", "parent"])
    if "parent" not in found:
        found.pop("parent_label", None)
        _check_flat(sheet, found)
    for at, name in enumerate(sheet.header):
        if at not in found.values() and re.fullmatch(r"(?:parent|broader)(?:id)?\d+", folded(name)):
            fix = "Give each parent a row, or list them in one cell as a|b."
            raise sheet.error(f"the parents are in several columns, such as {name!r}", fix)
    return found


def _check_flat(sheet: Sheet, found: dict[str, int]) -> None:
    """Refuse to pass over parents in a column whose name we do not know."""
    others = {name: at for at, name in enumerate(sheet.header) if name and at not in found.values()}
    table = replace(sheet, report=LoadReport()).read({**others, "id": found["id"]})
    ids = table.texts("id")
    declared = set(ids)
    for name in others:
        cells = [(id_, cell) for id_, cell in zip(ids, table.texts(name), strict=True) if cell]
        links = sum(cell != id_ and cell in declared for id_, cell in cells)
        if "label" not in found or "parent" in folded(name) or 2 * links > len(cells):
            raise sheet.error(
                f"the table has no column named 'parent': its columns are {sheet.describe()}",
                "Give the parents' column that name. A flat vocabulary has just id and label.",
            )


def _cells(table: Table, name: str, ids: list[str]) -> list[tuple[str, str]]:
    texts = table.texts(name) if name in table else []
    return [(id_, text) for id_, text in zip(ids, texts, strict=False) if text]


def _pieces(cell: str, marks: str = "|") -> list[str]:
    for mark in marks:
        cell = cell.replace(mark, LIST_SEPARATOR)
    return [piece for piece in map(str.strip, cell.split(LIST_SEPARATOR)) if piece]


def _parents(cell: str, declared: dict[str, str]) -> list[str]:
    """A cell is a list only if it is no id itself."""
    if (id_ := from_iri(cell)) in declared:
        return [id_]
    if cell.lower() in MISSING:
        return []
    listed = list(map(from_iri, _pieces(cell, "|;,")))
    # Spreadsheets and pandas write whole ids as 12.0 in a column that has gaps.
    listed = [id_ if id_ in declared else id_.removesuffix(".0") for id_ in listed]
    return listed if declared.keys() >= set(listed) else list(map(from_iri, _pieces(cell)))


def _add_edges(draft: Draft, table: Table, ids: list[str]) -> None:
    cells = table.texts("parent")
    parents = {cell: _parents(cell, draft.labels) for cell in dict.fromkeys(cells)}
    gaps = [cell for cell in cells if cell and not parents[cell]]
    draft.report.notice("parents are read as none", len(gaps), dict.fromkeys(gaps))
    relations = table.texts("relation") if "relation" in table else [""] * len(ids)
    is_a = {name for name in set(relations) if folded(name.rpartition("#")[2]) in IS_A}
    weights = table.numbers("confidence").tolist() if "confidence" in table else [1.0] * len(ids)
    unweighed = [
        id_ for id_, c, w in zip(ids, cells, weights, strict=True) if parents[c] and math.isnan(w)
    ]
    draft.report.notice("edges without a confidence get 1", len(unweighed), unweighed)
    for child, cell, relation, weight in zip(ids, cells, relations, weights, strict=True):
        for parent in parents[cell]:
            edges = draft.edges if relation in is_a else draft.related[from_iri(relation)]
            edges.append((child, parent))
            if "confidence" in table:
                draft.weigh((child, parent), 1.0 if math.isnan(weight) else weight)
    for parent, label in _cells(table, "parent_label", table.ids("parent")):
        if parents.get(parent) == [parent]:
            draft.labels[parent] = draft.labels.get(parent) or label


def _notice_loners(draft: Draft) -> None:
    """A footnote or a row of totals would otherwise become a concept unseen."""
    linked = set(chain.from_iterable(chain(draft.edges, *draft.related.values())))
    loners = [id_ for id_ in draft.labels if id_ not in linked and id_ not in draft.retired]
    draft.report.notice("concepts have no parent and no child", len(loners), loners)
