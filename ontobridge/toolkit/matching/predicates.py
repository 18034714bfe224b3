"""Which relation a link is, given that it is one."""

import numpy as np
from numpy.typing import NDArray

from ontobridge.toolkit.matching.confidence import Judgement
from ontobridge.toolkit.matching.pairs import best_of

EXACT, CLOSE, BROAD, NARROW, RELATED = (
    f"skos:{kind}Match" for kind in ("exact", "close", "broad", "narrow", "related")
)

ALIKE = 0.6  # the least similarity at which names speak for sameness
WITHIN = 0.9  # the share of one name, or of one concept's objects, that the other must have
SURE = 0.3  # With the likeness added, the least confidence of an exact match.
TIE = 0.75  # of the best confidence of a concept
RELATIVE_LINKED = 0.5
SAME_OBJECTS = 0.5


def predicates(judged: Judgement) -> NDArray[np.object_]:
    """The first that applies."""
    evidence, confidence, around = judged.evidence, judged.confidence, judged.agreement
    pairs, names, objects = evidence.pairs, evidence.names, evidence.objects
    odds = np.exp(judged.alone)
    first_for_a, first_for_b = (odds >= TIE * best_of(odds, side) for side in pairs)
    worded = names.similarity
    if evidence.embedding is not None:
        worded = np.maximum(worded, evidence.embedding)
    partners = first_for_a & first_for_b
    alike = partners & (worded >= ALIKE)
    of_a, of_b = objects.n_ab / (objects.n_a + 1), objects.n_ab / (objects.n_b + 1)
    left_adds = (names.right_within >= WITHIN) & (names.left_within < WITHIN)
    right_adds = (names.left_within >= WITHIN) & (names.right_within < WITHIN)
    cases = {
        EXACT: alike & (confidence >= SURE + judged.likeness),
        CLOSE: alike | names.identical | (np.minimum(of_a, of_b) >= SAME_OBJECTS),
        BROAD: ~first_for_b & (left_adds | (around.broader >= RELATIVE_LINKED) | (of_a >= 0.5)),
        NARROW: ~first_for_a & (right_adds | (around.narrower >= RELATIVE_LINKED) | (of_b >= 0.5)),
    }
    return np.array([*cases, RELATED], object)[np.select(list(cases.values()), range(4), 4)]
