"""A small real example: what human genes do, against where in the cell they do it.

The data is a slice of the Gene Ontology (2022-07-01) and its human annotations, by the Gene
Ontology Consortium, CC BY 4.0. It keeps the annotations from direct assays (IDA) of the genes
that have both a function and a component, and the terms above them.
"""

from pathlib import Path

TAXONOMY = Path(__file__).with_name("go-slice.obo.gz")
ANNOTATIONS = Path(__file__).with_name("human-slice.gaf.gz")
FUNCTION = "GO:0003674"
COMPONENT = "GO:0005575"
