"""Two taxonomies with the counts that link them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ontobridge.toolkit import progress
from ontobridge.toolkit.dataset import Dataset
from ontobridge.toolkit.mining.counting.contingency import concept_weight
from ontobridge.toolkit.mining.counting.counts import Counts
from ontobridge.toolkit.mining.scoring.relatives import ConceptCounts, strongest_partners
from ontobridge.toolkit.parallel import default_threads, threaded_map
from ontobridge.toolkit.reach import reach
from ontobridge.toolkit.sparse import Csr, Floats, Ints
from ontobridge.toolkit.taxonomy import Taxonomy


@dataclass(frozen=True, eq=False)
class Task:
    """A dataset with its counts, and what measures need to know about all of its concepts."""

    dataset: Dataset  # without objects where the database did the counting
    counts: Counts
    threads: int = field(default_factory=default_threads)
    # By the concepts that were tested, so that later searches need no second pass.
    q_by_level: dict[bytes, tuple[Floats, Floats]] = field(default_factory=dict, init=False)

    @property
    def left(self) -> Taxonomy:
        return self.dataset.left

    @property
    def right(self) -> Taxonomy:
        return self.dataset.right

    @property
    def n(self) -> int:
        return self.counts.n

    @property
    def antecedents(self) -> Ints:
        """The left concepts that co-occur with anything."""
        return np.flatnonzero(self.counts.index.work)

    @cached_property
    def largest_parent(self) -> Ints:
        """The objects of each antecedent's largest parent, and n for a root."""
        sizes = _largest(self.left.parents, self.counts.n_a)
        return np.where(sizes, sizes, self.n)

    @cached_property
    def used_children(self) -> Csr:
        """The children of each consequent that have objects."""
        return self.right.children.keep_columns(self.counts.n_b > 0)

    @cached_property
    def above_antecedents(self) -> Csr:
        return _closure(self.left.parents, self.counts.n_a)

    @cached_property
    def above_consequents(self) -> Csr:
        return _closure(self.right.parents, self.counts.n_b)

    @cached_property
    def rivals(self) -> tuple[Csr, Csr]:
        """What lies above each antecedent, and below each consequent, without mere repeats."""
        return (
            _without_repeats(self.left.parents, self.counts.n_a),
            _without_repeats(self.used_children, self.counts.n_b),
        )

    @cached_property
    def weights(self) -> tuple[Floats, Floats]:
        return _weights(self.left, self.counts.n_a), _weights(self.right, self.counts.n_b)

    @cached_property
    def best_strengths(self) -> tuple[Floats, Floats]:
        """Each concept's strength with its best partner. This takes a pass over all pairs."""
        counts, (weight_a, weight_b) = self.counts, self.weights
        columns = counts.index.concept_of
        sizes, weights = (
            ConceptCounts(self.n, counts.n_a, counts.n_b[columns]),
            (weight_a, weight_b[columns]),
        )
        best_a, best_b = np.zeros(len(self.left)), np.zeros(len(self.right))

        def scan(block: Ints) -> Floats:
            return strongest_partners(counts.index, block, sizes, weights, best_a)

        blocks = counts.blocks(self.antecedents, self.threads)
        with progress.step("Finding best partners", len(blocks)) as advance:
            for of_columns in threaded_map(scan, blocks, self.threads):
                best_b[columns] = np.maximum(best_b[columns], of_columns)
                advance(1)
        return best_a, best_b


def _weights(taxonomy: Taxonomy, sizes: Ints) -> Floats:
    return concept_weight(np.maximum(sizes, 1), _largest(taxonomy.children, sizes))


def _largest(relatives: Csr, sizes: Ints) -> Ints:
    largest = np.zeros_like(sizes)
    np.maximum.at(largest, relatives.row_numbers(), sizes[relatives.indices])
    return largest


def _without_repeats(steps: Csr, sizes: Ints) -> Csr:
    """The closure, less each concept that is one step short of another with the same objects."""
    starts, kept = steps.row_numbers(), np.ones(len(sizes), bool)
    kept[starts[sizes[starts] == sizes[steps.indices]]] = False
    return _closure(steps, sizes).keep_columns(kept)


def _closure(steps: Csr, sizes: Ints) -> Csr:
    """Each used concept, then what `steps` lead to, the nearest first."""
    return reach(Csr.from_lengths(sizes > 0, np.flatnonzero(sizes)), steps)
