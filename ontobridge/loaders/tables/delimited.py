"""Delimited text. Arrow parses regular stretches, and the csv module the untidy ones."""

import csv
import io
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ontobridge.loaders.io.files import LONGEST_LINE, InputFile
from ontobridge.loaders.tables.header import ROWS_SEARCHED, Header, Row, find_header, is_comment
from ontobridge.loaders.tables.sheet import Batch, Names, Sheet, batch_of

DELIMITERS = {"\t": "TSV", ",": "CSV", ";": "CSV", "|": "CSV", " ": "text"}

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


def delimited_sheet(file: InputFile, columns: Names) -> Sheet:
    """A table whose delimiter and header are found from its first rows."""
    with closing(file.blocks()) as blocks:
        _, start = next(blocks, (1, ""))
    if start.startswith("#Format: "):  # HPO's files before 2023 spell out their header's tabs.
        start = start.removeprefix("#Format: ").replace("<tab>", "\t")
    trials = {delimiter: _trial(start, delimiter, columns) for delimiter in DELIMITERS}
    delimiter = max(trials, key=lambda delimiter: trials[delimiter][0])
    header = trials[delimiter][1]
    report = file.report(DELIMITERS[delimiter])
    header.count_in(report)
    layout = Layout(file, delimiter, len(header.names), skipped=header.line)
    return Sheet(header.names, layout.batches, report, header.guessed)


def fixed_sheet(file: InputFile, format: str, header: list[str], *, least: int) -> Sheet:
    """Tab-separated columns that a specification fixes, of which `least` must be there."""
    layout = Layout(file, "\t", len(header), least=least, format=format)
    return Sheet(header, layout.batches, file.report(format))


def _trial(start: str, delimiter: str, columns: Names) -> tuple[tuple[int, bool], Header]:
    """How well a delimiter fits: by the names that it finds, then by splitting rows evenly."""
    reader = csv.reader(io.StringIO(start), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    with suppress(csv.Error):
        content = ((reader.line_num, cells) for cells in reader if cells)
        for row in content:
            rows.append(row)
            if not is_comment(row[1]):
                rows.extend(islice(content, ROWS_SEARCHED))
                break
    header = find_header(rows, columns)
    body = [cells for _, cells in rows if any(cells) and not is_comment(cells)]
    fitting = sum(len(cells) == len(header.names) for cells in body)
    even = len(header.names) > 1 and 2 * fitting > len(body)
    named = header.known if header.known > 1 else 0
    if delimiter == " ":  # Labels have spaces too, so only a whole header speaks for it.
        return (named * (named == len(header.names)), False), header
    return (named, even), header


@dataclass(frozen=True)
class Layout:
    file: InputFile
    delimiter: str
    width: int
    skipped: int = 0  # lines before the data
    least: int = 0  # Only a format with fixed columns has it. Its rows may also be longer.
    format: str = ""

    def batches(self, positions: list[int]) -> Iterator[Batch]:
        for first, block in self.file.blocks(quoted=not self.least):
            start = 0
            while start < len(block) and (first <= self.skipped or self._remark(block, start)):
                start, first = block.index("\n", start) + 1, first + 1
            if block := block[start:]:
                yield self._regular(block, first, positions) or batch_of(
                    self._untidy(block, first), positions
                )

    def _remark(self, block: str, start: int) -> bool:
        return bool(self.least) and block[start] in "!#\n"

    def _regular(self, block: str, first: int, positions: list[int]) -> Batch | None:
        """Parse a block in which every line is one whole row, or give None."""
        data = block.encode()
        quoted = not self.least and '"' in block
        remarks = "#" in block and (block.startswith("# ") or "\n# " in block)
        if self.delimiter == " " or remarks or (quoted and not self._well_quoted(data)):
            return None
        width = block.count("\t", 0, block.index("\n")) + 1 if self.least else self.width
        if width < max(self.least, positions[-1] + 1):
            return None
        names = [str(position) for position in positions]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    column_names=list(map(str, range(width))),
                    use_threads=False,
                    block_size=len(data) + 1,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter, quote_char=quoted and '"', ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False,
                    include_columns=names,
                    column_types=dict.fromkeys(names, pa.string()),
                ),
            )
        except pa.ArrowInvalid:
            return None
        return Batch(table.columns, np.arange(first, first + len(table)))

    def _well_quoted(self, data: bytes) -> bool:
        ends = f"{self.delimiter}\\n"
        cell = f'"(?:[^"\\n]|"")*"| *(?:[^" {ends}][^{ends}]*)?'
        return pc.match_substring_regex(pa.scalar(data), f"^(?:(?:{cell})[{ends}])*$").as_py()

    def _untidy(self, block: str, first: int) -> list[Row]:
        rows = [row for row in self._split(block, first) if self._is_data(row[1])]
        for line, cells in rows:
            if len(cells) < self.least:
                raise self.file.error(
                    f"the row has {len(cells)} columns, and {self.format} needs {self.least}",
                    "Check that the file is not cut off, and that tabs separate its columns.",
                    line,
                )
            if not self.least and any(map(str.strip, cells[self.width :])):
                raise self.file.error(
                    f"the row has {len(cells)} cells, but the table has {self.width} columns",
                    f"Put a cell that holds {self.delimiter!r} in double quotes, or name every "
                    "column (in R, write with row.names=FALSE).",
                    line,
                )
        return rows

    def _is_data(self, cells: list[str]) -> bool:
        # An id may start with `#`, so in a full row of a plain table it takes a space as well.
        remark = is_comment(cells) and (
            self.least or len(cells) != self.width or cells[0][:2] == "# "
        )
        return not remark and any(map(str.strip, cells))

    def _split(self, block: str, first: int) -> list[Row]:
        if not self.least:
            rows: list[Row] = []
            reader = csv.reader(
                io.StringIO(block), delimiter=self.delimiter, skipinitialspace=True, strict=True
            )
            try:
                rows.extend((first + reader.line_num - 1, cells) for cells in reader)
                return rows
            except csv.Error as error:
                if self.delimiter != "\t":
                    raise self.file.error(
                        "a quoted cell does not end where its column does",
                        'Close the quotation mark, and write one inside a cell as "".',
                        rows[-1][0] + 1 if rows else first,
                    ) from error
        # Most writers of tab-separated text leave quotation marks as they are.
        return list(enumerate((line.split("\t") for line in block.split("\n")), first))
