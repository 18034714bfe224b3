"""F1 in the top k of the default ranking, of the paper's best measure, and with parts left out.

The first table has tasks that had no part in choosing the formula. The second has the three on
which it was chosen, and three made from them: a flat side, other depths, implications as truth.
"""

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, need_shared_data, print_table
from ontobridge.api.counting import count_task
from ontobridge.api.options import DataOptions
from ontobridge.toolkit.mining.scoring.measures import MEASURES
from ontobridge.toolkit.mining.scoring.order import LEFT_OUT, rank_order, significant
from ontobridge.toolkit.mining.search.methods import METHODS, all_rules
from ontobridge.toolkit.mining.search.options import Selection

REAL = ["ec-go", "sic-naics", "craft-cl-go"]
UNSEEN = ["isco-soc", "wals-glottolog", "reactome-go", "mp-hpo-skeleton", "verbnet-framenet"]


def read(task):
    names = (
        "left.tsv.gz",
        "right.tsv.gz",
        "left-annotations.tsv.gz",
        "right-annotations.tsv.gz",
        "truth.tsv",
    )
    as_text = {"sep": "\t", "dtype": str, "keep_default_na": False}
    return [pd.read_csv(SHARED / "data" / task / name, **as_text) for name in names]


def flat(annotations):
    return pd.DataFrame({"id": annotations.concept.unique(), "parent": ""})


def tasks():
    yield from ((name, read(name)) for name in REAL)
    left, right, a, b, truth = read("ec-go")
    yield "flat side", [flat(a), right, a, b, truth]
    yield (
        "other depths",
        [left, right, a.assign(concept=a.concept.str.rsplit(".", n=1).str[0]), b, truth],
    )
    left, right, a, b, truth = read("sic-naics")
    digits = len("NAICS:123")
    b, truth = (
        b.assign(concept=b.concept.str[:digits]),
        truth.assign(consequent=truth.consequent.str[:digits]),
    )
    yield "implications", [left, flat(b), a, b, truth]


def largest_child(taxonomy, sizes):
    return np.array(
        [sizes[taxonomy.child_rows.row(c)].max(initial=0) for c in range(len(taxonomy))]
    )


def affinity(rules, shrink=True, children=True, partners=True):
    """The default written out again, with a switch for each part."""
    task, a, b = rules.task, rules.antecedents, rules.consequents
    n_a, n_b = task.counts.n_a[a], task.counts.n_b[b]
    score = (rules.n_ab - n_a * n_b / task.n) / np.sqrt((n_a + shrink) * (n_b + shrink))
    if children:
        score *= 1 - largest_child(task.left, task.counts.n_a)[a] / n_a / 2
        score *= 1 - largest_child(task.right, task.counts.n_b)[b] / n_b / 2
    if partners:
        best_a, best_b = (pd.Series(score).groupby(side).transform("max") for side in (a, b))
        score = np.where(score > 0, score**3 / best_a / best_b, score)
    return rank_order(significant(score), rules.n_ab, a, b)


def ranked(rules, method):
    keys = rules.keys(method)
    return np.lexsort((-rules.n_ab, keys))[: np.count_nonzero(keys != LEFT_OUT)]


def f1_by_method(left, right, a, b, truth):
    """The rows of the table, and the F1 of each of the paper's measures."""
    task = count_task(DataOptions(left=left, right=right, a=a, b=b))
    rules = all_rules(task)
    links = task.left.numbers(truth.antecedent), task.right.numbers(truth.consequent)
    true = pd.MultiIndex.from_arrays([rules.antecedents, rules.consequents]).isin(
        list(zip(*links, strict=True))
    )

    def f1(order):
        return 100 * true[order[: true.sum()]].mean()

    scores = {name: f1(ranked(rules, name)) for name in METHODS}
    paper = [name for name, measure in MEASURES.items() if measure.kind in ("flat", "hierarchical")]
    assert f1(affinity(rules)) == scores[Selection.measure]
    return {
        Selection.measure: scores[Selection.measure],
        "without the one more object": f1(affinity(rules, shrink=False)),
        "without the largest child": f1(affinity(rules, children=False)),
        "without best partners": f1(affinity(rules, partners=False)),
        "best of the paper's 35": max(scores[name] for name in paper),
        "jaccard": scores["jaccard"],
    }, {name: scores[name] for name in paper}


if __name__ == "__main__":
    need_shared_data()
    unseen = {name: f1_by_method(*read(name)) for name in UNSEEN}
    table, paper = (pd.DataFrame({n: parts[i] for n, parts in unseen.items()}) for i in (0, 1))
    best = paper.mean(axis=1).idxmax()
    table.loc[f"best single one of the 35, {best}"] = paper.loc[best]
    print_table(table.assign(mean=table.mean(axis=1)).reset_index(names="F1 in the top k"))
    table = pd.DataFrame({name: f1_by_method(*inputs)[0] for name, inputs in tasks()})
    table.insert(len(REAL), "mean", table[REAL].mean(axis=1))
    print_table(table.reset_index(names="F1 in the top k"))
