"""Taxonomies as tables: one row per parent, or a flat vocabulary with no parents."""

import math

import pandas as pd

from ontobridge.loaders.draft import Draft, TaxonomyOptions
from ontobridge.loaders.files import InputFile
from ontobridge.loaders.sheet import MISSING, Sheet, Table, folded, names
from ontobridge.loaders.table import locate, open_sheet
from ontobridge.loaders.typed_tables import LIST_SEPARATOR
from ontobridge.toolkit.identifiers import from_iri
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
    if "parent" in table:
        _add_edges(draft, table, ids)
    for id_, flag in _cells(table, "obsolete", ids):
        if flag.lower() in ("true", "yes", "1"):
            draft.retired.add(id_)
    if options.with_text:
        draft.definitions.update(_cells(table, "definition", ids))
        for id_, cell in dict.fromkeys(_cells(table, "synonyms", ids)):
            draft.synonyms[id_] += _pieces(cell)
    return draft.finish(options)


def _positions(sheet: Sheet) -> dict[str, int]:
    found = sheet.find_all(COLUMNS)
    if "id" not in found and "label" in found:  # The words are the concepts.
        found["id"] = found["label"]
    if len(sheet.header) == 1:
        return {"id": 0}
    if "id" not in found:
        locate(sheet, COLUMNS, ["id", "parent"])
    if "parent" not in found:
        others = [name for at, name in enumerate(sheet.header) if name and at not in found.values()]
        if others and ("label" not in found or any("parent" in folded(name) for name in others)):
            raise sheet.error(
                f"the table has no column named 'parent': its columns are {sheet.describe()}",
                "Give the parents' column that name. A flat vocabulary has just id and label.",
            )
        sheet.report.notice("tables have no parent column, so the vocabulary is flat")
    return found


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
    for child, cell, relation, weight in zip(ids, cells, relations, weights, strict=True):
        for parent in parents[cell]:
            edges = draft.edges if relation in is_a else draft.related[from_iri(relation)]
            edges.append((child, parent))
            if "confidence" in table:
                draft.weigh((child, parent), 1.0 if math.isnan(weight) else weight)
    for parent, label in _cells(table, "parent_label", table.ids("parent")):
        if parents.get(parent) == [parent]:
            draft.labels[parent] = draft.labels.get(parent) or label
