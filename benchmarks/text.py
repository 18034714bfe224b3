"""Quality of the hierarchy learners, the matcher and the classifier, and the speed of `hearst`.

python -m benchmarks.text [--wordnet FOLDER] [learners|terms|matcher|classifier|speed]...

FOLDER holds WordNet 3.0's data.noun, as /usr/share/wordnet does with Debian's wordnet-base.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import pandas as pd

import ontobridge
from benchmarks.harness import ONTOBRIDGE, SHARED, need_shared_data, print_table, run
from ontobridge.api.reading import taxonomy_from
from ontobridge.loaders.options import TaxonomyOptions

TEXT, CRAFT = SHARED / "data/text", SHARED / "data/craft-cl-go"
CL, HPO = CRAFT / "cl-basic.obo.gz", SHARED / "data/go-hpo/hp.obo.gz"
TERM_LISTS = [
    "gold_science.taxo.gz",
    "wordnet-vehicle-reference.tsv.gz",
    "gold_environment_eurovoc.taxo.gz",
    "wordnet-food-reference.tsv.gz",
]
BRANCHES = ["clothing", "structure", "worker", "animal", "plant", "tool", "disease"]


def f1(found, true):
    return 200 * len(found & true) / (len(found) + len(true))


def pairs(table, first="object", second="concept"):
    return set(zip(table[first], table[second], strict=True))


def raw_table(path, *columns):
    return pd.read_csv(path, sep="\t", names=columns, quoting=3, dtype=str, na_filter=False)


def wordnet_branches(folder):
    """(name, dictionary, reference), made as the food and vehicle files were."""
    entries, children = {}, defaultdict(list)
    for line in (folder / "data.noun").read_text().splitlines():
        if not line.startswith(" "):
            record, _, gloss = line.partition(" | ")
            synset, _, _, count, *rest = record.lower().split()
            lemmas = [lemma.replace("_", " ") for lemma in rest[: 2 * int(count, 16) : 2]]
            entries[synset] = (lemmas[0], "|".join(lemmas[1:]), gloss.partition('; "')[0].strip())
            for place in (place for place, field in enumerate(rest) if field == "@"):
                children[rest[place + 1]].append(synset)

    def below(synset):
        return {synset}.union(*map(below, children[synset]))

    for name in BRANCHES:
        branch = max((below(key) for key, entry in entries.items() if entry[0] == name), key=len)
        edges = {(entries[low][0], entries[high][0]) for high in branch for low in children[high]}
        yield (
            f"WordNet {name}",
            pd.DataFrame(sorted(map(entries.get, branch)), columns=["term", "synonyms", "gloss"]),
            pd.DataFrame(sorted(e for e in edges if e[0] != e[1]), columns=["id", "parent"]),
        )


def dictionaries(wordnet):
    for name in ("food", "vehicle"):
        files = (TEXT / f"wordnet-{name}-{part}.tsv.gz" for part in ("dictionary", "reference"))
        yield f"WordNet {name}", *files
    if (wordnet / "data.noun").exists():
        yield from wordnet_branches(wordnet)
    else:
        print(f"Skipped the other branches of WordNet: no data.noun in {wordnet}.")
    yield "CL", CL, CL
    yield "HPO", HPO, HPO


def hierarchy_scores(learned, reference):
    """TF'_csc, and the F1 of the edges whose ends are both in the reference."""
    scores = ontobridge.compare(learned, reference, measures="csc", worst=0).scores
    inside = {edge for edge in pairs(learned, "id", "parent") if reference.index.keys() >= {*edge}}
    return 100 * scores["TF'_csc"].item(), f1(inside, set(reference.edges()))


def learners(options):
    rows = []
    for name, source, reference in dictionaries(options.wordnet):
        gold = taxonomy_from(reference, TaxonomyOptions(keep_cycles=True))
        rows.append({"dictionary": name, "concepts": len(gold)})
        for method in ("auto", "head", "arcrank"):
            scores = hierarchy_scores(ontobridge.learn(method, source), gold)
            rows[-1][method] = "{:.1f} / {:.1f}".format(*scores)
    print("TF'_csc / edge F1, in percent")
    print_table(rows)


def terms(options):
    rows = []
    for name in TERM_LISTS:
        gold = taxonomy_from(TEXT / name, TaxonomyOptions(keep_cycles=True))
        learned = ontobridge.learn("auto", pd.DataFrame({"term": gold.ids}))
        found = pairs(learned[learned["parent"] != ""], "id", "parent")
        scores = pair_scores("auto", found, set(gold.edges()))
        rows.append({"terms of": name, "concepts": len(gold)} | scores)
    print("Edges learned from the terms alone, in percent")
    print_table(rows)


def cell_mentions():
    mentions = raw_table(CRAFT / "mentions.tsv", "object", "concept", "words")
    return mentions.loc[mentions["concept"].str.startswith("CL:"), ["object", "concept"]]


def pair_scores(name, found, true):
    hits = 100 * len(found & true)
    scores = {"precision": hits / len(found), "recall": hits / len(true), "F1": f1(found, true)}
    return {"annotator": name} | scores


def matcher(options):
    true, rows = pairs(cell_mentions()), []
    for name, abbreviations in (("annotate", True), ("--no-abbreviations", False)):
        found = ontobridge.annotate(CRAFT / "sentences.tsv.gz", CL, abbreviations=abbreviations)
        rows.append(pair_scores(name, pairs(found), true))
    print("CL in the sentences of CRAFT, by (sentence, concept) pairs")
    print_table(rows)


def classifier(options):
    sentences, mentions = raw_table(CRAFT / "sentences.tsv.gz", "id", "text"), cell_mentions()
    articles = sentences["id"].str.partition(":")[0]
    seen = articles.isin(sorted(set(articles))[::2])
    known = mentions["object"].isin(sentences["id"][seen])
    filed = ontobridge.annotate(
        sentences[~seen], CL, train=sentences[seen], train_annotations=mentions[known]
    )
    true, commonest = pairs(mentions[~known]), mentions["concept"][known].mode()[0]
    with_a_cell = {sentence for sentence, _ in true}
    print("CL in every other article of CRAFT, after training on the rest")
    print_table(
        [
            pair_scores("classifier", pairs(filed), true),
            pair_scores("commonest", {(id_, commonest) for id_ in sentences["id"][~seen]}, true),
            pair_scores("commonest, where a cell is", {(s, commonest) for s in with_a_cell}, true),
        ]
    )
    truth = pairs(pd.read_csv(CRAFT / "truth-all.tsv", sep="\t"), "antecedent", "consequent")
    go, with_go = CRAFT / "right.tsv.gz", CRAFT / "right-annotations.tsv.gz"
    rules = pairs(ontobridge.mine(CL, go, filed, with_go, top=100), "antecedent", "consequent")
    print(f"Cross-validated micro-F1 on the training half: {100 * filed.attrs['micro_f1']:.1f}")
    print(f"True links among the top 100 rules from its predictions: {len(rules & truth)}\n")


def speed(options):
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.tsv")
        corpora = {"Reuters-21578": TEXT / "reuters21578.jsonl.gz"}
        for size in (10_000, 100_000):
            nouns = ", ".join(f"widget{number}" for number in range(size))
            corpora[f"{size:,} nouns in a sentence"] = path = Path(folder, f"{size}.txt")
            path.write_text(f"It is {nouns} and other things, such as another tool, too.")
        for name, corpus in corpora.items():
            usage = run([*ONTOBRIDGE, "learn", "hearst", corpus, "-o", output])
            edges = int(pd.read_csv(output, sep="\t")["support"].count())
            cost = {"seconds": usage.seconds, "peak MB": usage.peak_mb}
            rows.append({"learn hearst": name, "edges": edges} | cost)
    print_table(rows)


PARTS = {part.__name__: part for part in (learners, terms, matcher, classifier, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    arguments = parser.parse_args()
    need_shared_data()
    for name in arguments.parts:
        PARTS[name](arguments)
