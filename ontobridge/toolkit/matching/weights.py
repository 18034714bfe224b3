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
        "base": 2.42,
        "alone": 1.07,
        "level": 0.75,
        "left_rivals": -0.86,
        "split": 0.38,
        "right_rivals": -1.63,
        "children": 2.56,
        "family": 1.27,
    },
)
WITH_EMBEDDINGS = Model(
    {**WITHOUT_EMBEDDINGS.alone, "names": 4.0, "embeddings": 2.5}, WITHOUT_EMBEDDINGS.together
)
