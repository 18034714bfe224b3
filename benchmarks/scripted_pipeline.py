"""The script that a competent user would write: obonet, pandas and SciPy, top 1,000 by Jaccard."""

import sys

import networkx as nx
import numpy as np
import obonet
import pandas as pd
from scipy import sparse

from benchmarks.harness import GO_HPO, need_shared_data

TOP = 1000


def propagated(obo, annotations, objects):
    """Sorted term ids, and a 0/1 matrix of objects by terms, with inherited terms."""
    graph = obonet.read_obo(obo)
    is_a = nx.DiGraph((child, parent) for child, parent, kind in graph.edges if kind == "is_a")
    is_a.add_nodes_from(graph)
    terms = pd.Index(sorted(is_a))
    number, above = {term: i for i, term in enumerate(terms)}, {}
    for term in reversed(list(nx.topological_sort(is_a))):
        above[term] = {number[term]}.union(*(above[parent] for parent in is_a[term]))
    rows = np.repeat(np.arange(len(terms)), [len(above[term]) for term in terms])
    columns = [ancestor for term in terms for ancestor in above[term]]
    closure = sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)))
    known = annotations[annotations.gene.isin(objects) & annotations.term.isin(terms)]
    cells = objects.get_indexer(known.gene), terms.get_indexer(known.term)
    direct = sparse.csr_array((np.ones(len(known), np.int32), cells), (len(objects), len(terms)))
    return terms, ((direct @ closure) > 0).astype(np.int32)


def read_go_hpo():
    go, hpo, gaf, genes = GO_HPO
    names = ["gene", "qualifier", "term"]
    a = pd.read_csv(gaf, sep="\t", comment="!", names=names, usecols=[1, 3, 4], dtype=str)
    a = a[~a.qualifier.str.contains("NOT")]
    b = pd.read_csv(genes, sep="\t", usecols=["ncbi_gene_id", "hpo_id", "frequency"], dtype=str)
    b = b[~b.frequency.str.startswith("0/")].rename(
        columns={"ncbi_gene_id": "gene", "hpo_id": "term"}
    )
    objects = pd.Index(np.intersect1d(a.gene.unique(), b.gene.unique()))
    return propagated(go, a, objects), propagated(hpo, b, objects)


def top_by_jaccard(a, b, n_ab, n_a, n_b):
    scores = n_ab / (n_a[a] + n_b[b] - n_ab)
    near = np.flatnonzero(scores >= np.partition(scores, -TOP)[-TOP])
    best = near[np.lexsort((b[near], a[near], -n_ab[near], -scores[near]))[:TOP]]
    return a[best], b[best]


def scipy_top(left, right):
    counts = (left.T.tocsr() @ right).tocoo(copy=False)
    return top_by_jaccard(counts.row, counts.col, counts.data, left.sum(0), right.sum(0))


if __name__ == "__main__":
    need_shared_data()
    (go_terms, left), (hpo_terms, right) = read_go_hpo()
    a, b = scipy_top(left, right)
    rules = pd.DataFrame({"antecedent": go_terms[a], "consequent": hpo_terms[b]})
    rules.to_csv(sys.stdout, sep="\t", index=False)
