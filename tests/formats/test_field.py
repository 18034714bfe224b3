"""Files in the shapes that people in the field hold. `inputs/field/README.md` has the results."""

import pandas as pd
import pytest

import ontobridge
from ontobridge import read_annotations, read_taxonomy
from ontobridge.loaders.corpora.corpus import Corpus
from tests.formats.checks import both_sides, graph, pairs, refused


@pytest.fixture(scope="module")
def field(data):
    return data / "inputs" / "field"


def go(text):
    """Pairs written as `11:2`, for the object 11 and the concept GO:9000002."""
    return [(pair.split(":")[0], f"GO:900000{pair[-1]}") for pair in text.split()]


ONE_HOT = go("11:2 11:4 12:2 13:3 14:3 14:4")
ANNOTATIONS = {
    "gene2go.tsv": go("11:2 12:2 13:3 14:4"),
    "gene2go-old-header.tsv": go("11:2 13:3"),
    "uniprot-names.tsv": go("11:2 11:3 12:2 13:4"),
    "interproscan-sources.tsv": go("11:2 11:3 12:2 13:3"),
    "eggnog.emapper.annotations": go("11:2 11:3 12:2"),
    "kgx-associations.tsv": go("11:2 12:2 13:3 14:3"),
    "term2gene.tsv": go("11:2 12:2 13:3"),
    "term-with-gene-list.tsv": go("11:2 12:2 13:3 13:4 14:4"),
    "one-hot.csv": ONE_HOT,
    "sets.gmt.txt": go("11:2 12:2 13:2 13:3 13:4 14:4"),
    "number-drops-first-row.tsv": go("1:2 11:2 13:3"),
}


def against_side(field, source, **options):
    taxonomies = field / "go.obo", field / "side.tsv"
    return both_sides(*taxonomies, source, field / "side-annotations.tsv", **options)[0]


@pytest.mark.parametrize("name", ANNOTATIONS)
def test_annotations_on_either_side(field, name):
    assert pairs(against_side(field, field / name)) == ANNOTATIONS[name]
    files = "side.tsv", "go.obo", "side-annotations.tsv", name
    assert pairs(both_sides(*(field / file for file in files))[1]) == ANNOTATIONS[name]


@pytest.mark.parametrize(
    "name",
    [
        "gene2go.tsv",
        "gene2go-old-header.tsv",
        "kgx-associations.tsv",
        "one-hot.csv",
        "sets.gmt.txt",
    ],
)
def test_annotations_whose_names_or_shape_suffice(field, name):
    assert pairs(read_annotations(field / name)) == ANNOTATIONS[name]


def test_the_report_says_what_was_taken_and_left(field, cli):
    files = [field / name for name in ("go.obo", "side.tsv", "gene2go.tsv", "side-annotations.tsv")]
    said = cli("mine", *files[:2], "-a", files[2], "-b", files[3]).stderr
    assert "'GO_ID' for the concepts: 3 of 3" in " ".join(said.split())
    assert against_side(field, field / "gene2go-old-header.tsv").report.left_out == {
        "negated rows": 1
    }
    report = against_side(field, field / "interproscan-sources.tsv").report
    assert report.left_out == {"rows with no concept": 1}


def test_a_matrix_as_a_frame(field):
    frame = pd.read_csv(field / "one-hot.csv", index_col="id").astype(bool)
    for source in (frame, frame.reset_index(), frame.rename_axis(None), frame.astype(float)):
        assert pairs(read_annotations(source)) == pairs(against_side(field, source)) == ONE_HOT
    assert sorted(pairs(against_side(field, frame.T))) == ONE_HOT


def test_a_number_is_a_position(field):
    path = field / "number-drops-first-row.tsv"
    assert pairs(read_annotations(path, object_column="1", concept_column="2")) == go(
        "1:2 11:2 13:3"
    )


def test_a_gene_is_no_header(field):
    expected = [("ATM", "repair"), ("BRCA1", "repair"), ("TP53", "arrest")]
    assert pairs(read_annotations(field / "no-header.tsv")) == expected


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
def test_a_row_that_starts_with_a_hash(field, tmp_path, ending):
    report = read_annotations(field / "hash-id.csv").report
    assert report.left_out == {"rows that start with # or !": 1}
    rows = [("# of beds", "A"), ("! mark", "A"), ("#tag", "B"), ("rooms", "A")]
    ontobridge.write(ontobridge.Annotations.from_pairs(rows), path := tmp_path / f"t.{ending}")
    assert pairs(read_annotations(path)) == rows


def test_one_id_in_two_databases(field, caplog):
    read_annotations(field / "two-databases.gaf", object_column="curie")
    assert not caplog.text
    read_annotations(field / "two-databases.gaf")
    assert "2004 occurs under two databases" in caplog.text
    assert "curie" in caplog.text


def arrows(text):
    return sorted(tuple(edge.split(">")) for edge in text.split())


@pytest.mark.parametrize(
    ("name", "options", "concepts", "edges"),
    [
        (
            "description-as-id.csv",
            {},
            7,
            "91>TOTAL 9101>91 9102>91 910110>9101 910190>9101 910290>9102",
        ),
        ("kgx-edges.tsv", {}, 3, "X:3>X:2 X:2>X:1"),
        ("year-in-header.csv", {}, 3, ""),
        ("year-in-header.csv", {"hierarchy": "prefix"}, 3, "911>91 9111>911"),
        ("atc-like.csv", {"hierarchy": "prefix"}, 4, "Z01>Z Z01A>Z01 Z01AA01>Z01A"),
        (
            "mtrees.bin",
            {"id_column": "2", "label_column": "1", "hierarchy": "prefix"},
            3,
            "Z01.100>Z01 Z01.100.250>Z01.100",
        ),
        ("paths-with-ids.txt", {"hierarchy": "path"}, 4, "31>1 32>31"),
        (
            "pathway-relations.txt",
            {"id_column": "2", "parent_column": "1"},
            4,
            "R-ZZZ-2>R-ZZZ-1 R-ZZZ-3>R-ZZZ-1 R-ZZZ-4>R-ZZZ-3",
        ),
        ("nodes.dmp", {}, 3, "3>2 2>1"),
        ("r-quotes.tsv", {}, 3, "a>r b>r"),
        ("decimal-codes.xlsx", {}, 5, "01.1>01 01.11>01.1 01.3>01 01.30>01.3"),
    ],
)
def test_taxonomies(field, name, options, concepts, edges):
    taxonomy = read_taxonomy(field / name, **options)
    assert (len(taxonomy), taxonomy.edges()) == (concepts, arrows(edges))


@pytest.mark.parametrize(
    ("name", "options", "labels"),
    [
        ("description-as-id.csv", {}, {"91": "Widgets", "910190": "Other", "TOTAL": ""}),
        ("year-in-header.csv", {}, {"91": "Widgets", "9111": "Small round widgets"}),
        ("atc-like.csv", {"hierarchy": "prefix"}, {"Z": "WIDGETS", "Z01AA01": "widgetol"}),
        ("mtrees.bin", {"hierarchy": "prefix"}, {"Z01": "Boats", "Z01.100.250": "Paddles"}),
        (
            "paths-with-ids.txt",
            {"hierarchy": "path"},
            {"1": "Boats", "32": "Paddles", "2": "Kites"},
        ),
        ("r-quotes.tsv", {}, {"r": "root", "a": '3" pipe', "b": "small"}),
    ],
)
def test_labels(field, name, options, labels):
    assert graph(read_taxonomy(field / name, **options))[0].items() >= labels.items()


def test_levels(field):
    taxonomy = read_taxonomy(field / "levels.csv", hierarchy="levels")
    assert len(taxonomy) == 5
    assert taxonomy.edges() == [("Box kites", "Kites"), ("Canoes", "Boats"), ("Paddles", "Canoes")]
    with refused("levels"):
        read_taxonomy(field / "levels.csv")


def test_one_cell_decides_no_format(field, saved):
    assert read_taxonomy(field / "isa-as-id.tsv").ids == ["ISA (bus)", "PCI", "bus"]
    for cell in ("isa(a, b)", "[Term]", "@prefix", "format-version: 1"):
        assert read_taxonomy(saved("t.tsv", f"id\tparent\n{cell}\tb\n")).edges() == [(cell, "b")]


@pytest.mark.parametrize(
    ("name", "kind"), [("year-in-header.csv", "prefix"), ("paths-with-ids.txt", "path")]
)
def test_a_flat_result_names_the_option(field, cli, tmp_path, name, kind):
    said = cli("convert", field / name, "-o", tmp_path / "t.tsv").stderr
    assert f"--hierarchy {kind}" in " ".join(said.split())
    cli("convert", field / name, "--hierarchy", kind, "-o", tmp_path / "t.obo")
    assert graph(read_taxonomy(tmp_path / "t.obo")) == graph(
        read_taxonomy(field / name, hierarchy=kind)
    )


def test_bare_edges_do_not_say_which_way_is_up(field, cli, tmp_path):
    said = cli("convert", field / "pathway-relations.txt", "-o", tmp_path / "t.tsv", code=1).stderr
    for words in ("'R-ZZZ-1', 'R-ZZZ-2'", "--id-column", "--parent-column"):
        assert words in " ".join(said.split())


def test_an_open_quotation_mark_swallows_no_rows(field):
    assert [document.id for document in Corpus(field / "open-quote.tsv")] == [
        "s1",
        "s2",
        "s3",
        "s4",
    ]
