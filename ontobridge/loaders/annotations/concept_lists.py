"""Cells that hold several concepts."""

import re

import numpy as np
import pyarrow.compute as pc

from ontobridge.loaders.tables.sheet import Table
from ontobridge.toolkit.annotations import Coded
from ontobridge.toolkit.cells import LIST_SEPARATOR
from ontobridge.toolkit.identifiers import from_iri
from ontobridge.toolkit.sparse import Csr

_MARK = re.compile(rf"[|;,\s\[{LIST_SEPARATOR}]")
_ALWAYS = re.compile(rf"[|;\n{LIST_SEPARATOR}]")
_BETWEEN_CODES = re.compile(rf"""[|;,\s'"\[\]{LIST_SEPARATOR}]+""")
_CODE = re.compile(r"\w+:[\w.-]+|[A-Za-z_]*+\d[\w.-]*|https?://\S+")


def split_concepts(table: Table, separator: str | None) -> Table:
    """Give each concept its own row, and leave out the rows that have none."""
    cells = table.columns["concept"].values
    special = pc.match_substring_regex(cells, _MARK.pattern + "|://|^urn:").true_count
    if not special and not (separator and pc.match_substring(cells, separator).true_count):
        return table.leave_out(table.equal("concept", ""), "rows with no concept")
    texts = cells.to_pylist()
    if separator:
        between = re.compile(f"{re.escape(separator)}|{LIST_SEPARATOR}")
        lists = [between.split(text) for text in texts]
    else:
        lists = _guessed_lists(texts)
    lists = [[from_iri(id_) for id_ in map(str.strip, pieces) if id_] for pieces in lists]
    lengths = np.array([len(ids) for ids in lists], np.int32)
    table = table.leave_out((lengths == 0)[table.columns["concept"].codes], "rows with no concept")
    codes = table.columns["concept"].codes
    several = codes[(lengths > 1)[codes]]
    examples = (texts[code].replace(LIST_SEPARATOR, "|")[:40] for code in several)
    table.report.notice("cells hold several concepts", len(several), examples)
    concepts = Coded.of([id_ for ids in lists for id_ in ids])
    rows = Csr.from_lengths(lengths, concepts.codes).take(codes)
    table = table.take(rows.row_numbers())
    table.columns["concept"] = Coded(rows.indices, concepts.values)
    return table


def _guessed_lists(cells: list[str]) -> list[list[str]]:
    """Commas and spaces may be part of a name, so they separate only in a column of codes."""
    coded = {cell: codes for cell in cells if (codes := _codes(cell))}
    if 2 * len(coded) < len(cells) - ("" in cells):
        coded = {}
    return [coded.get(cell) or _ALWAYS.split(cell) for cell in cells]


def _codes(cell: str) -> list[str] | None:
    pieces = [piece for piece in _BETWEEN_CODES.split(cell) if piece]
    if "://" in cell and not all("://" in piece for piece in pieces):
        return None
    return pieces if all(map(_CODE.fullmatch, pieces)) else None
