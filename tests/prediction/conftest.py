"""A planted task: each left leaf `L<n>` brings the right leaf `R<n>` with a known chance."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from ontobridge import Taxonomy

LEAVES = 24


def tree(letter):
    """A root, groups of four leaves, and one leaf that is in two groups."""
    edges = [(f"{letter}{n}", f"{letter}g{n // 4}") for n in range(LEAVES)]
    edges += [(f"{letter}g{n}", letter) for n in range(LEAVES // 4)]
    return Taxonomy.from_edges([*edges, (f"{letter}0", f"{letter}g1")])


def chance(leaf):
    return (0.95, 0.7, 0.25)[leaf % 3]


class Planted(NamedTuple):
    left: Taxonomy
    right: Taxonomy
    a: pd.DataFrame
    b: pd.DataFrame


def plant(known, unknown):
    random, a, b = np.random.default_rng(0), [], []
    for number in range(known + unknown):
        name = f"known{number}" if number < known else f"new{number}"
        leaves = random.choice(LEAVES, 3, replace=False)
        a += [(name, f"L{leaf}") for leaf in leaves]
        if number < known:
            b += [(name, f"R{leaf}") for leaf in leaves if random.random() < chance(leaf)]
            b.append((name, f"R{random.integers(LEAVES)}"))
    tables = (
        pd.DataFrame(rows, columns=["object", "concept"]).drop_duplicates() for rows in (a, b)
    )
    return Planted(tree("L"), tree("R"), *tables)


@pytest.fixture(scope="session")
def planted():
    return plant(1200, 150)


@pytest.fixture(scope="session")
def small():
    return plant(100, 10)


@pytest.fixture
def files(small, tmp_path):
    """The small task as the arguments of a command."""
    paths = [tmp_path / f"{name}.tsv" for name in small._fields]
    for path, table in zip(
        paths, [small.left.to_frame(), small.right.to_frame(), *small[2:]], strict=True
    ):
        table.to_csv(path, sep="\t", index=False)
    return [*paths[:2], "-a", paths[2], "-b", paths[3]]
