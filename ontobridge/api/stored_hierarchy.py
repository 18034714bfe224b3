"""A taxonomy in Neo4j, whose Cypher queries stand in for the walks over arrays."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from ontobridge.toolkit.evaluation.extracts import Relatives
from ontobridge.toolkit.evaluation.matching import Closest, Links, Matches
from ontobridge.toolkit.sparse import Csr, Ints
from ontobridge.toolkit.taxonomy import Taxonomy

if TYPE_CHECKING:
    from ontobridge.api.store import Store

Query = Callable[[list[str]], Mapping[str, Sequence[str]]]


class StoredRelatives(Relatives):
    def __init__(self, store: "Store", name: str) -> None:
        super().__init__(store.taxonomy(name))
        self._queries = store._graph.hierarchy(name)
        self._cotopies: dict[bytes, Csr] = {}  # `sc` and `csc` ask for the same blocks.

    def children(self) -> Csr:
        return self._ask(self._queries.children, np.arange(len(self.taxonomy)))

    def ancestors(self, concepts: Ints) -> Csr:
        return self._ask(self._queries.ancestors, concepts)

    def descendants(self, concepts: Ints) -> Csr:
        return self._ask(self._queries.descendants, concepts)

    def cotopies(self, concepts: Ints) -> Csr:
        if (block := concepts.astype(np.int32).tobytes()) not in self._cotopies:
            self._cotopies[block] = self._ask(self._queries.cotopies, concepts)
        return self._cotopies[block]

    def _ask(self, query: Query, concepts: Ints) -> Csr:
        ids = [self.taxonomy.ids[concept] for concept in concepts]
        answers = query(ids)
        rows = [answers[concept] for concept in ids]
        members = self.taxonomy.numbers(chain.from_iterable(rows))
        return Csr.from_lengths([len(row) for row in rows], members)


def rescored(
    store: "Store",
    sides: Sequence[tuple[str | None, Taxonomy]],
    true: Links,
    found: Links,
    matches: Matches,
) -> Matches:
    """The same closest rules, with each CLA from Cypher on the sides that have a stored name."""

    def scored(closest: Closest, rules: Links, others: Links) -> Closest:
        partners = others.take(closest.partners)
        accuracies = [closest.antecedent_cla.copy(), closest.consequent_cla.copy()]
        for (name, taxonomy), *ends, cla in zip(sides, rules, partners, accuracies, strict=True):
            if name is not None:
                asked = (closest.partners >= 0) & (np.maximum(*ends) < len(taxonomy))
                ids = ([taxonomy.ids[concept] for concept in end[asked]] for end in ends)
                cla[asked] = store._graph.hierarchy(name).cla(zip(*ids, strict=True))
        return Closest(closest.partners, *accuracies)

    return Matches(scored(matches.of_true, true, found), scored(matches.of_found, found, true))
