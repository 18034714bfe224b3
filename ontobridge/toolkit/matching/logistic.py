"""Logistic regression on named columns, drawn towards a prior."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from ontobridge.toolkit.sparse import Flags, Floats

Features = Mapping[str, Floats]
Weights = Mapping[str, float]

MOST_STEPS = 50
LONGEST_STEP = 4.0  # Newton's method overshoots from a poor start.
CLOSE_ENOUGH = 1e-3


def log_odds(features: Features, weights: Weights) -> Floats:
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()))


def fit(
    features: Features, true: Flags, counts: Floats, prior: Weights, stiffness: float
) -> dict[str, float]:
    """The weights of the prior's columns. Row `i` stands for `counts[i]` rows."""
    columns = np.column_stack([features[name] for name in prior])
    start = np.array(list(prior.values()), float)
    weights = start.copy()
    for _ in range(MOST_STEPS):
        probability = expit(columns @ weights)
        slope = columns.T @ (counts * (true - probability)) - stiffness * (weights - start)
        curvature = (columns.T * (counts * probability * (1 - probability))) @ columns
        step = np.linalg.solve(curvature + stiffness * np.eye(len(weights)), slope)
        weights += step / max(1, np.abs(step).max() / LONGEST_STEP)
        if np.abs(step).max() < CLOSE_ENOUGH:
            break
    return dict(zip(prior, weights.tolist(), strict=True))
