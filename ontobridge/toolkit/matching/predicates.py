"""Which relation a link is, given that it is one."""

import numpy as np
from numpy.typing import NDArray

from ontobridge.toolkit.links.predicates import BROAD, CLOSE, EXACT, NARROW, RELATED
from ontobridge.toolkit.matching.confidence import Judgement
from ontobridge.toolkit.matching.pairs import best_of

TIE = 0.75  # of the odds of a concept's best link
ALIKE = 0.6  # the least similarity at which names speak for sameness
SAME_MEANING = 0.9  # by embeddings
SURE = 0.3  # With the likeness added, the least confidence of an exact match.
LEAST_LIKENESS = 0.02
NAME_WITHIN = 0.9
MOST_OBJECTS, FEW_OBJECTS = 0.6, 0.5
RELATIVE_LINKED = 0.5


def predicates(judged: Judgement) -> NDArray[np.object_]:
    """The first case that applies, and `relatedMatch` where none does."""
    evidence, around = judged.evidence, judged.agreement
    names, objects = evidence.names, evidence.objects
    first_of_a, first_of_b = (judged.odds >= TIE * best_of(judged.odds, c) for c in evidence.pairs)
    comparable = _of_one_kind(judged)
    left_adds = (names.right_within >= NAME_WITHIN) & (names.left_within < NAME_WITHIN)
    right_adds = (names.left_within >= NAME_WITHIN) & (names.right_within < NAME_WITHIN)
    alike = names.identical | (comparable & (evidence.wording() >= ALIKE))
    if evidence.embedding is not None:
        alike |= (evidence.embedding >= SAME_MEANING) & (names.similarity < ALIKE)
    partners = first_of_a & first_of_b & alike
    # One more object keeps a single shared one from proving anything.
    of_a, of_b = objects.n_ab / (objects.n_a + 1), objects.n_ab / (objects.n_b + 1)
    under = comparable & ~first_of_b & (left_adds | (around.broader >= RELATIVE_LINKED))
    over = comparable & ~first_of_a & (right_adds | (around.narrower >= RELATIVE_LINKED))
    cases = {
        EXACT: partners & (judged.confidence >= SURE + judged.worth.likeness),
        CLOSE: partners | names.identical | (np.minimum(of_a, of_b) >= MOST_OBJECTS),
        BROAD: under | (of_a >= MOST_OBJECTS) & (of_b < FEW_OBJECTS),
        NARROW: over | (of_b >= MOST_OBJECTS) & (of_a < FEW_OBJECTS),
    }
    applying = np.select(list(cases.values()), range(len(cases)), len(cases))
    return np.array([*cases, RELATED], object)[applying]


def _of_one_kind(judged: Judgement) -> np.bool_:
    """Sides that share next to no name hold different things, such as cells and processes.

    There "T cell migration" is neither the same as "T cell" nor narrower.
    """
    smaller = min(len(judged.evidence.left), len(judged.evidence.right))
    return np.bool_(judged.worth.likeness + 1 / smaller >= LEAST_LIKENESS)
