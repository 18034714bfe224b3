"""Links as other tools and curators write them."""

import json
import random

import pandas as pd
import pytest

from ontobridge import Taxonomy, read_taxonomy
from ontobridge.api.links import read_links
from tests.formats.checks import refused

TABLES = ["--left", "left.tsv", "--right", "right.tsv"]
TURTLE = ["--left", "left.ttl", "--right", "right.ttl"]
LEFT = Taxonomy.from_edges([("A:1", "A:0"), ("A:2", "A:0")])
RIGHT = Taxonomy.from_edges([("B:1", "B:0"), ("B:2", "B:0")])


def rows(table, *columns):
    return table.rows[["antecedent", "consequent", *columns]].values.tolist()


def sssom(*mappings, more=""):
    columns = ["subject_id", "predicate_id", "object_id", "predicate_modifier", *more.split()]
    return pd.DataFrame([dict(zip(columns, one.split(","), strict=False)) for one in mappings])


@pytest.mark.parametrize(
    ("files", "sides", "words"),
    [
        ("rules.tsv contradicted.sssom.tsv", TABLES, "1 link that a negated row cancels (AA:3 →"),
        ("empty-similarity.sssom.tsv truth.tsv", TABLES, "3 links are ranked by their confidence"),
        ("rules-unsure-first.tsv unsure-cell.rdf", TURTLE, "1 rule on a link that is unsure"),
        ("rules.tsv set.sssom.json", TABLES, "(SSSOM): 2 links"),
        ("rules.tsv set.sssom.ttl", TABLES, "(SSSOM): 2 links"),
        ("rules-iri.tsv skos-links.ttl", TURTLE, "(Turtle): 2 links"),
        ("logmap.txt truth-iri.tsv", TURTLE, "3 links"),
        ("logmap.tsv truth-iri.tsv", TURTLE, "3 links"),
        ("deeponto.tsv truth-iri.tsv", TURTLE, "3 links"),
        ("rules-iri.tsv external.sssom.tsv", TURTLE, "2 prefixes come from external.sssom.yml"),
        ("rules.tsv flipped.sssom.tsv", TABLES, "2 links are turned"),
        (
            "rules.tsv only-confidence.sssom.tsv --truth-justification ManualMappingCuration",
            TABLES,
            "1 true link with another justification",
        ),
    ],
)
def test_other_tools_files(cli, inputs, files, sides, words):
    result = cli("evaluate", *files.split(), *sides, "--json")
    scores = json.loads(result.stdout)
    assert (scores["truth"]["scored"], scores["f1"]) == (2, 1)
    assert words in result.stderr


def test_a_low_confidence_does_not_unmake_a_true_link(cli, inputs):
    result = cli("evaluate", "rules.tsv", "only-confidence.sssom.tsv", *TABLES, "--json")
    assert json.loads(result.stdout)["truth"]["scored"] == 3


def test_lost_zeros_get_a_hint(cli, inputs):
    sides = ["--left", "codes-other.tsv", "--right", "codes-old.tsv"]
    result = cli("evaluate", "codes-rules.tsv", "lost-zeros.csv", *sides)
    assert "111 is 0111 without its zero" in result.stderr


@pytest.mark.parametrize("name", ["truth.sssom.tsv", "truth.rdf"])
def test_negations_keep_their_verdict(samples, name):
    bear = "http://example.org/zoo#Bear"
    assert rows(read_links(samples / name), "verdict", "score") == [
        ["CL:2", bear, "accepted", 0.9],
        ["CL:3", bear, "rejected", 1],
    ]


def test_a_negation_cancels_only_what_it_denies():
    table = read_links(
        sssom(
            "A:1,skos:exactMatch,B:1,Not",
            "A:1,skos:broadMatch,B:1",
            "B:1,owl:equivalentClass,A:1",
            "B:2,skos:narrowMatch,A:2,not",
            "A:2,skos:broadMatch,B:2",
            "A:0,owl:differentFrom,B:0",
            "A:0,skos:exactMatch,B:0",
        ),
        LEFT,
        RIGHT,
    )
    assert rows(table, "predicate", "verdict") == [
        ["A:1", "B:1", "skos:exactMatch", "rejected"],
        ["A:1", "B:1", "skos:broadMatch", "accepted"],
        ["A:2", "B:2", "skos:broadMatch", "rejected"],
        ["A:0", "B:0", "owl:differentFrom", "rejected"],
    ]


def test_a_negation_reaches_a_link_under_a_retired_id():
    left = Taxonomy(LEFT.ids, LEFT.labels, LEFT.parent_rows, replaced={"A:9": "A:1"})
    table = read_links(sssom("A:9,=,B:1", "A:1,=,B:1,Not"), left, RIGHT)
    assert rows(table, "verdict") == [["A:1", "B:1", "rejected"]]


def test_a_reviewer_overrules_a_matcher():
    reviews = ["A:1,=,B:1", "A:1,=,B:1,,0", "A:2,=,B:2,,-1", "A:0,=,B:0,,0.5", "A:1,=,B:2,Not,-1"]
    table = read_links(sssom(*reviews, more="reviewer_agreement"), LEFT, RIGHT)
    assert table.rows["verdict"].tolist() == ["unsure", "rejected", "accepted", "unsure"]


def test_verdicts_in_words(saved):
    path = saved("t.csv", "left,right,Verdict\na,b,yes\nc,d,Reject\ne,f,?\ng,h,\n")
    assert read_links(path).rows["verdict"].tolist() == ["accepted", "rejected", "unsure", "unsure"]


def test_codes_of_two_editions_run_as_most_rows_do():
    old, new = Taxonomy.from_edges(["10", "20", "30"]), Taxonomy.from_edges(["10", "20", "40"])
    backwards = pd.DataFrame({"source": ["4", "1"], "target": ["3", "2"]})
    assert rows(read_links(backwards, old, new)) == [["3", "4"], ["2", "1"]]
    assert rows(read_links(backwards, new, old)) == [["4", "3"], ["1", "2"]]


def test_a_curie_stays_if_the_taxonomy_has_it(samples):
    sides = Taxonomy.from_edges([("CL:2", "CL:3")]), Taxonomy.from_edges([("zoo:Bear", "zoo:All")])
    assert rows(read_links(samples / "truth.sssom.tsv", *sides))[0] == ["CL:2", "zoo:Bear"]


def test_bare_codes_are_found_under_one_prefix_only():
    codes = Taxonomy.from_edges([("11", "1"), ("12", "1")])
    table = read_links(sssom("A:1,=,naics:11", "A:2,=,naics:12"), LEFT, codes)
    assert rows(table) == [["A:1", "11"], ["A:2", "12"]]
    assert table.report.noticed["ids are taken without naics:"] == 2
    mixed = read_links(sssom("A:1,=,naics:11", "A:2,=,sic:12"), LEFT, codes)
    assert rows(mixed) == [["A:1", "naics:11"], ["A:2", "sic:12"]]


@pytest.mark.parametrize("header", ["", "ec;go\n", "Source;Target\n"])
def test_two_columns_need_no_known_header(saved, header):
    table = read_links(saved("t.csv", f"{header}EC:1;GO:1\nEC:2;GO:2\n"))
    assert rows(table) == [["EC:1", "GO:1"], ["EC:2", "GO:2"]]


def test_decimal_commas(saved):
    table = read_links(saved("t.csv", "score;consequent;antecedent\n0,5;b;a\n-inf;c;a\n"))
    assert rows(table, "score") == [["a", "b", 0.5], ["a", "c", float("-inf")]]


def test_a_confidence_may_be_in_words(saved):
    table = read_links(saved("t.csv", "left,right,confidence\na,b,high\nc,d,low\n"))
    assert "score" not in table.rows
    assert table.report.left_out == {"scores that are words": 2}


def test_the_fullest_column_ranks():
    frame = sssom("a,=,b,,0.2,0.9", "c,=,d,,1", more="confidence similarity_score")
    assert read_links(frame).rows["score"].tolist() == [0.2, 1]


def test_external2go(saved):
    lines = [
        "!version date: 2099/01/02",
        "EC:1 > GO:a > b ; GO:1 > GO:c ; GO:2",
        "EC:2 > GO:. ; GO:.",
    ]
    table = read_links(saved("ec2go", "\n".join([*lines, "Pfam:PF1 7tm > GO:d ; GO:3"])))
    assert rows(table) == [["EC:1", "GO:1"], ["EC:1", "GO:2"], ["Pfam:PF1", "GO:3"]]
    assert table.report.version == "2099/01/02"
    assert table.report.left_out == {"entries without a GO id": 1}
    with refused("no link to a GO term", line=4):
        read_links(saved("ec2go", "\n".join([*lines, "EC:3"])))


def test_an_ontology_without_links_is_refused(inputs):
    with refused("holds no links"):
        read_links("left.ttl")


def test_a_concordance_with_titles(data):
    field = data / "inputs/field"
    new, old = (read_taxonomy(field / f"codes-{year}.tsv") for year in (2099, 2094))
    links = [["911110", "911100"], ["911120", "911100"]]
    assert rows(read_links(field / "concordance.csv", new, old)) == links
    assert rows(read_links(field / "concordance.csv", old, new)) == [link[::-1] for link in links]


def test_pfam2go(data):
    table = read_links(data / "inputs/field/external2go.txt")
    assert rows(table) == [["Zz:Z1", "GO:9000002"], ["Zz:Z2", "GO:9000003"]]


def test_a_table_without_a_header_keeps_its_direction_for_its_relations(saved):
    table = read_links(saved("t.txt", "B:1|A:1|<|0.5|CLS\nB:2|A:2|=|1.0|CLS\n"), LEFT, RIGHT)
    assert rows(table, "predicate", "score") == [
        ["A:1", "B:1", "skos:narrowMatch", 0.5],
        ["A:2", "B:2", "skos:exactMatch", 1],
    ]


def test_a_name_yields_to_the_content(saved):
    path = saved("t.csv", "source,from,to\ncensus,A:1,B:1\ncensus,A:2,B:2\n")
    assert rows(read_links(path, LEFT, RIGHT)) == [["A:1", "B:1"], ["A:2", "B:2"]]


def test_two_columns_of_one_taxonomy_are_a_doubt(saved):
    with refused("cannot tell which column holds the right concepts"):
        read_links(saved("t.csv", "x,y,z\nA:1,B:1,B:2\nA:2,B:2,B:0\n"), LEFT, RIGHT)


@pytest.mark.parametrize("seed", range(12))
def test_columns_in_any_order_under_any_header(saved, seed):
    chance = random.Random(seed)
    form = chance.choice(["{}:{}", "0{1}{0}"])
    sides = [
        [form.format(side, n) for n in range(30)] for side in (("1", "2") if seed % 2 else "AB")
    ]
    links = [[chance.choice(ids) for ids in sides] for _ in range(20)]
    decoys = [[str(row), f"thing {row}", "2020"] for row in range(20)]
    order = chance.sample(range(5), 5)
    header = [chance.sample(["code 2017", "x", "Title", "2022 id", "notes"], 5)] * (seed % 3 > 0)
    body = [[(link + decoy)[at] for at in order] for link, decoy in zip(links, decoys, strict=True)]
    path = saved("t.csv", "\n".join(map(",".join, header + body)))
    taxonomies = (Taxonomy.from_edges([], dict.fromkeys(ids, "")) for ids in sides)
    assert rows(read_links(path, *taxonomies)) == links


def test_codes_that_pandas_saved_as_floats(saved):
    sides = Taxonomy.from_edges([("11", "1")]), Taxonomy.from_edges([("22", "2")])
    path = saved("t.csv", "old,title,new\n11.0,a,22.0\n1.0,b,\n1.0,c,2.0\n")
    assert rows(read_links(path, *sides)) == [["11", "22"], ["1", "2"]]


def test_an_odd_modifier_asserts_nothing():
    with refused("'not.' is no predicate_modifier"):
        read_links(sssom("A:1,=,B:1,Not."))
