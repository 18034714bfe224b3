"""GMT gene sets: on each line a concept, a description, and the concept's objects."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ontobridge.loaders.annotation_columns import AnnotationOptions, chosen
from ontobridge.loaders.annotation_table import from_table
from ontobridge.loaders.files import InputFile
from ontobridge.loaders.sheet import Batch, Sheet
from ontobridge.loaders.typed_tables import LIST_SEPARATOR
from ontobridge.toolkit.annotations import Annotations

HEADER = ["name", "description", "id", "concept"]
# Enrichr writes `apoptosis (GO:0006915)`, and EnrichmentMap `APOPTOSIS%GOBP%GO:0006915`.
_ID_IN_NAME = re.compile(r".*\(([A-Za-z]+:\d+)\)|[^%]*%[^%]*%([^%]+)")


def read_annotations(file: InputFile, options: AnnotationOptions) -> Annotations:
    report = file.report("GMT")

    def batches(positions: list[int]) -> Iterator[Batch]:
        for number, line in file.lines():
            name, description, *objects = [*line.split("\t"), ""]
            if "\t" not in line and len(line.replace(",", " ").split()) > 20:
                raise file.error("the line has no tabs", "GMT separates with tabs.", number)
            if not (objects := [id_ for id_ in objects if id_.strip()]):
                report.leave_out("empty sets", 1, [name])
                continue
            found = _ID_IN_NAME.fullmatch(name.strip())
            cells = [name, description, objects, found[found.lastindex or 0] if found else name]
            columns = [cells[at] if at == 2 else [cells[at]] * len(objects) for at in positions]
            yield Batch([pa.array(c, pa.string()) for c in columns], np.full(len(objects), number))

    sheet = Sheet(HEADER, batches, report)
    positions = {"object": 2, "concept": chosen(sheet, options.concept_column or "concept")}
    return from_table(sheet.read(positions), options.separator or LIST_SEPARATOR, {})
