"""One more ranking beside those of a benchmark, such as that of `match`."""

from dataclasses import asdict, replace

import pandas as pd

from ontobridge.toolkit.evaluation.benchmark import Benchmark
from ontobridge.toolkit.evaluation.rule_evaluation import Evaluation


def with_ranking(result: Benchmark, name: str, kind: str, scored: Evaluation) -> Benchmark:
    """`scored` must be against the same truth, at the same k."""
    tie = scored.tie
    row = {
        "method": name,
        "kind": kind,
        **asdict(scored.top_k),
        "tied": tie.last_rank - tie.first_rank + 1 if tie else 0,
        "expected_f1": tie.expected_f1 if tie else scored.top_k.f1,
        **{f"best_{key}": value for key, value in asdict(scored.best_possible).items()},
    }
    methods = pd.concat([result.methods, pd.DataFrame([row])])
    methods = methods.sort_values(["f1", "rlf1"], ascending=False, ignore_index=True)
    methods.attrs = result.methods.attrs
    curves = pd.concat([result.curves, scored.curve.assign(method=name)], ignore_index=True)
    return replace(result, methods=methods, curves=curves)
