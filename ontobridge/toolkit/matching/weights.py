"""The fitted weights. `python -m benchmarks.matching_fit` prints them; `model.py` has the terms."""

from typing import NamedTuple

from ontobridge.toolkit.matching.logistic import Weights


class Model(NamedTuple):
    alone: Weights
    together: Weights


WITHOUT_EMBEDDINGS = Model(
    {
        "base": -4.92,
        "name_share": -1.34,
        "names": 6.67,
        "text": 1.38,
        "strength": 4.09,
        "votes": 3.6,
    },
    {
        "base": 2.84,
        "alone": 1.13,
        "level": 0.93,
        "likeness": 0.0,
        "left_rivals": -0.87,
        "right_rivals": -1.51,
        "children": 2.51,
        "siblings": 0.81,
    },
)
WITH_EMBEDDINGS = Model(
    {**WITHOUT_EMBEDDINGS.alone, "embeddings": 0.0}, WITHOUT_EMBEDDINGS.together
)
