"""Reachability over sparse rows, compiled. Cycles and any depth are fine."""

import numpy as np

from ontobridge.toolkit.compiled import kernel
from ontobridge.toolkit.sparse import Csr, Ints

ROWS_AT_ONCE = 200_000  # Short kernel calls let Ctrl-C through.


def reach(seeds: Csr, steps: Csr) -> Csr:
    """For each row of `seeds`, its members and all that `steps` lead to, once each, unsorted."""
    indptr = np.zeros(seeds.height + 1, np.int64)
    indices = np.empty(len(seeds.indices) + steps.height, np.int32)
    last_seen_in = np.full(steps.height, -1, np.int32)
    row = 0
    while row < seeds.height:
        if len(indices) - indptr[row] < steps.height:
            indices.resize(len(indices) * 3 // 2 + steps.height, refcheck=False)
        stop = min(row + ROWS_AT_ONCE, seeds.height)
        row = _fill_rows(seeds, steps, row, stop, Csr(indptr, indices), last_seen_in)
    indices.resize(indptr[-1], refcheck=False)
    return Csr(indptr, indices)


@kernel
def _fill_rows(seeds: Csr, steps: Csr, start: int, stop: int, out: Csr, last_seen_in: Ints) -> int:
    """Search breadth first, with the output as the queue, while a whole row is sure to fit."""
    for row in range(start, stop):
        head = end = out.indptr[row]
        if len(out.indices) - end < len(last_seen_in):
            return row
        for position in range(seeds.indptr[row], seeds.indptr[row + 1]):
            node = seeds.indices[position]
            if last_seen_in[node] != row:
                last_seen_in[node] = row
                out.indices[end] = node
                end += 1
        while head < end:
            current = out.indices[head]
            head += 1
            for position in range(steps.indptr[current], steps.indptr[current + 1]):
                node = steps.indices[position]
                if last_seen_in[node] != row:
                    last_seen_in[node] = row
                    out.indices[end] = node
                    end += 1
        out.indptr[row + 1] = end
    return stop
