"""Counting over shards of objects. Counts are integers, so the sums equal those of one machine."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np

from ontobridge.cluster.tasks import client_of, cores_of, in_order
from ontobridge.toolkit import progress
from ontobridge.toolkit.dataset import Dataset
from ontobridge.toolkit.mining.counting.counts import Counts, split_into_blocks
from ontobridge.toolkit.mining.counting.tally import Tally, TallyRow
from ontobridge.toolkit.sparse import Csr, Ints

OBJECTS_IN_A_SHARD = 500_000


@dataclass(frozen=True)
class _Shard:
    left: tuple[Csr, Csr]
    right: tuple[Csr, Csr]

    def index(self) -> Counts:
        nothing_excluded = Csr.from_pairs([], [], self.left[1].height)
        return Counts.of_annotations(self.left, self.right, nothing_excluded)


def count_on_cluster(scheduler: str, dataset: Dataset) -> Counts:
    left, right, objects, excluded = dataset.left, dataset.right, dataset.objects, dataset.excluded
    n = objects.left.height
    with client_of(scheduler) as client:
        wanted = max(cores_of(client), ceil(n / OBJECTS_IN_A_SHARD))
        parts = np.array_split(np.arange(n), min(n, wanted))
        shards = (
            _Shard(
                (objects.left.take(part), left.parents), (objects.right.take(part), right.parents)
            )
            for part in parts
        )
        indexes = [client.submit(shard.index, pure=False) for shard in shards]
        totals = client.gather(client.map(_totals, indexes, pure=False))
        n_a, n_b, work = (np.sum(column, axis=0) for column in zip(*totals, strict=True))
        blocks = split_into_blocks(np.flatnonzero(work), work, int(np.count_nonzero(n_b)))
        return Counts.of_tally(Tally(n, n_a, n_b, _rows(client, indexes, blocks)), excluded)


def _rows(client: Any, indexes: list[Any], blocks: list[Ints]) -> Iterator[TallyRow]:
    sums = (
        client.submit(sum, client.map(_count, indexes, block=block, pure=False), pure=False)
        for block in blocks
    )
    with progress.step("Counting on the cluster", len(blocks)) as advance:
        for block, total in zip(blocks, in_order(sums, cores_of(client)), strict=True):
            for a, start, stop in zip(block.tolist(), total.indptr, total.indptr[1:], strict=False):
                yield TallyRow(a, total.indices[start:stop], total.data[start:stop])
            advance(1)


def _totals(counts: Counts) -> tuple[Ints, Ints, Ints]:
    return counts.n_a, counts.n_b, counts.index.work


def _count(counts: Counts, block: Ints) -> Any:
    grouped = counts.pairs(block)
    matrix = grouped.consequents.to_scipy(len(counts.n_b))
    matrix.data[:] = grouped.n_ab
    return matrix
