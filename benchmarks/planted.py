"""A seeded generator of two annotated taxonomies with planted links."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

LINKED_SHARE = 0.6  # of the objects of a planted antecedent that get its consequent


def generate(folder, objects, left=264, right=96_472, links=100, seed=0):
    """Write the four files of a task. Returns their paths and the set of planted links.

    Each concept has a random earlier one as its parent, and 5% have a second. Each object has
    one or two left concepts and three right ones, the latter with Zipf frequencies.
    """
    random = np.random.default_rng(seed)
    names = ("left", "right", "left-annotations", "right-annotations")
    paths = [Path(folder, f"{name}.tsv") for name in names]
    ends = []
    for path, prefix, size in ((paths[0], "L", left), (paths[1], "R", right)):
        children = np.concatenate([np.arange(1, size), random.integers(1, size, size // 20)])
        parents = (random.random(len(children)) * children).astype(np.int64)
        _write(path, id=_ids(prefix, children), parent=_ids(prefix, parents))
        ends.append(random.choice(np.setdiff1d(children, parents), links, replace=False))

    owners = np.concatenate([np.arange(objects), random.integers(0, objects, objects // 2)])
    concepts = random.integers(0, left, len(owners))
    _write(paths[2], object=_ids("o", owners), concept=_ids("L", concepts))

    partner = np.full(left, -1)
    partner[ends[0]] = ends[1]
    linked = (partner[concepts] >= 0) & (random.random(len(owners)) < LINKED_SHARE)
    zipf = random.permutation(right)[(right ** random.random(3 * objects)).astype(np.int64) - 1]
    owners = np.concatenate([np.repeat(np.arange(objects), 3), owners[linked]])
    concepts = np.concatenate([zipf, partner[concepts[linked]]])
    _write(paths[3], object=_ids("o", owners), concept=_ids("R", concepts))
    return paths, {(f"L{a}", f"R{b}") for a, b in zip(*ends, strict=True)}


def _ids(prefix, numbers):
    return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")


def _write(path, **columns):
    with path.open("wb") as file:
        file.write(("\t".join(columns) + "\n").encode())
        options = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
        csv.write_csv(pa.table(columns), file, options)
