"""Tasks for `predict`, `audit` and `crosswalk`, and their scoring, apart from the product's."""

import zlib
from typing import NamedTuple

import numpy as np
import pandas as pd

import ontobridge
from benchmarks.harness import GO_HPO, SHARED

FILES = ("left", "right", "left-annotations", "right-annotations")


class Task(NamedTuple):
    """The first four arguments of a command. The annotations are tables `object concept`."""

    left: ontobridge.Taxonomy
    right: ontobridge.Taxonomy
    a: pd.DataFrame
    b: pd.DataFrame


def read_task(name):
    """Only the objects that are annotated on both sides."""
    paths = GO_HPO if name == "go-hpo" else [SHARED / f"data/{name}/{f}.tsv.gz" for f in FILES]
    left, right = map(ontobridge.read_taxonomy, paths[:2])
    a, b = (
        ontobridge.read_annotations(path).resolve(taxonomy).to_frame()[["object", "concept"]]
        for path, taxonomy in zip(paths[2:], (left, right), strict=True)
    )
    if name == "go-hpo":
        right = right.branch(["HP:0000118"])
        b = b[b.concept.isin(right.ids)]
    a, b = a[a.object.isin(b.object)], b[b.object.isin(a.object)]
    return Task(left, right, *(side.drop_duplicates(ignore_index=True) for side in (a, b)))


def is_held_out(objects):
    return np.array([zlib.crc32(name.encode()) % 5 == 0 for name in objects])


def inherited(annotations, taxonomy):
    """The table with the ancestors of each concept too."""
    above = taxonomy.ancestor_rows(taxonomy.numbers(annotations.concept))
    columns = {
        "object": annotations.object.to_numpy()[above.row_numbers()],
        "concept": np.array(taxonomy.ids, object)[above.indices],
    }
    return pd.DataFrame(columns).drop_duplicates(ignore_index=True)


def among(rows, others):
    """Flag the rows whose object and concept are a row of the others."""
    keys = ["object", "concept"]
    return pd.MultiIndex.from_frame(rows[keys]).isin(pd.MultiIndex.from_frame(others[keys]))
