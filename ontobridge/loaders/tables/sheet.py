"""A table before and after its cells are read, whatever kind of file holds it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ontobridge.loaders.io.files import as_typed
from ontobridge.loaders.tables.coding import join_blocks
from ontobridge.toolkit.annotations import Coded
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.identifiers import from_iri
from ontobridge.toolkit.report import LoadReport
from ontobridge.toolkit.sparse import Flags, Floats, Ints

Names = Mapping[str, Sequence[str]]  # our name for a column -> its other usual names

MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n", "<na>"})
PADDING = " \t\n\r\u00a0\u200b\ufeff\u2009\u202f\u3000"


class Batch(NamedTuple):
    columns: list[pa.StringArray]
    lines: Ints


def names(text: str) -> list[str]:
    """A list of column names that is written as words."""
    return text.split()


def folded(name: str) -> str:
    """A column's name without case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


@dataclass
class Table:
    """Chosen columns as text, with no padding and no blank rows."""

    columns: dict[str, Coded]
    lines: Ints
    report: LoadReport

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def texts(self, name: str) -> list[str]:
        column = self.columns[name]
        return column.values.to_numpy(zero_copy_only=False)[column.codes].tolist()

    def ids(self, name: str) -> list[str]:
        return [from_iri(text) for text in self.texts(name)]

    def numbers(self, name: str) -> Floats:
        """Decimal commas and percentages are understood. A missing value is NaN."""
        column = self.columns[name]
        numbers = np.full(len(column.values), np.nan)
        for code, text in zip(*_used(column), strict=True):
            if text.lower() not in MISSING:
                try:
                    number = float(text.replace(",", ".").replace("−", "-").removesuffix("%"))
                except ValueError:
                    fix = "Write it like 0.25, or leave the cell empty."
                    cause = f"the {name} {text!r} is not a number"
                    raise self.error(column.codes == code, cause, fix) from None
                numbers[code] = number / 100 if text.endswith("%") else number
        return numbers[column.codes]

    def restore_whole_numbers(self, name: str) -> None:
        """pandas and R write the id 12 as 12.0 throughout a column that has a gap."""
        codes, values = self.columns[name]

        def fits(texts: pa.StringArray) -> bool:
            return pc.match_substring_regex(texts, r"^(\d+\.0|NA|NaN|nan|)$").false_count == 0

        if fits(values[:100]) and fits(values) and pc.ends_with(values, ".0").true_count:
            self.report.notice("ids lose a trailing .0", len(values))
            whole = pc.replace_substring_regex(values, r"\.0$|^\D+$", "")
            self.columns[name] = Coded.of(whole).take(codes)

    def equal(self, name: str, text: str) -> Flags:
        column = self.columns[name]
        return column.codes == pc.index(column.values, text).as_py()

    def take(self, rows: Flags | Ints) -> "Table":
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return Table(columns, self.lines[rows], self.report)

    def leave_out(self, rows: Flags, what: str) -> "Table":
        if not rows.any():
            return self
        self.report.leave_out(what, rows.sum(), (f"line {line}" for line in self.lines[rows]))
        return self.take(~rows)

    def error(self, rows: Flags, cause: str, fix: str) -> OntobridgeError:
        """An error at the first flagged row."""
        line = int(self.lines[rows][0])
        return OntobridgeError(cause, fix=fix, source=self.report.source, line=line)

    def to_frame(self) -> pd.DataFrame:
        return pa.table({name: c.decode() for name, c in self.columns.items()}).to_pandas()


@dataclass(frozen=True)
class Sheet:
    """A table whose header is known. Its cells are read on demand, by position."""

    header: list[str]
    batches: Callable[[list[int]], Iterator[Batch]]
    report: LoadReport
    guessed: bool = False  # The header has no known name, so it may be a row of data.

    def find(self, names: Iterable[str]) -> int | None:
        """The position of the column with the earliest of these names."""
        header = [folded(name) for name in self.header]
        for name in filter(None, map(folded, names)):
            if header.count(name) > 1:
                twice = self.header[header.index(name)]
                raise self.error(f"several columns are named {twice!r}", "Rename all but one.")
            if name in header:
                return header.index(name)
        return None

    def find_all(self, columns: Names) -> dict[str, int]:
        """No column is found twice: an earlier key has the first pick."""
        found: dict[str, int] = {}
        for name, others in columns.items():
            taken = {folded(self.header[position]) for position in found.values()}
            position = self.find(n for n in (name, *others) if folded(n) not in taken)
            if position is not None:
                found[name] = position
        return found

    def error(self, cause: str, fix: str) -> OntobridgeError:
        return OntobridgeError(cause, fix=fix, source=self.report.source)

    def describe(self) -> str:
        shown = [name[:40] for name in self.header[:20] if name]
        return ", ".join(shown + ["..."] * (len(self.header) > 20))

    def with_column(
        self, name: str, inputs: list[str], compute: Callable[..., pa.Array]
    ) -> "Sheet":
        """Add a column that is computed from others."""
        added, needed = len(self.header), [self.header.index(input_) for input_ in inputs]

        def batches(positions: list[int]) -> Iterator[Batch]:
            stored = sorted({*positions, *(needed if added in positions else ())} - {added})
            for batch in self.batches(stored):
                columns = dict(zip(stored, batch.columns, strict=True))
                if added in positions:
                    columns[added] = compute(*(columns[position] for position in needed))
                yield Batch([columns[position] for position in positions], batch.lines)

        return replace(self, header=[*self.header, name], batches=batches)

    def read(self, positions: Mapping[str, int]) -> Table:
        distinct = sorted(set(positions.values()))
        parts: dict[int, list[Coded]] = {position: [Coded.of([])] for position in distinct}
        lines = [np.empty(0, np.uint32)]
        for batch in self.batches(distinct):
            lines.append(batch.lines.astype(np.uint32))
            for position, cells in zip(distinct, batch.columns, strict=True):
                codes, values = Coded.of(cells)
                parts[position].append(Coded(codes, _tidied(values)))
        # Joining also merges the values that trimming made equal.
        joined = {position: join_blocks(parts.pop(position)) for position in distinct}
        pa.default_memory_pool().release_unused()
        columns = {name: joined[position] for name, position in positions.items()}
        table = Table(columns, np.concatenate(lines), self.report)
        if (blank := _every(table.equal(name, "") for name in columns)).any():
            table = table.take(~blank)
        if len(distinct) < 2:
            return table
        repeated = _every(table.equal(name, self.header[at]) for name, at in positions.items())
        return table.leave_out(repeated, "repeats of the header")


def _tidied(values: pa.StringArray) -> pa.StringArray:
    values = pc.utf8_trim(values, PADDING)
    if pc.string_is_ascii(values).false_count == 0:
        return values
    odd = pc.match_substring_regex(values, "[\\p{M}\u00a0]")
    mended = [as_typed(text) for text in values.filter(odd).to_pylist()]
    return pc.replace_with_mask(values, odd, pa.array(mended, pa.string()))


def _every(flags: Iterable[Flags]) -> Flags:
    return reduce(np.logical_and, flags)


def _used(column: Coded) -> tuple[list[int], list[str]]:
    codes = np.flatnonzero(column.used())
    return codes.tolist(), column.values.take(codes).to_pylist()


def batch_of(rows: Sequence[tuple[int, Sequence[str]]], positions: list[int]) -> Batch:
    """From numbered rows, which may be short."""
    columns = [
        pa.array([row[at] if at < len(row) else "" for _, row in rows], pa.string())
        for at in positions
    ]
    return Batch(columns, np.array([line for line, _ in rows], np.int64))
