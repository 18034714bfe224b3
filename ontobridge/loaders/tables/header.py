"""Finding the header among the first rows of a table."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_high
from typing import NamedTuple

from ontobridge.loaders.tables.sheet import PADDING, Names, folded
from ontobridge.toolkit.report import LoadReport

ROWS_SEARCHED = 60

Row = tuple[int, list[str]]  # the line on which it ends, and its cells


class Header(NamedTuple):
    names: list[str]
    line: int  # The data start after it.
    known: int  # how many of the wanted columns it names
    above: list[str]
    guessed: bool = False

    def count_in(self, report: LoadReport) -> None:
        report.leave_out("lines above the header", len(self.above), self.above)


def is_comment(cells: Sequence[str]) -> bool:
    return bool(cells) and cells[0].lstrip().startswith(("#", "!"))


def find_header(rows: Sequence[Row], columns: Names) -> Header:
    """The row that names most of the columns, or else the first that is as full as most rows.

    A first row that looks like the rest is data, and the columns are named by number.
    """
    rows = [(line, [cell.strip(PADDING) for cell in cells]) for line, cells in rows]
    rows = [row for row in rows if any(row[1])]
    body = [row for row in rows if not is_comment(row[1])][:ROWS_SEARCHED] or rows
    if not body:
        return Header([], 0, 0, [])
    groups = [{folded(name) for name in (ours, *others)} for ours, others in columns.items()]

    def known(row: Row) -> int:
        cells = set(map(folded, row[1]))
        return min(sum(not cells.isdisjoint(g) for g in groups), len(cells & set().union(*groups)))

    width = median_high(_filled(cells) for _, cells in body)
    candidates = [row for row in rows if row[0] <= body[-1][0]]
    best = max(candidates, key=lambda row: (known(row), not is_comment(row[1])))
    if known(best) < 2 and not (known(best) and width == 1 and best[0] <= body[:3][-1][0]):
        if _heads_a_vector([cells for _, cells in body]):
            return Header(body[0][1], body[0][0], known(body[0]), [])
        best = next(row for row in body if _filled(row[1]) >= min(width, 2))
    line, names = best
    above = [" ".join(filter(None, cells))[:40] for at, cells in body if at < line]
    above = [text for text in above if not is_comment([text])]
    later = [cells for at, cells in body if at > line]
    if known(best) or _stands_out(names, later):
        return Header(names, line, known(best), above)
    numbers = range(1, max(len(cells) for cells in [names, *later]) + 1)
    return Header(list(map(str, numbers)), line - 1, 0, above, guessed=True)


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _heads_a_vector(rows: list[list[str]]) -> bool:
    """R and pandas write one column as `,x` or `,0` above numbered rows."""
    first, *later = rows
    named = len(first) == 2 and not first[0] and re.fullmatch(r"0|\D+", first[1])
    return bool(named) and all(cells[0].isdecimal() for cells in later)


def _stands_out(first: list[str], later: list[list[str]]) -> bool:
    """Whether a row has no digit, above a column in which every cell has one."""
    if re.search(r"\d", "".join(first)):
        return False
    # In a short list, a gene called ATM may well come before BRCA1 and TP53.
    code = r"\d" if len(first) > 1 or len(later) >= 20 else r"^\d+$|:\d"
    columns = ([cell for cell in column if cell] for column in zip_longest(*later, fillvalue=""))
    return any(cells and all(re.search(code, cell) for cell in cells) for cells in columns)
