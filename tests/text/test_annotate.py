import random
import re
from dataclasses import replace

import pandas as pd
import pytest

from ontobridge import OntobridgeError, Taxonomy, annotate, mine, read_annotations
from ontobridge.toolkit.learning import annotator
from tests.text.tables import pairs, texts

LABELS = {
    "root": "cell",
    "t": "T cell",
    "reg": "regulatory T cell",
    "a": "A cell",
    "nk": "natural killer cell",
    "cajal": "cell of Cajal",
    "beta": "beta cell",
    "fiber": "muscle fiber",
    "gonium": "spermatogonium",
    "rod": "rod",
    "stick": "stick",
    "farm": "Dairy Farms",
}
CELLS = replace(
    Taxonomy.from_edges([(id_, "root") for id_ in LABELS if id_ != "root"], LABELS),
    synonyms={"t": ["T lymphocyte"], "rod": ["CAN"], "stick": ["rod"]},
)


@pytest.mark.parametrize(
    ("sentence", "concepts"),
    [
        ("Regulatory T cells meet a T-lymphocyte.", "reg t"),
        ("One cell, or two cells.", ""),
        ("Rodents prod a product.", ""),
        ("RODS, rod-like.", "rod"),
        ("We can.", ""),
        ("Two CANs.", "rod"),
        ("A cell is a cell.", ""),
        ("The A cells grow.", "a"),
        ("Cells of Cajal and spermatogonia.", "cajal gonium"),
        ("β-cells and muscle fibres.", "beta fiber"),
        ("Stray accents ¨ and \u0301 before a T cell", "t"),
        ("A dairy farm.", "farm"),
        ("Cut the muscle; fiber remains.", ""),
        ("Natural killer (NK) cells.", "nk"),
    ],
)
def test_what_a_sentence_names(sentence, concepts):
    assert annotate(texts(sentence), CELLS)["concept"].tolist() == concepts.split()


@pytest.mark.parametrize("seed", range(5))
def test_matching_agrees_with_a_naive_search(seed):
    rng, words = random.Random(seed), ["ant", "bee", "antbee", "cow", "dog"]
    names = {" ".join(rng.choices(words, k=rng.randint(1, 3))) for _ in range(12)}
    corpus = texts(*(" ".join(rng.choices(words, k=9)) for _ in range(30)))
    expected = set()
    for id_, text in corpus.values:
        for size in (3, 2, 1):
            sized = "|".join(name for name in names if len(name.split()) == size) or "(?!)"
            expected |= {(id_, name) for name in re.findall(rf"\b(?:{sized})\b", text)}
            text = re.sub(rf"\b(?:{sized})\b", "#", text)
    assert pairs(annotate(corpus, Taxonomy.from_edges([], dict.fromkeys(names, "")))) == expected


def test_abbreviations_that_the_corpus_defines():
    corpus = texts("NK cells kill.", "Natural killer (NK) cells.", "Muscle fibers (MFs).", "An MF.")
    defined = {("s2", "nk"), ("s3", "fiber")}
    assert pairs(annotate(corpus, CELLS)) == defined | {("s1", "nk"), ("s4", "fiber")}
    assert pairs(annotate(corpus, CELLS, abbreviations=False)) == defined
    disputed = texts("Muscle fibers (MF).", "Molecular function (MF).", "An MF.")
    assert pairs(annotate(disputed, CELLS)) == {("s1", "fiber")}


def test_labels_in_capitals_are_no_acronyms():
    trades = Taxonomy.from_edges([], {"1": "RICE", "2": "METAL MINING"})
    assert annotate(texts("Rice and metal mining."), trades)["concept"].tolist() == ["1", "2"]


def test_sentence_ids_and_labels():
    corpus = texts("One rod.", "Nothing. Two rods.\nA stick.").assign(title=["", "On T cells"])
    table = annotate(corpus, CELLS)
    assert list(table.columns) == ["object", "concept", "object_label"]
    assert table.values.tolist() == [
        ["s1", "rod", "One rod."],
        ["s2#0", "t", "On T cells"],
        ["s2#2", "rod", "Two rods."],
        ["s2#3", "stick", "A stick."],
    ]
    assert set(read_annotations(table).object_labels.to_pylist()) == set(table["object_label"])
    by_document = {("s1", "rod"), ("s2", "t"), ("s2", "rod"), ("s2", "stick")}
    assert pairs(annotate(corpus, CELLS, unit="document")) == by_document


@pytest.mark.parametrize("unit", ["sentence", "document"])
@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("word " * 199 + "a rod", "word " * 199 + "a rod"),
        ("word\n" * 300 + "a rod", "word " * 200 + "[...]"),
        ("字" * 1200 + " rod", "字" * 1000 + " [...]"),
    ],
    ids=["at the limit", "a word list", "no spaces"],
)
def test_a_long_text_is_searched_whole_and_quoted_in_part(unit, text, label):
    assert annotate(texts(text), CELLS, unit=unit).values.tolist() == [["s1", "rod", label]]


def test_matching_beats_the_naive_matcher_on_craft(shared):
    from benchmarks.text import cell_mentions, f1

    craft = shared / "data/craft-cl-go"
    found = annotate(craft / "sentences.tsv.gz", craft / "cl-basic.obo.gz")
    assert f1(pairs(found), pairs(cell_mentions())) >= 62


TOPICS = {
    "math": "algebra proofs matrices",
    "art": "painting colour canvas",
    "law": "courts torts trials",
}


def courses(prefix, seed):
    """Descriptions, where they are filed, and the catalogue."""
    rng = random.Random(seed)
    rows = [
        (
            f"{prefix}{topic}{at}",
            "An introduction. We study {} and {}.".format(*rng.sample(words.split(), 2)),
            prefix + topic,
        )
        for topic, words in TOPICS.items()
        for at in range(8)
    ]
    table = pd.DataFrame(rows, columns=["object", "text", "concept"])
    catalogue = Taxonomy.from_edges([(prefix + topic, prefix) for topic in TOPICS])
    return table[["object", "text"]], table[["object", "concept"]], catalogue


def test_a_classifier_links_taxonomies_that_share_no_objects():
    (ours, our_filing, left), (theirs, their_filing, right) = courses("a:", 1), courses("b:", 2)
    filed = annotate(theirs, left, train=ours, train_annotations=our_filing)
    assert filed.attrs["micro_f1"] == 1
    assert pairs(filed) == {(id_, "a" + topic[1:]) for id_, topic in pairs(their_filing)}
    rules = mine(left, right, filed, their_filing, measure="jaccard", top=4)
    assert {(f"a:{t}", f"b:{t}") for t in TOPICS} <= pairs(rules, "antecedent", "consequent")


def test_cross_validation_does_not_reward_memorising():
    _, filing, catalogue = courses("a:", 1)
    unique = pd.DataFrame({"id": filing["object"], "text": [f"w{n} x" for n in range(len(filing))]})
    assert (
        annotate(unique, catalogue, train=unique, train_annotations=filing).attrs["micro_f1"] < 0.4
    )


def test_training_mistakes_are_explained():
    corpus, filing, catalogue = courses("a:", 1)
    with pytest.raises(OntobridgeError, match="train_annotations"):
        annotate(corpus, catalogue, train=corpus)
    with pytest.raises(OntobridgeError, match="none of its texts"):
        annotate(corpus, catalogue, train=texts("a", "b"), train_annotations=filing)
    with pytest.raises(OntobridgeError, match="too few"):
        annotate(corpus, catalogue, train=corpus.assign(text="..."), train_annotations=filing)


def test_a_cluster_gives_the_very_same_annotations(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(annotator, "SHARD_DOCUMENTS", 7)
    rng = random.Random(0)
    sentences = ["NK cells. Rods.", "A T cell.", "Nothing.", "Muscle fibres and sticks."]
    corpus = texts(*rng.choices(sentences, k=60), "Natural killer (NK) cells.")
    described, filing, catalogue = courses("a:", 1)
    jobs = [
        (corpus, CELLS, {}),
        (described, catalogue, {"train": described, "train_annotations": filing}),
    ]
    # Workers in this process start quickly, and over TCP all work is serialised just the same.
    local_only = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **local_only) as cluster:
        for source, taxonomy, options in jobs:
            local = annotate(source, taxonomy, **options)
            remote = annotate(source, taxonomy, scheduler=cluster.scheduler_address, **options)
            assert len(local) > 20
            pd.testing.assert_frame_equal(remote, local)
            assert remote.attrs == local.attrs
