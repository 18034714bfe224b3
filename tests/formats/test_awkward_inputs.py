"""Small files that other tools have stumbled over."""

import openpyxl
import pytest

from ontobridge import read_annotations, read_taxonomy
from tests.formats.checks import graph, pairs, read_hierarchy, refused


@pytest.fixture
def inputs(data):
    return data / "inputs"


def test_loose_obo(inputs):
    taxonomy = read_taxonomy(inputs / "loose.obo")
    labels, edges = graph(taxonomy)
    assert edges == [("T:2", "T:1"), ("T:3", "T:2"), ("T:4", "OTHER:7")]
    assert [labels[id_] for id_ in ("T:2", "T:3", "T:4")] == ["acid {A} salt", "", "lid, hinged"]
    assert taxonomy.report.examples["undeclared parents are kept as concepts"] == ["OTHER:7"]
    assert "1 conditional edge (T:3 → T:1)" in str(taxonomy.report)
    followed = read_taxonomy(inputs / "loose.obo", relations=["part_of"])
    assert set(followed.edges()) == {*edges, ("T:3", "T:4")}


def test_retired_ids(inputs):
    taxonomy = read_taxonomy(inputs / "retired.obo")
    annotations = read_annotations(inputs / "retired.gaf").resolve(taxonomy)
    assert taxonomy.ids == ["GO:1", "GO:2"]
    assert set(pairs(annotations)) == {("P1", "GO:2"), ("P2", "GO:2"), ("P5", "GO:2")}
    assert annotations.report.left_out == {
        "negated rows": 1,
        "rows with an obsolete concept": 1,
        "rows with an unknown concept": 1,
    }


def test_cut_off_files(inputs):
    with refused("cut off", line=3):
        read_annotations(inputs / "cut-off.gaf")
    with refused("the document is not complete"):
        read_taxonomy(inputs / "cut-off.owl")


def test_cycle(inputs):
    with refused("b → d → c → b. Remove one of these edges, or pass break_cycles=True"):
        read_taxonomy(inputs / "cycle.tsv")
    assert len(read_taxonomy(inputs / "cycle.tsv", break_cycles=True).edges()) == 3
    assert len(read_hierarchy(inputs / "cycle.tsv").edges()) == 4


def test_owl_classes(inputs):
    cell, bone, neuron, bone_cell = (
        f"http://example.org/o#{name}" for name in ("Cell", "Bone", "Neuron", "BoneCell")
    )
    assert graph(read_hierarchy(inputs / "classes.ttl")) == (
        {cell: "cell", bone: "", neuron: "", bone_cell: ""},
        [(bone_cell, cell), (neuron, cell)],
    )
    assert "Zelle" in read_taxonomy(inputs / "classes.ttl", language="de").labels


def test_codes_stay_text(inputs, cli, tmp_path):
    assert read_taxonomy(inputs / "codes.csv").edges() == [
        (code, "01") for code in ("0111", "C#", "NA")
    ]
    cli("convert", inputs / "codes.csv", "-o", tmp_path / "codes.xlsx")
    row = openpyxl.load_workbook(tmp_path / "codes.xlsx").active[4]
    assert [(c.value, c.data_type) for c in row] == [("C#", "s"), ("01", "s"), ("=1+1", "s")]
