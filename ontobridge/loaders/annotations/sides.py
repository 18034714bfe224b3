"""The files of a side, from being opened to being annotations."""

from collections.abc import Sequence

import pyarrow as pa

from ontobridge.loaders.annotations.meeting import Part, choose_objects, objects_of, tables_of
from ontobridge.loaders.annotations.object_lists import has_a_row_per_concept
from ontobridge.loaders.annotations.table import AnnotationTable
from ontobridge.toolkit.annotations import Annotations
from ontobridge.toolkit.taxonomy import Taxonomy


def choose_concepts(side: Sequence[Part], taxonomy: Taxonomy | None) -> None:
    for table in tables_of(side):
        table.choose_concepts(taxonomy)


def read_side(side: Sequence[Part], others: pa.StringArray | None = None) -> list[Annotations]:
    """`others` are the objects of the other side."""
    return [part if isinstance(part, Annotations) else part.annotations(others) for part in side]


def read_sides(left: Sequence[Part], right: Sequence[Part]) -> list[list[Annotations]]:
    """The concept columns must be chosen."""
    choose_objects(left, right)
    # Both are looked up first, since a table lets go of its cells once it is read.
    others = [
        objects_of(theirs) if any(map(_may_have_lists, tables_of(ours))) else None
        for ours, theirs in ((left, right), (right, left))
    ]
    return list(map(read_side, (left, right), others))


def _may_have_lists(table: AnnotationTable) -> bool:
    return has_a_row_per_concept(table.table(table.keys(quietly=True)).columns["concept"])
