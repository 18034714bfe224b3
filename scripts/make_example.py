"""Cut the bundled example out of GO and a human GAF: `python scripts/make_example.py OBO GAF`."""

import gzip
import sys

import numpy as np
from xopen import xopen

import ontobridge
from ontobridge import example

CREDIT = "A slice of the Gene Ontology and its annotations. Gene Ontology Consortium, CC BY 4.0."


def write(path, lines):
    path.write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))


def main(obo, gaf):
    go = ontobridge.read_taxonomy(obo)
    with xopen(gaf) as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines if not line.startswith("!")]
    rows = [row for row in rows if row[6] == "IDA" and row[8] in "FC" and row[4] in go.index]
    genes = set.intersection(*({row[1] for row in rows if row[8] == aspect} for aspect in "FC"))
    rows = sorted({(*row[:9], "", *row[10:]) for row in rows if row[1] in genes})
    write(example.ANNOTATIONS, ["!gaf-version: 2.2", f"!{CREDIT}", *map("\t".join, rows)])

    stanzas = ["format-version: 1.2", f"data-version: {go.report.version}", f"remark: {CREDIT}"]
    for term in np.unique(go.ancestor_rows(go.numbers({row[4] for row in rows})).indices):
        stanzas += ["", "[Term]", f"id: {go.ids[term]}", f"name: {go.labels[term]}"]
        stanzas += [f"is_a: {go.ids[parent]}" for parent in go.parent_rows.row(term)]
    write(example.TAXONOMY, stanzas)


if __name__ == "__main__":
    main(*sys.argv[1:])
