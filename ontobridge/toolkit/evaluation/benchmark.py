"""Every measure and pruning method side by side on one task."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from ontobridge.toolkit.evaluation.matching import Links, Matches, match
from ontobridge.toolkit.evaluation.options import BenchmarkOptions
from ontobridge.toolkit.evaluation.rulesets import Hits, Tie
from ontobridge.toolkit.evaluation.truth import Numbering, TruthSummary, select_truth
from ontobridge.toolkit.links.table import LinkTable
from ontobridge.toolkit.mining.scoring.measures import MEASURES
from ontobridge.toolkit.mining.scoring.pruning import PRUNINGS
from ontobridge.toolkit.mining.scoring.task import Task
from ontobridge.toolkit.mining.search.methods import AllRules, rank_by_every_method
from ontobridge.toolkit.progress import step
from ontobridge.toolkit.report import Provenance, log
from ontobridge.toolkit.sparse import Floats, Ints

RANDOM = "random"


@dataclass(frozen=True, eq=False)
class Benchmark:
    """The result of `benchmark`."""

    k: int
    rules: int  # how many the task has
    objects: int
    truth: TruthSummary
    methods: pd.DataFrame  # a row for each, best first; `best_...` is the setting "best possible"
    curves: pd.DataFrame  # for each method, a row for each rank that holds a true rule
    provenance: Provenance

    def to_frame(self) -> pd.DataFrame:
        return self.methods

    def to_json(self, *, whole: bool = True) -> dict[str, object]:
        """Only the whole result has the curves, as the ranks of each method's true rules."""
        counts = {"k": self.k, "rules": self.rules, "objects": self.objects}
        parts = {"truth": asdict(self.truth), "methods": self.methods.to_dict("records")}
        ranks = self.curves.groupby("method", sort=False)["rank"]
        curves = {"true_ranks": {name: group.tolist() for name, group in ranks}} if whole else {}
        return counts | parts | curves | {"provenance": self.provenance}


def benchmark_methods(task: Task, given: LinkTable, options: BenchmarkOptions) -> Benchmark:
    numbering = Numbering(task.left, task.right)
    everything = rank_by_every_method(task)
    rules = Links(everything.antecedents, everything.consequents)
    truth = select_truth(given, numbering, options, rules.contain)
    true, summary, judged = truth.links, truth.summary, truth.judges(rules)
    log.info("%s", given.report)

    k, is_true = options.top or true.size, true.contain(rules)
    rankings, prefixes = [], []
    with step("Ranking by every method", len(MEASURES) + len(PRUNINGS)) as advance:
        for name, order, scores in _rankings(everything, options.seed):
            if not judged.all():
                kept = judged[order]
                order, scores = order[kept], None if scores is None else scores[kept]
            hits = Hits.of(is_true[order], true.size)
            rankings.append((name, hits, None if scores is None else hits.tie(k, scores)))
            prefixes += [rules.take(order[:size]) for size in hits.sizes(k)]
            advance(1)
    matches = iter(match(*numbering.taxonomies(), true, prefixes))
    methods = pd.DataFrame(_row(*ranking, next(matches), next(matches)) for ranking in rankings)
    methods = methods.sort_values(["f1", "rlf1"], ascending=False, ignore_index=True)
    curves = pd.concat({name: hits.curve() for name, hits, _ in rankings}, names=["method", None])

    chosen = options.recorded() | {"top": k, "against": summary.against}
    methods.attrs = task.dataset.provenance(chosen, [given.report])
    curves = curves.reset_index("method").reset_index(drop=True)
    return Benchmark(k, rules.size, task.n, summary, methods, curves, methods.attrs)


def _rankings(rules: AllRules, seed: int) -> Iterator[tuple[str, Ints, Floats | None]]:
    yield from rules.rankings()
    yield RANDOM, np.random.default_rng(seed).permutation(len(rules.n_ab)), None


def _row(name: str, hits: Hits, tie: Tie | None, top: Matches, best: Matches) -> dict[str, object]:
    scores = hits.scores(top)
    kind = "floor" if name == RANDOM else "pruning" if name in PRUNINGS else MEASURES[name].kind
    return {
        "method": name,
        "kind": kind,
        **asdict(scores),
        "tied": tie.last_rank - tie.first_rank + 1 if tie else 0,
        "expected_f1": tie.expected_f1 if tie else scores.f1,
        **{f"best_{key}": value for key, value in asdict(hits.scores(best)).items()},
    }
