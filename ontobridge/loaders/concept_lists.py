"""Cells that hold several concepts."""

import re

import numpy as np

from ontobridge.loaders.sheet import Table
from ontobridge.loaders.typed_tables import LIST_SEPARATOR
from ontobridge.toolkit.annotations import Coded
from ontobridge.toolkit.identifiers import from_iri
from ontobridge.toolkit.sparse import Csr

_MARK = re.compile(rf"[|;,\s\[{LIST_SEPARATOR}]")
_ALWAYS = re.compile(rf"[|;\n{LIST_SEPARATOR}]")
_BETWEEN_CODES = re.compile(r"""[|;,\s'"\[\]]+""")
_CODE = re.compile(r"\w+:[\w.-]+|[A-Za-z_]*+\d[\w.-]*|https?://\S+")


def split_concepts(table: Table, separator: str | None) -> Table:
    """Give each concept its own row, and leave out the rows that have none."""
    column = table.columns["concept"]
    cells = column.values.to_pylist()
    if separator:
        between = re.compile(f"{re.escape(separator)}|{LIST_SEPARATOR}")
        lists = [between.split(cell) for cell in cells]
    else:
        lists = _guessed_lists(cells)
    lists = [[from_iri(id_) for id_ in map(str.strip, pieces) if id_] for pieces in lists]
    lengths = np.array([len(ids) for ids in lists], np.int32)
    concepts = Coded.of([id_ for ids in lists for id_ in ids])
    table = table.leave_out((lengths == 0)[column.codes], "rows with no concept")
    codes = table.columns["concept"].codes
    by_cell = Csr.from_lengths(lengths, concepts.codes)
    if lengths.max(initial=0) > 1:
        several = (lengths > 1)[codes]
        examples = (cells[code].replace(LIST_SEPARATOR, "|")[:40] for code in codes[several])
        table.report.notice("cells hold several concepts", several.sum(), examples)
        rows = by_cell.take(codes)
        table, codes = table.take(rows.row_numbers()), rows.indices
    else:
        codes = by_cell.indices[by_cell.indptr[:-1].astype(np.int32)[codes]]
    table.columns["concept"] = Coded(codes, concepts.values)
    return table


def _guessed_lists(cells: list[str]) -> list[list[str]]:
    """Commas and spaces may be part of a name, so they separate only in a column of codes."""
    marked = {cell: _codes(cell) for cell in cells if _MARK.search(cell)}
    if not marked:
        return [[cell] for cell in cells]
    coded = sum(bool(marked.get(cell) or _CODE.fullmatch(cell)) for cell in cells)
    if 2 * coded < len(cells):
        marked = {}
    return [marked.get(cell) or _ALWAYS.split(cell) for cell in cells]


def _codes(cell: str) -> list[str] | None:
    pieces = [piece for piece in _BETWEEN_CODES.split(cell) if piece]
    if "://" in cell and not all("://" in piece for piece in pieces):
        return None
    return pieces if all(map(_CODE.fullmatch, pieces)) else None
