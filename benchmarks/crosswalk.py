"""How often a crosswalk's heaviest code is right for objects that it has not seen.

    python -m benchmarks.crosswalk

The peers are plain counts: of the code's own objects, or of its nearest ancestor that has some.
"""

import pandas as pd

from benchmarks.harness import need_shared_data, print_table
from benchmarks.prediction_tasks import among, inherited, is_held_out, read_task
from ontobridge import crosswalk


def by_counts(task, a, b):
    """The commonest right code of each left one, as a table `antecedent consequent`."""
    pairs = inherited(a, task.left).merge(b, on="object", suffixes=("_left", ""))
    counts = pairs.groupby(["concept_left", "concept"]).size()
    commonest = dict(counts.groupby(level=0).idxmax().tolist())
    parents = dict(task.left.edges())

    def nearest(code):
        return commonest.get(code) or (nearest(parents[code]) if code in parents else "")

    return pd.DataFrame({"antecedent": task.left.ids, "consequent": map(nearest, task.left.ids)})


def right_share(table, questions, truth):
    """In percent of the left annotations that are asked about."""
    heaviest = table.drop_duplicates("antecedent").set_index("antecedent").consequent
    return 100 * among(questions.assign(concept=questions.concept.map(heaviest)), truth).mean()


def compare(name, task, removed, questions):
    a, b = (side[~side.object.isin(questions.object)] for side in task[2:])
    return {
        "task": name,
        "removed": removed,
        "objects": questions.object.nunique(),
        "crosswalk": right_share(crosswalk(*task[:2], a, b), questions, task.b),
        "counts": right_share(by_counts(task, a, b), questions, task.b),
    }


def rows(name):
    task = read_task(name)
    for removed, column in (
        ("a fifth of the objects", "object"),
        ("a fifth of the codes", "concept"),
    ):
        yield compare(name, task, removed, task.a[is_held_out(task.a[column])])


if __name__ == "__main__":
    need_shared_data()
    print_table([row for name in ("sic-naics", "isco-soc") for row in rows(name)])
