"""Tab-separated text."""

from pathlib import Path
from typing import IO

from ontobridge.exports.contents import Batches
from ontobridge.exports.files import open_bytes
from ontobridge.exports.tables.delimited import write_delimited


def write_tsv(batches: Batches, stream: IO[bytes]) -> None:
    write_delimited(batches, stream, "\t")


def write_table(batches: Batches, path: Path) -> None:
    with open_bytes(path) as stream:
        write_tsv(batches, stream)
