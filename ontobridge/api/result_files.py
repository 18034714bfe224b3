"""Writing a benchmark or a comparison, in the format that the file's extension names."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

from ontobridge.exports.files import replacing
from ontobridge.exports.json_text import to_json
from ontobridge.exports.report import REPORT
from ontobridge.exports.tables import TABLE_WRITERS, extension, open_text, write_table
from ontobridge.loaders.files import PathLike


class Result(Protocol):
    def to_frame(self) -> pd.DataFrame: ...

    def to_json(self) -> Any: ...


def _write_table(result: Result, path: Path) -> None:
    write_table([result.to_frame()], path)


def _write_json(result: Result, path: Path) -> None:
    with replacing(path) as scratch, open_text(scratch) as stream:
        stream.write(to_json(result.to_json()) + "\n")


# A table holds a result's main table, and the formats after them hold all of it.
RESULT_WRITERS: dict[str, Callable[[Any, Path], None]] = {
    **dict.fromkeys(TABLE_WRITERS, _write_table),
    ".json": _write_json,
}


def is_report(output: PathLike | None) -> bool:
    return output is not None and extension(output, [*RESULT_WRITERS, REPORT]) == REPORT


def writer_for(
    output: PathLike | None, report: Callable[[Any, Path], None]
) -> Callable[[Result], None]:
    """Choose the writer before the work is done, so that a wrong extension costs no time."""
    if output is None:
        return lambda result: None
    write = report if is_report(output) else RESULT_WRITERS[extension(output, RESULT_WRITERS)]
    return lambda result: write(result, Path(output))
