"""Annotation tables, read with their taxonomy and the other side at hand."""

import pandas as pd
import pytest

from ontobridge import Annotations, Taxonomy, read_annotations
from ontobridge.loaders.tables import sheet
from tests.formats.checks import both_sides, pairs, refused

GO = Taxonomy.from_edges([(id_, "GO:0") for id_ in ("GO:1", "GO:2", "0111", "red; dry")])
OTHER = Taxonomy.from_edges([("S1", "S"), ("S2", "S")])
SIDE = pd.DataFrame({"object": ["g1", "g2", "g3"], "concept": ["S1", "S1", "S2"]})


def read(source, other=SIDE, **options):
    return pairs(both_sides(GO, OTHER, source, other, **options)[0])


@pytest.mark.parametrize(
    ("cell", "concepts"),
    [
        ("kinase (ATP) activity [GO:1]; binding, tight [GO:2]", ["GO:1", "GO:2"]),
        ("one (GO:1), two (GO:2)", ["GO:1", "GO:2"]),
        ("GO:1(InterPro,PANTHER)|GO:2(Pfam)", ["GO:1", "GO:2"]),
        ("GO:1~kinase activity,GO:2~binding", ["GO:1", "GO:2"]),
        ("GO:1 kinase activity", ["GO:1"]),
        ("0111 - Wheat", ["0111"]),
        ("Wheat (0111)", ["0111"]),
        ("red; dry", ["red; dry"]),
    ],
)
def test_ids_inside_text(cell, concepts):
    frame = pd.DataFrame({"a": ["see GO:1 for more"], "b": [cell], "c": ["g1"]})
    assert read(frame) == [("g1", concept) for concept in concepts]


@pytest.mark.parametrize("cell", ["g1/g2", "g1, g2", "g1 g2", "['g1', 'g2']", ["g1", "g2"]])
def test_lists_of_objects(cell):
    frame = pd.DataFrame({"ID": ["GO:1", "GO:2"], "GeneRatio": "2/9", "geneID": [cell, "g3"]})
    assert read(frame) == [("g1", "GO:1"), ("g2", "GO:1"), ("g3", "GO:2")]


def test_an_id_with_marks_is_no_list():
    frame = pd.DataFrame({"x": ["GO:1", "GO:2"], "y": ["g1|g2", "g3"]})
    other = pd.DataFrame({"object": ["g1|g2", "g3", "g1"], "concept": "S1"})
    assert read(frame, other) == [("g1|g2", "GO:1"), ("g3", "GO:2")]


def test_a_matrix_with_other_columns_and_a_mistake(saved):
    text = "Name,GO:1,Key,GO:2,GO:7\nfirst,1,g1,,0\nsecond,TRUE,g2,x,1\nthird,0,g3,0,0\n"
    assert read(saved("t.csv", text)) == [
        ("g1", "GO:1"),
        ("g2", "GO:1"),
        ("g2", "GO:2"),
        ("g2", "GO:7"),
    ]
    with refused("'GO:2' holds '0.7'", line=3):
        read(saved("t.csv", text.replace(",x,", ",0.7,")))


@pytest.mark.parametrize(
    "text",
    [
        "GO:1\tone\tg1\tg2\nGO:2\ttwo\tg3\n",
        "one\tGO:1\tg1\tg2\ntwo\tGO:2\tg3\n",
        "k,one [GO:1],two [GO:2]\ng1,1,0\ng2,1.0e+00,0\ng3,0,1\n",
    ],
)
def test_shapes_that_only_the_content_shows(saved, text):
    assert read(saved("t.txt", text)) == [("g1", "GO:1"), ("g2", "GO:1"), ("g3", "GO:2")]


def test_cells_that_look_like_flags_make_no_matrix(saved):
    assert pairs(read_annotations(saved("t.tsv", "object\tconcept\nx\ty\n"))) == [("x", "y")]
    frame = pd.DataFrame({"gene": ["g1"], "term": ["GO:1"], "GO:2": [1]})
    assert read(frame) == [("g1", "GO:1")]


def test_two_columns_of_concepts_are_doubt():
    frame = pd.DataFrame({"gene": ["g1", "g2"], "x": ["GO:1", "GO:2"], "y": ["GO:0", "GO:1"]})
    with refused("'x' (2 of 2 values, such as 'GO:1') or 'y'"):
        read(frame)
    expected = [("g1", "GO:0"), ("g2", "GO:1")]
    assert (
        read(frame, left_concept_column="y")
        == read(frame.rename(columns={"y": "term"}))
        == expected
    )
    assert read(frame.assign(x=frame["y"])) == expected


def test_one_table_for_both_sides(saved):
    path = saved("t.csv", "now,plant,then\nS1,p1,GO:1\nS2,p2,GO:1\n")
    a, b = map(pairs, both_sides(GO, OTHER, path, path))
    assert (a, b) == ([("p1", "GO:1"), ("p2", "GO:1")], [("p1", "S1"), ("p2", "S2")])


def test_row_numbers_called_id_give_way():
    a = pd.DataFrame({"id": [1, 2, 3], "gene": [7, 7, 8], "term": "GO:1"})
    assert read(a, a.assign(term="S1")) == [("7", "GO:1"), ("7", "GO:1"), ("8", "GO:1")]


def test_sides_that_meet_only_in_a_detail_are_not_joined_on_it():
    a = pd.DataFrame({"p": [f"a{n}" for n in range(50)], "q": "GO:1", "r": "x"})
    b = pd.DataFrame({"p": [f"b{n}" for n in range(50)], "q": "S1", "r": "x"})
    with refused("left_object_column"):
        read(a, b)


def test_a_sample_that_shows_nothing(monkeypatch):
    monkeypatch.setattr(sheet, "SAMPLE_ROWS", 5)
    frame = pd.DataFrame([("x", f"m{n}", "?") for n in range(20)] + [("x", "g1", "GO:1")])
    assert read(frame.add_prefix("c"))[-1] == ("g1", "GO:1")


def test_several_files_on_a_side():
    one = pd.DataFrame({"a": ["GO:1"], "b": ["u"], "c": ["g1"]})
    two = pd.DataFrame({"d": ["g2"], "e": ["v"], "f": ["GO:2"]})
    other = [SIDE.set_axis(["x", "y"], axis=1).assign(z="w"), Annotations.from_pairs([("g1", "S")])]
    assert read([one, two], other) == [("g1", "GO:1"), ("g2", "GO:2")]


ROWS = """#tax_id,year,state,gene,term
9606,2020.0,"Paris, TX",g1,A
10090,,Ohio,g2,B
9606,2021.0,Utah,g3,C
"""


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("tax_id=9606", "g1 g3"),
        ("1=10090", "g2"),
        (["Tax ID = 9606, 10090", "year=2021"], "g3"),
        (["year=2020", "year=2021"], "g1 g3"),
        ("state=paris, tx,Ohio", "g1 g2"),
        ("year=", "g2"),
        ({"tax_id": 9606, "year": [2020]}, "g1"),
    ],
)
def test_rows_by_value(saved, where, kept):
    found = read_annotations(saved("t.csv", ROWS), where=where)
    assert [gene for gene, _ in pairs(found)] == kept.split()
    assert found.report.left_out.total() == 3 - len(found)


def test_filters_that_go_wrong(saved, caplog):
    path = saved("t.csv", ROWS)
    for where, words in {
        "tax_id=960": "The rows have: 9606, 10090",
        "taxid": "no filter",
        "yaer=1": "Did you mean year",
    }.items():
        with refused(words):
            read_annotations(path, where=where)
    read_annotations(path, where="tax_id=9606,7227")
    assert "has no row with the tax_id '7227'" in caplog.text


def test_filters_on_fixed_formats(data, samples, cli):
    field = data / "inputs/field"
    gaf = read_annotations(field / "two-databases.gaf", where="taxon=taxon:9606")
    assert pairs(gaf) == [("2004", "GO:2")]
    assert len(read_annotations(field / "sets.gmt.txt", where="description=third")) == 2
    with refused("no columns to filter"):
        read_annotations(samples / "genes.nt", where="a=b")
    files = field / "go.obo", field / "side.tsv", "-a", field / "gene2go.tsv", "-b"
    said = cli("mine", *files, field / "side-annotations.tsv", "--left-where", "Evidence=IDA")
    assert "1 row filtered by Evidence" in said.stderr


def test_in_a_notebook_text_stays_text():
    html = Annotations.from_pairs([("<b>x</b>", "A&B")] * 12)._repr_html_()
    assert "12 rows, 1 object, 1 concept<" in html
    assert html.count("<td>&lt;b&gt;x&lt;/b&gt;</td><td>A&amp;B</td>") == 10
    assert "<td>A&amp;B</td><td>12</td>" in html
    assert "0 rows" in Annotations.from_pairs([])._repr_html_()
