"""Rules as users see them."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from ontobridge.toolkit.mining.order import Records
from ontobridge.toolkit.mining.task import Task

ROWS_IN_A_FRAME = 200_000


def rule_frames(
    task: Task, batches: Iterable[Records], *, ranked: bool = True
) -> Iterator[pd.DataFrame]:
    """Give records their ids, labels and counts. Unsorted rules have no rank."""
    texts = [
        (side + suffix, side, pa.array(values, pa.large_string()))
        for side, taxonomy in (("antecedent", task.left), ("consequent", task.right))
        for suffix, values in (("", taxonomy.ids), ("_label", taxonomy.labels))
    ]
    done = 0
    for batch in batches:
        for start in range(0, max(len(batch), 1), ROWS_IN_A_FRAME):
            records = batch[start : start + ROWS_IN_A_FRAME]
            size, names = len(records), records.dtype.names or ()
            columns = {
                "rank": np.arange(done, done + size) + 1
                if ranked
                else pd.array([None] * size, "Int64"),
                **{name: values.take(records[side]).to_pandas() for name, side, values in texts},
                "score": records["score"],
                "n_ab": records["n_ab"],
                "n_a": task.counts.n_a[records["antecedent"]],
                "n_b": task.counts.n_b[records["consequent"]],
                "n": np.full(size, task.n),
                "p_value": np.exp(records["log_p"]),
                "log10_p_value": records["log_p"] / np.log(10) + 0.0,
                **{name: records[name] for name in names[names.index("log_p") + 1 :]},
            }
            yield pd.DataFrame(columns)
            done += size
