"""The fitted weights. `python -m benchmarks.matching_fit` prints them; `model.py` has the terms."""

from typing import NamedTuple

from ontobridge.toolkit.matching.logistic import Weights


class Model(NamedTuple):
    alone: Weights
    together: Weights


WITHOUT_EMBEDDINGS = Model(
    {
        "base": -5.35,
        "name_share": -0.69,
        "names": 6.43,
        "text": 1.42,
        "strength": 5.94,
        "votes": 4.59,
    },
    {
        "base": 1.54,
        "alone": 0.95,
        "level": 0.74,
        "left_rivals": -0.72,
        "split": 0.46,
        "mutual": 1.27,
        "contained": 0.64,
        "right_rivals": -1.49,
        "children": 2.47,
        "family": 1.33,
    },
)
WITH_EMBEDDINGS = Model(
    {
        "base": -5.22,
        "name_share": -0.8,
        "names": 4.49,
        "text": 1.24,
        "strength": 6.0,
        "votes": 4.63,
        "embeddings": 2.26,
    },
    {
        "base": 1.57,
        "alone": 0.96,
        "level": 0.74,
        "left_rivals": -0.68,
        "split": 0.44,
        "mutual": 1.14,
        "contained": 0.53,
        "right_rivals": -1.46,
        "children": 2.47,
        "family": 1.25,
    },
)
