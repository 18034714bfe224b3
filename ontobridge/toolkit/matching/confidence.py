"""The confidence of each candidate, and where to cut."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ontobridge.toolkit.matching import weights
from ontobridge.toolkit.matching.evidence import Evidence
from ontobridge.toolkit.matching.logistic import log_odds
from ontobridge.toolkit.matching.model import Alone, Together
from ontobridge.toolkit.matching.pairs import Pairs
from ontobridge.toolkit.matching.structure import Agreement
from ontobridge.toolkit.sparse import Floats

LOWEST_CUT = 0.15  # Between unrelated taxonomies the best F1 is still a bad one.


class Judgement(NamedTuple):
    evidence: Evidence
    alone: Floats  # the log-odds of the first round
    agreement: Agreement
    confidence: Floats
    likeness: float
    name_worth: float


def judge(evidence: Evidence, accepted: Pairs, model: weights.Model | None = None) -> Judgement:
    if model is None:
        model = (
            weights.WITHOUT_EMBEDDINGS if evidence.embedding is None else weights.WITH_EMBEDDINGS
        )
    first = Alone(evidence)
    second = Together(first, log_odds(first.features(), model.alone), accepted)
    confidence = expit(log_odds(second.features(), model.together))
    confidence[evidence.pairs.among(accepted)] = 1
    return Judgement(
        evidence, second.odds, second.agreement, confidence, first.likeness, first.name_worth
    )


def best_cut(confidence: Floats) -> float:
    """The least confidence to keep, for the best F1 that these probabilities lead one to expect."""
    ranked = np.sort(confidence)[::-1]
    expected = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return max(float(ranked[expected.argmax()]), LOWEST_CUT) if len(ranked) else LOWEST_CUT
