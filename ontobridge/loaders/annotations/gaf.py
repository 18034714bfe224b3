"""GAF 2.0 to 2.2, the Gene Ontology's annotation file."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from ontobridge.loaders.annotations.columns import chosen
from ontobridge.loaders.annotations.table import OtherKeys, from_table
from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.options import AnnotationOptions
from ontobridge.loaders.tables.delimited import fixed_sheet
from ontobridge.loaders.tables.sheet import Sheet, names
from ontobridge.toolkit.annotations import Annotations

GAF = names("""db id symbol qualifier concept reference evidence with aspect name synonyms type
    taxon date assigned_by extension product_form""")


def read_annotations(file: InputFile, options: AnnotationOptions) -> Annotations:
    sheet = with_curie(fixed_sheet(file, "GAF", GAF, least=15))
    return read_associations(file, sheet, options, label="symbol")


def with_curie(sheet: Sheet) -> Sheet:
    def curies(databases: pa.Array, ids: pa.Array) -> pa.Array:
        return pc.binary_join_element_wise(databases, ids, ":")

    return sheet.with_column("curie", ["db", "id"], curies)


def read_associations(
    file: InputFile, sheet: Sheet, options: AnnotationOptions, **details: str
) -> Annotations:
    """`details` maps our names for more columns to those of the format."""
    if date := re.search(r"(?im)^! *(?:date[- ]generated|generated):\s*(\d\S*)", file.opening):
        sheet.report.version = date[1]
    columns = {
        "object": options.object_column or "id",
        "concept": options.concept_column or "concept",
        "evidence": "evidence",
        "qualifiers": "qualifier",
        **({"source": "reference"} if options.with_sources else {}),
        **details,
    }
    positions = {role: chosen(sheet, name) for role, name in columns.items()}
    keys = {name: at for at, name in enumerate(sheet.header) if name in ("id", "symbol", "curie")}
    others = {name: at for name, at in keys.items() if at != positions["object"]}
    return from_table(sheet.read(positions), options.separator, OtherKeys(sheet, others))
