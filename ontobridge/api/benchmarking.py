"""Every measure and pruning method side by side on one task."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from ontobridge.api.evaluation import link_table
from ontobridge.api.options import recorded
from ontobridge.api.reading import AnnotationSources, TaxonomySource
from ontobridge.api.result_files import writer_for
from ontobridge.api.task import TaskOptions, load_task
from ontobridge.exports.report.benchmark import write_report
from ontobridge.loaders.files import PathLike
from ontobridge.loaders.table import Source
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.evaluation.matching import Links, Matches, match
from ontobridge.toolkit.evaluation.rulesets import Hits, Tie, check_cut
from ontobridge.toolkit.evaluation.truth import Numbering, TruthSummary, select_truth
from ontobridge.toolkit.mining.measures import MEASURES
from ontobridge.toolkit.mining.methods import AllRules, rank_by_every_method
from ontobridge.toolkit.mining.pruning import PRUNINGS
from ontobridge.toolkit.progress import step
from ontobridge.toolkit.report import log, provenance
from ontobridge.toolkit.sparse import Floats, Ints

if TYPE_CHECKING:
    from ontobridge.api.store import Store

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
    provenance: dict[str, Any]

    def to_frame(self) -> pd.DataFrame:
        return self.methods

    def to_json(self, *, whole: bool = True) -> dict[str, Any]:
        """Only the whole result has the curves, as the ranks of each method's true rules."""
        counts = {"k": self.k, "rules": self.rules, "objects": self.objects}
        parts = {"truth": asdict(self.truth), "methods": self.methods.to_dict("records")}
        ranks = self.curves.groupby("method", sort=False)["rank"]
        curves = {"true_ranks": {name: group.tolist() for name, group in ranks}} if whole else {}
        return counts | parts | curves | {"provenance": self.provenance}


def benchmark(
    left: TaxonomySource,
    right: TaxonomySource,
    a: AnnotationSources | None = None,
    b: AnnotationSources | None = None,
    *,
    truth: Source,
    top: int | None = None,
    against: str | None = None,
    seed: int = 0,
    store: "Store | None" = None,
    output: PathLike | None = None,
    **task_options: Unpack[TaskOptions],
) -> Benchmark:
    """Count a task once, rank its rules by every method, and score each ranking against the truth.

    The taxonomies, annotations and `task_options` are those of `mine`, and `truth`, `top` and
    `against` those of `evaluate`. `seed` fixes the random ranking that serves as the floor.
    `output` is a table, a JSON file or an HTML report to write.
    """
    check_cut(top)
    if seed < 0:
        raise OntobridgeError(f"the seed {seed} is negative", fix="Give 0 or more.")
    write = writer_for(output, write_report)
    task = load_task(left, right, a, b, store=store, **task_options)
    numbering = Numbering(task.left, task.right)
    given = link_table(truth, "the truth", numbering, task_options.get("encoding", "utf-8"))
    everything = rank_by_every_method(task)
    rules = Links(everything.antecedents, everything.consequents)
    true, summary = select_truth(given, numbering, against, rules.contain)
    log.info("%s", given.report)

    k, is_true = top or true.size, true.contain(rules)
    rankings, prefixes = [], []
    with step("Ranking by every method", len(MEASURES) + len(PRUNINGS)) as advance:
        for name, order, scores in _rankings(everything, seed):
            hits = Hits.of(is_true[order], true.size)
            rankings.append((name, hits, None if scores is None else hits.tie(k, scores)))
            prefixes += [rules.take(order[:size]) for size in hits.sizes(k)]
            advance(1)
    matches = iter(match(*numbering.taxonomies(), true, prefixes))
    methods = pd.DataFrame(_row(*ranking, next(matches), next(matches)) for ranking in rankings)
    methods = methods.sort_values(["f1", "rlf1"], ascending=False, ignore_index=True)
    curves = pd.concat({name: hits.curve() for name, hits, _ in rankings}, names=["method", None])

    chosen = {"left": left, "right": right, "top": k, "against": summary.against, "seed": seed}
    methods.attrs = provenance([*task.reports, given.report], recorded({**chosen, **task_options}))
    curves = curves.reset_index("method").reset_index(drop=True)
    result = Benchmark(k, rules.size, task.n, summary, methods, curves, methods.attrs)
    write(result)
    return result


def _rankings(rules: AllRules, seed: int) -> Iterator[tuple[str, Ints, Floats | None]]:
    yield from rules.rankings()
    yield RANDOM, np.random.default_rng(seed).permutation(len(rules.n_ab)), None


def _row(name: str, hits: Hits, tie: Tie | None, top: Matches, best: Matches) -> dict[str, Any]:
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
