"""How two concepts of one taxonomy are related."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ontobridge.api.reading import TaxonomySource, read_taxonomy
from ontobridge.toolkit.evaluation.extracts import Relatives
from ontobridge.toolkit.evaluation.lineage import Lineage, distance
from ontobridge.toolkit.sparse import Ints
from ontobridge.toolkit.taxonomy import Taxonomy

if TYPE_CHECKING:
    from ontobridge.api.store import Store


@dataclass(frozen=True)
class Relation:
    """The result of `relate`. Concepts are ids, and lists of them are sorted."""

    first: str
    second: str
    least_common_subsumers: list[str]
    distance: int | None  # the fewest edges, followed either way; None if no path joins them
    cla: float
    depths: dict[str, int]  # of the two concepts and their subsumers
    upward_cotopies: dict[str, list[str]]  # of each of the two: all above it
    cotopies: dict[str, list[str]]  # of each of the two: itself, and all above and below it
    labels: dict[str, str]  # of the concepts in `depths`


def relate(
    taxonomy: TaxonomySource,
    first: str,
    second: str,
    *,
    store: "Store | None" = None,
    **reading_options: Any,
) -> Relation:
    """The least common subsumers, distance, depths, CLA and cotopies of two concepts.

    Name each by its id or its label. With `store`, the taxonomy is a name in Neo4j, and Cypher
    gives the answers. `reading_options` are those of `read_taxonomy`.

    >>> bones = Taxonomy.from_edges([("marrow", "bone"), ("osteoclast", "bone"), ("bone", "cell")])
    >>> related = relate(bones, "marrow", "osteoclast")
    >>> related.least_common_subsumers, related.distance, related.cla
    (['bone'], 2, 0.5)
    """
    graph = store.taxonomy(str(taxonomy)) if store else read_taxonomy(taxonomy, **reading_options)
    first, second = (graph.ids[graph.number(concept)] for concept in (first, second))
    if store is None:
        answers = _from_arrays(graph, first, second)
    else:
        answers = _from_cypher(store._graph.hierarchy(str(taxonomy)), first, second)
    labels = {concept: graph.labels[graph.index[concept]] for concept in answers["depths"]}
    return Relation(first, second, **answers, labels=labels)


def _from_arrays(taxonomy: Taxonomy, *pair: str) -> dict[str, Any]:
    def ids(concepts: Ints) -> list[str]:
        return [taxonomy.ids[concept] for concept in np.sort(concepts)]

    numbers = taxonomy.numbers(pair)
    lineage = Lineage(taxonomy, numbers)
    subsumers = ids(lineage.least_common_subsumers(*numbers))
    above, cotopies = taxonomy.ancestors(numbers), Relatives(taxonomy).cotopies(numbers)
    return {
        "least_common_subsumers": subsumers,
        "distance": distance(taxonomy, *numbers),
        "cla": lineage.cla(numbers[0], numbers[1:]).item(),
        "depths": {id_: lineage.depth(taxonomy.index[id_]) for id_ in (*pair, *subsumers)},
        "upward_cotopies": {id_: ids(above.row(row)[1:]) for row, id_ in enumerate(pair)},
        "cotopies": {id_: ids(cotopies.row(row)) for row, id_ in enumerate(pair)},
    }


def _from_cypher(queries: Any, *pair: str) -> dict[str, Any]:
    [subsumers] = queries.least_common_subsumers([pair])
    above = queries.ancestors(pair)
    return {
        "least_common_subsumers": subsumers,
        "distance": queries.distances([pair])[0],
        "cla": queries.cla([pair])[0],
        "depths": queries.depths([*pair, *subsumers]),
        "upward_cotopies": {id_: sorted(set(above[id_]) - {id_}) for id_ in pair},
        "cotopies": queries.cotopies(pair),
    }
