"""`benchmark` on GO and HPO, with the top 1,000 of `mine` as the truth.

The peer is SciPy and NumPy, which count the pairs and sort them for a single method.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import GO_HPO, ONTOBRIDGE, need_shared_data, print_table, run


def ranks_by_jaccard(truth):
    from benchmarks.scripted_pipeline import read_go_hpo

    (go_terms, left), (hpo_terms, right) = read_go_hpo()
    counts = (left.T.tocsr() @ right).tocoo(copy=False)
    a, b, n_ab = counts.row.astype(np.int64), counts.col, counts.data
    order = np.lexsort((b, a, -n_ab, -n_ab / (left.sum(0)[a] + right.sum(0)[b] - n_ab)))
    true = pd.read_csv(truth, sep="\t")
    keys = go_terms.get_indexer(true.antecedent) << 32 | hpo_terms.get_indexer(true.consequent)
    return (np.flatnonzero(np.isin((a << 32 | b)[order], keys)) + 1).tolist()


def main():
    need_shared_data()
    go, hpo, gaf, genes = GO_HPO
    inputs = [go, hpo, "-a", gaf, "-b", genes]
    with tempfile.TemporaryDirectory() as folder:
        truth, result = Path(folder, "truth.tsv"), Path(folder, "result.json")
        run([*ONTOBRIDGE, "mine", *inputs, "--top", 1000, "-o", truth])
        ours = run([*ONTOBRIDGE, "benchmark", *inputs, "--truth", truth, "-o", result])
        peer = run([sys.executable, "-m", "benchmarks.every_method", truth])
        ranks = json.loads(result.read_text())["true_ranks"]
    assert ranks["jaccard"] == json.loads(peer.stdout), "the true rules' ranks differ"
    runs = {f"benchmark, {len(ranks)} methods": ours, "the script, ranks by one method": peer}
    print_table({"run": name, **usage.figures()} for name, usage in runs.items())
    print("Target: 60 s and 1,500 MB, once the kernels are compiled.")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(ranks_by_jaccard(sys.argv[1])))
    else:
        main()
