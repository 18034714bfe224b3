"""Quality on real tasks, scored here without the product's own scoring."""

import gzip
import re
import zlib

import pandas as pd
import pytest

from ontobridge.api.matching import match

ENDS = ["antecedent", "consequent"]


def task(shared, name):
    folder = shared / "data" / name
    sides = "left", "right", "left-annotations", "right-annotations"
    return [folder / f"{s}.tsv.gz" for s in sides], pd.read_csv(folder / "truth-all.tsv", sep="\t")


def f1_in_top_k(links, truth):
    best = links[links.antecedent.isin(truth.antecedent)][: len(truth)]
    return 100 * len(best.merge(truth, on=ENDS)) / len(truth)


@pytest.mark.parametrize(
    ("name", "mine_or_names"),
    [("isco-soc", 45.3), ("wals-glottolog", 76.4), ("verbnet-framenet", 38.7)],
)
def test_both_kinds_together_beat_either(shared, name, mine_or_names):
    files, truth = task(shared, name)
    assert f1_in_top_k(match(*files, all=True), truth) > mine_or_names + 5


def test_anatomy(shared):
    folder = shared / "data/oaei-anatomy"
    reference = gzip.decompress((folder / "reference.rdf.gz").read_bytes()).decode()
    ends = re.findall(r'entity[12] rdf:resource="([^"]+)"', reference)
    truth = set(zip(ends[::2], ends[1::2], strict=True))
    links = match(folder / "mouse.owl.gz", folder / "human.owl.gz")
    true = pd.MultiIndex.from_frame(links[ENDS]).isin(truth)
    assert 2 * true.sum() / (len(links) + len(truth)) > 0.9
    assert true[links.predicate == "skos:exactMatch"].mean() > 0.95
    assert links.confidence.mean() == pytest.approx(true.mean(), abs=0.05)


def test_predicates_beat_always_saying_exact(shared):
    files, truth = task(shared, "mp-hpo-skeleton")
    found = match(*files).merge(truth, on=ENDS, suffixes=("", "_true"))
    right = found.predicate == found.predicate_true
    assert right.sum() > (found.predicate_true == "skos:exactMatch").sum()


def test_known_links_improve_the_rest(shared):
    files, truth = task(shared, "sic-naics")
    given = truth.antecedent.map(lambda concept: zlib.crc32(concept.encode()) % 5 == 0)
    before, after = (match(*files, all=True, known=known) for known in (None, truth[given]))
    assert f1_in_top_k(after, truth[~given]) > f1_in_top_k(before, truth[~given]) + 2
