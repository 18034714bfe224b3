"""`benchmark` on ec-go and `compare` on two releases of GO, beside plain scripts on Python sets."""

import csv
import json
import sys
import tempfile
from functools import cache
from math import sqrt
from pathlib import Path

import networkx as nx
import pandas as pd

from benchmarks.harness import ONTOBRIDGE, SHARED, median_run, need_shared_data, print_table, run

EC_GO = SHARED / "data/ec-go"
SIDES = [EC_GO / "left.tsv.gz", EC_GO / "right.tsv.gz"]
ANNOTATIONS = ["-a", EC_GO / "left-annotations.tsv.gz", "-b", EC_GO / "right-annotations.tsv.gz"]
RELEASES = [SHARED / "data/formats/go-2013-07-13.obo.gz", SHARED / "data/go-hpo/go.obo.gz"]
PEER = [sys.executable, "-m", "benchmarks.evaluation"]


def plain_compare():
    """TP_csc and TR_csc with obonet and networkx."""
    import obonet

    def is_a(path):
        whole, graph = obonet.read_obo(path), nx.DiGraph()
        graph.add_nodes_from(whole)
        graph.add_edges_from(edge[:2] for edge in whole.edges(keys=True) if edge[2] == "is_a")
        return graph

    graphs = list(map(is_a, RELEASES))
    common = set(graphs[0]) & set(graphs[1])
    scores = {"TP_csc": 0, "TR_csc": 0}
    for concept in common:
        cotopies = [
            (nx.ancestors(g, concept) | nx.descendants(g, concept)) & common for g in graphs
        ]
        shared = len(cotopies[0] & cotopies[1])
        for name, cotopy in zip(scores, cotopies, strict=True):
            scores[name] += (shared / len(cotopy) if cotopy else 1) / len(common)
    return scores


def plain_cla(path):
    edges = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE).dropna(subset="parent")
    graph = nx.DiGraph(list(zip(edges["id"], edges["parent"], strict=True)))
    up = cache(lambda concept: nx.single_source_shortest_path_length(graph, concept))
    level = cache(lambda x: 1 + min(n for top, n in up(x).items() if not graph.out_degree(top)))

    @cache
    def cla(one, other):
        common = up(one).keys() & up(other).keys()
        least = common - {parent for x in common for parent in graph[x]}
        return max((level(x) / (level(x) + up(one)[x] + up(other)[x]) for x in least), default=0)

    return cla


def plain_evaluate(rules):
    """RLR and RLA of one ranking's top k, by a double loop."""
    left, right = map(plain_cla, SIDES)
    true, found = (
        pd.read_csv(path, sep="\t")[["antecedent", "consequent"]].to_numpy().tolist()
        for path in (EC_GO / "truth.tsv", rules)
    )
    table = pd.DataFrame(
        [sqrt(left(a, c) * right(b, d)) for c, d in found[: len(true)]] for a, b in true
    )
    return {"rlr": table.max(axis=1).mean(), "rla": table.max(axis=0).mean()}


def measure(job, ours, peer, scores_of=dict):
    """Time both, and make sure that they agree."""
    run(ours)  # Compile.
    own, plain = median_run(ours), run(peer)
    scores = scores_of(json.loads(own.stdout))
    for name, value in json.loads(plain.stdout).items():
        if abs(scores[name] - value) > 1e-9:
            sys.exit(f"{job}: {name} is {scores[name]}, but the plain script gives {value}")
    return {
        "job": job,
        "seconds": own.seconds,
        "MB": own.peak_mb,
        "plain seconds": plain.seconds,
        "plain MB": plain.peak_mb,
        "ratio": own.seconds / plain.seconds,
    }


def main():
    need_shared_data()
    benchmark = [*ONTOBRIDGE, "benchmark", *SIDES, *ANNOTATIONS, "--truth", EC_GO / "truth.tsv"]
    compare = [*ONTOBRIDGE, "compare", *RELEASES, "--json", "--measure"]
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder) / "rules.tsv"
        run(
            [
                *ONTOBRIDGE,
                "mine",
                *SIDES,
                *ANNOTATIONS,
                "--measure",
                "jaccard",
                "--all",
                "-o",
                rules,
            ]
        )
        rows = [
            measure(
                "benchmark ec-go, every method (plain: one ranking's top k, already mined)",
                [*benchmark, "--json"],
                [*PEER, "evaluate", rules],
                lambda result: next(row for row in result["methods"] if row["method"] == "jaccard"),
            ),
            measure(
                "compare GO 2013 with 2022, recommended measures (plain: csc alone)",
                [*compare, "recommended"],
                [*PEER, "compare"],
            ),
        ]
    everything = run([*compare, "all"])
    rows.append(
        {"job": "the same, all measures", "seconds": everything.seconds, "MB": everything.peak_mb}
    )
    print_table(rows)
    print("Targets: the first two under 10 s, and the second under 1,000 MB.")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        peer = {"compare": plain_compare, "evaluate": plain_evaluate}[sys.argv[1]]
        print(json.dumps(peer(*sys.argv[2:])))
    else:
        main()
