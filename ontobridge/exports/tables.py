"""Tables as TSV, CSV, JSON, Parquet or xlsx."""

import io
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
from xopen import xopen

from ontobridge.exports.delimited import slices, write_delimited
from ontobridge.exports.files import replacing
from ontobridge.exports.json_text import to_json
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.report import log

Batches = Iterable[pd.DataFrame]

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")


def write_tsv(batches: Batches, stream: IO[bytes]) -> None:
    write_delimited(batches, stream, "\t")


def write_table(batches: Batches, path: str | PathLike[str]) -> None:
    """Write in the format of the extension. Provenance is the first batch's `attrs`."""
    write = TABLE_WRITERS[extension(path, TABLE_WRITERS)]
    with replacing(Path(path)) as scratch:
        write(*peek(batches), scratch)


def extension(path: str | PathLike[str], known: Collection[str]) -> str:
    """The longest known ending, under that of any compression. A device takes TSV."""
    name = Path(Path(path).name.lower())
    compressed = name.suffix in COMPRESSIONS
    stem = name.stem if compressed else name.name
    endings = [ending for ending in known if stem.endswith(ending)]
    if not endings and (Path(path).is_char_device() or Path(path).is_fifo()):
        return ".tsv"
    if not endings:
        cause, fix = "its extension names no format that fits", f"Use one of {', '.join(known)}."
        raise OntobridgeError(cause, fix=fix, source=path)
    if compressed and endings[0] in (".parquet", ".xlsx"):
        cause = f"{endings[0]} is compressed already"
        raise OntobridgeError(cause, fix=f"Drop the {name.suffix}.", source=path)
    return max(endings, key=len)


def peek(batches: Batches) -> tuple[pd.DataFrame, Iterator[pd.DataFrame]]:
    """The first batch, and all of them."""
    rest = iter(batches)
    first = next(rest)
    return first, chain([first], rest)


def open_bytes(path: Path) -> IO[bytes]:
    """Compressed, if the name says so."""
    kind: Any = path.suffix.lower()[1:] if path.suffix.lower() in COMPRESSIONS else None
    return xopen(path, "wb", threads=0, format=kind) if kind else path.open("wb")


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    with io.TextIOWrapper(open_bytes(path), "utf-8", "backslashreplace", newline="\n") as stream:
        yield stream


def _tsv(first: pd.DataFrame, batches: Batches, path: Path) -> None:
    with open_bytes(path) as stream:
        write_tsv(batches, stream)


def _csv(first: pd.DataFrame, batches: Batches, path: Path) -> None:
    with open_bytes(path) as stream:
        write_delimited(_warning_of_formulas(batches), stream, ",")


def _warning_of_formulas(batches: Batches) -> Iterator[pd.DataFrame]:
    """CSV cannot mark a cell as text, and a guard such as `'` would change it for programs."""
    found = None
    for batch in batches:
        for _, column in batch.select_dtypes(exclude=["number", "bool"]).items():
            if found is None:
                texts = pd.Series(column.astype(str).unique(), dtype=str)
                found = next(iter(texts[texts.str.match(r"[=+@-].", na=False)]), None)
        yield batch
    if found:
        log.warning("A spreadsheet would take %r for a formula. For one, write .xlsx.", found)


def _json(first: pd.DataFrame, batches: Batches, path: Path) -> None:
    """One row to a line, after the provenance."""
    names = list(map(str, first.columns))
    opening = to_json({**first.attrs, "columns": names}).removesuffix("\n}")
    with open_text(path) as stream:
        stream.write(f'{opening},\n  "rows": [')
        comma = ""
        for part in chain.from_iterable(map(slices, batches)):
            for values in zip(*(column.tolist() for _, column in part.items()), strict=True):
                row = to_json(dict(zip(names, values, strict=True)), indent=None)
                stream.write(f"{comma}\n    {row}")
                comma = ","
        stream.write("\n  ]\n}\n")


def _parquet(first: pd.DataFrame, batches: Batches, path: Path) -> None:
    from pyarrow.parquet import ParquetWriter

    fields = pa.Schema.from_pandas(pd.DataFrame(first), preserve_index=False)
    plain = [f.with_type(pa.string()) if _is_text(f.type) else f for f in fields]
    # pandas restores `attrs` from this key.
    schema = pa.schema(plain, {"PANDAS_ATTRS": to_json(first.attrs, indent=None)})
    with path.open("wb") as stream, ParquetWriter(stream, schema, compression="zstd") as writer:
        for part in chain.from_iterable(map(slices, batches)):
            table = pa.Table.from_pandas(part, preserve_index=False, nthreads=1)
            writer.write_table(table.cast(schema))


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.null(), pa.large_string()) or pa.types.is_dictionary(kind)


def _xlsx(first: pd.DataFrame, batches: Batches, path: Path) -> None:
    from ontobridge.exports.xlsx import write_xlsx

    write_xlsx(first, batches, path)


TABLE_WRITERS: dict[str, Callable[[pd.DataFrame, Batches, Path], None]] = {
    ".tsv": _tsv,
    ".txt": _tsv,
    ".csv": _csv,
    ".json": _json,
    ".parquet": _parquet,
    ".xlsx": _xlsx,
}
