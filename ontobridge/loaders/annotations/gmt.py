"""GMT gene sets: on each line a concept, a description, and the concept's objects."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa

from ontobridge.loaders.annotations.columns import chosen
from ontobridge.loaders.annotations.table import from_table
from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.options import AnnotationOptions
from ontobridge.loaders.tables.sheet import Batch, Sheet
from ontobridge.toolkit.annotations import Annotations
from ontobridge.toolkit.cells import LIST_SEPARATOR

HEADER = ["name", "description", "id", "concept"]
OBJECTS = HEADER.index("id")
SETS_IN_BATCH = 2000
# Enrichr writes `apoptosis (GO:0006915)`, and EnrichmentMap `APOPTOSIS%GOBP%GO:0006915`.
_ID_IN_NAME = re.compile(r".*\(([A-Za-z]+:\d+)\)|[^%]*%[^%]*%([^%]+)")


def read_annotations(file: InputFile, options: AnnotationOptions) -> Annotations:
    report = file.report("GMT")

    def batches(positions: list[int]) -> Iterator[Batch]:
        lines = file.lines()
        while some := list(islice(lines, SETS_IN_BATCH)):
            sets = [_parsed(file, number, line) for number, line in some]
            empty = [cells[0] for cells in sets if not cells[OBJECTS]]
            report.leave_out("empty sets", len(empty), empty)
            members = pa.array([cells[OBJECTS] for cells in sets], pa.list_(pa.string()))
            rows = members.value_parent_indices()
            columns = [
                members.values if at == OBJECTS else pa.array([s[at] for s in sets]).take(rows)
                for at in positions
            ]
            yield Batch(columns, np.array([number for number, _ in some])[rows])

    sheet = Sheet(HEADER, batches, report)
    positions = {"object": OBJECTS, "concept": chosen(sheet, options.concept_column or "concept")}
    return from_table(sheet.read(positions), options.separator or LIST_SEPARATOR, {})


def _parsed(file: InputFile, number: int, line: str) -> tuple[str, str, list[str], str]:
    if "\t" not in line and len(line.replace(",", " ").split()) > 20:
        raise file.error("the line has no tabs", "Separate its columns with tabs.", number)
    name, description, *objects = [*map(str.strip, line.split("\t")), ""]
    found = _ID_IN_NAME.fullmatch(name)
    concept = found[found.lastindex or 0] if found else name
    return name, description, list(filter(None, objects)), concept
