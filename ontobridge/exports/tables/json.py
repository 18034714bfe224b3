"""JSON: a table as rows after its provenance, or all of a result that has several tables."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ontobridge.exports.contents import Batches, peek
from ontobridge.exports.files import open_text
from ontobridge.exports.json_text import to_json
from ontobridge.exports.tables.delimited import slices

if TYPE_CHECKING:
    from ontobridge.toolkit.evaluation.benchmark import Benchmark
    from ontobridge.toolkit.evaluation.comparison import Comparison


def write_table(batches: Batches, path: Path) -> None:
    """One row to a line, after the provenance."""
    first, batches = peek(batches)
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


def write_benchmark(result: "Benchmark | Comparison", path: Path) -> None:
    with open_text(path) as stream:
        stream.write(to_json(result.to_json()) + "\n")


write_comparison = write_benchmark
