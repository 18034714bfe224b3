"""Links that a person has judged."""

from collections.abc import Sequence
from typing import NamedTuple

from ontobridge.toolkit.matching.pairs import Pairs


class Known(NamedTuple):
    accepted: Pairs = Pairs.of()
    predicates: Sequence[str] = ()  # of each accepted link, and empty where none was given
    rejected: Pairs = Pairs.of()
