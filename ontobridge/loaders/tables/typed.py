"""Tables whose cells have types: DataFrames, Parquet, xlsx and JSON. All become text."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.tables.header import ROWS_SEARCHED, Row, find_header
from ontobridge.loaders.tables.sheet import Batch, Names, Sheet, batch_of
from ontobridge.toolkit.cells import cell_text
from ontobridge.toolkit.report import LoadReport

BATCH_ROWS = 2**18


def frame_sheet(frame: pd.DataFrame, report: LoadReport | None = None) -> Sheet:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)

    def batches(positions: list[int]) -> Iterator[Batch]:
        for start in range(0, len(frame), BATCH_ROWS):
            part = frame.iloc[start : start + BATCH_ROWS]
            columns = [_series_text(part.iloc[:, position]) for position in positions]
            yield Batch(columns, np.arange(len(part)) + start + 1)

    return Sheet(list(map(str, frame.columns)), batches, report or LoadReport("DataFrame"))


def parquet_sheet(file: InputFile) -> Sheet:
    from pyarrow.parquet import ParquetFile

    with _unpacking(file, "Parquet") as stream:
        header = ParquetFile(stream).schema_arrow.names

    def batches(positions: list[int]) -> Iterator[Batch]:
        names, start = [header[position] for position in positions], 1
        with _unpacking(file, "Parquet") as stream:
            parquet = ParquetFile(stream, pre_buffer=False)
            for batch in parquet.iter_batches(BATCH_ROWS, columns=names, use_threads=False):
                columns = [_arrow_text(batch.column(name)) for name in names]
                yield Batch(columns, np.arange(len(batch)) + start)
                start += len(batch)

    return Sheet(header, batches, file.report("Parquet"))


def xlsx_sheet(file: InputFile, columns: Names) -> Sheet:
    """The worksheet whose header names most of the columns. Among equals, the first."""
    from openpyxl import load_workbook

    with _unpacking(file, "xlsx") as stream, warnings.catch_warnings(action="ignore"):
        book = load_workbook(io.BytesIO(stream.read()), read_only=True, data_only=True)
        pages = [page for page in book.worksheets if page.sheet_state == "visible"]
        headers = {page: find_header(_rows(page, 2 * ROWS_SEARCHED), columns) for page in pages}
        page = max(pages, key=lambda page: (headers[page].known, bool(headers[page].names)))
        header = headers.pop(page)
        rows = [row for row in _rows(page, None) if row[0] > header.line]
    report = file.report("xlsx")
    header.count_in(report)
    others = [other.title for other in headers if headers[other].known >= max(header.known, 1)]
    report.leave_out("other worksheets", len(others), others)
    return Sheet(header.names, lambda at: iter([batch_of(rows, at)]), report, header.guessed)


@contextmanager
def _unpacking(file: InputFile, format: str) -> Iterator[Any]:
    with file.binary() as stream:
        try:
            yield stream
        except Exception as error:  # These libraries raise whatever a damaged file leads to.
            cause = f"cannot be read as {format} ({str(error).strip()[:200]})"
            raise file.error(cause, "Save it again, or export it as CSV.") from error


def _rows(page: Any, most: int | None) -> list[Row]:
    page.reset_dimensions()  # Some programs write wrong ones.
    rows = enumerate(page.iter_rows(max_row=most), 1)
    return [(line, [_shown(cell) for cell in cells]) for line, cells in rows]


def _shown(cell: Any) -> str:
    """A code such as 0111 is often the number 111 in the format 0000."""
    text = cell_text(cell.value)
    padded = cell.data_type == "n" and text.isdigit() and not cell.number_format.strip("0")
    return text.zfill(len(cell.number_format)) if padded else text


def _series_text(series: pd.Series) -> pa.StringArray:
    try:
        return _arrow_text(pa.array(series, from_pandas=True))
    except (pa.ArrowException, OverflowError, UnicodeError):  # Cells of mixed types
        return pa.array(map(cell_text, series), pa.string())


def _arrow_text(column: pa.Array) -> pa.StringArray:
    if pa.types.is_nested(column.type):
        return pa.array(map(cell_text, column.to_pylist()), pa.string())
    if pa.types.is_floating(column.type):
        # One missing value turns a column of whole ids into floats.
        column = pc.if_else(pc.is_nan(column), None, column)
        with suppress(pa.ArrowInvalid):
            column = column.cast(pa.int64())
    return column.cast(pa.string()).fill_null("")
