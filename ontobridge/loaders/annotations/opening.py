"""Opening annotations of any format."""

import pandas as pd

from ontobridge.loaders.annotations import gmt
from ontobridge.loaders.annotations.sides import Part
from ontobridge.loaders.annotations.table import AnnotationTable
from ontobridge.loaders.formats import format_of, reader
from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.options import AnnotationOptions


def open_annotations(source: InputFile | pd.DataFrame, options: AnnotationOptions) -> Part:
    """A format that fixes its columns is read at once. A table waits for what else is known."""
    if isinstance(source, InputFile):
        if format := format_of(source):
            if format.name == "RDF" and options.rows_wanted():
                fix = "Choose triples by their predicate, which is the concept column."
                raise source.error("triples have no columns to filter rows by", fix)
            return reader(source, "annotations")(source, options)
        by_hand = options.object_column is not None
        if not by_hand and gmt.looks_like_sets(source):
            return gmt.read_annotations(source, options)
    return AnnotationTable(source, options)
