"""Which rules a user asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from numbers import Integral

from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.mining.measures import DEFAULT_MEASURE, find_measure
from ontobridge.toolkit.mining.pruning import find_pruning


@dataclass(frozen=True, kw_only=True)
class Selection:
    """`ontobridge.mine` documents each field."""

    measure: str = DEFAULT_MEASURE
    top: int | None = 100
    sort: bool = True
    prune: str | None = None
    prune_threshold: float | None = None
    min_count: int = 1
    min_objects: int = 1
    max_q: float | None = None
    q_values: bool = False
    collapse: bool = False
    per_antecedent: int | None = None
    antecedents: Sequence[str] | None = None
    consequents: Sequence[str] | None = None
    extra_measures: Sequence[str] = ()

    def __post_init__(self) -> None:
        """Check everything before the slow work starts, and spell names one way."""
        for name in ("top", "min_count", "min_objects", "per_antecedent"):
            value = getattr(self, name)
            unlimited = value is None and name in ("top", "per_antecedent")
            if not unlimited and not (isinstance(value, Integral) and int(value) >= 1):
                raise _mistake(name, f"is {value!r}", "Give a whole number from 1 up.")
        if self.max_q is not None and not 0 <= self.max_q <= 1:
            raise _mistake("max_q", f"is {self.max_q}", "Give a fraction, such as 0.05.")
        if not self.sort and self.top is not None:
            raise _mistake("unsorted", "needs all rules", "Add --all (in Python, top=None).")
        pruning = find_pruning(self.prune) if self.prune else None
        threshold = pruning.threshold if pruning else None
        if self.prune_threshold is not None and threshold is None:
            raise _mistake("prune_threshold", "has no use here", "Add --prune grp or gcc.")
        highest = 1 if pruning and pruning.bounds_confidence else inf
        if self.prune_threshold is not None and not 0 <= self.prune_threshold <= highest:
            fix = "Give GRP a factor such as 1.1, and GCC a fraction such as 0.3."
            raise _mistake("prune_threshold", f"is {self.prune_threshold}", fix)
        extra = [find_measure(name).name for name in self.extra_measures]
        settled = {
            "measure": find_measure(self.measure).name,
            "extra_measures": list(dict.fromkeys(extra)),
            "prune": pruning and pruning.name,
            "prune_threshold": threshold if self.prune_threshold is None else self.prune_threshold,
            "q_values": self.q_values or self.max_q is not None,
        }
        for name, value in settled.items():
            object.__setattr__(self, name, value)


def _mistake(option: str, problem: str, fix: str) -> OntobridgeError:
    return OntobridgeError(f"--{option.replace('_', '-')} {problem}", fix=fix)
