import pandas as pd
import pytest

from ontobridge import read_annotations
from ontobridge.api.reading import (
    read_concepts,
    read_lexicon,
    read_mapping,
    read_objects,
)
from tests.formats.checks import pairs, refused

HPO = """ncbi_gene_id\tgene_symbol\thpo_id\thpo_name\tfrequency\tdisease_id
10\tNAT2\tHP:1\tone\t10/20\tOMIM:1
10\tNAT2\tHP:2\ttwo\t0/20\tOMIM:1
16\tAARS1\tHP:2\ttwo\tHP:0040285\tOMIM:2
16\tAARS1\tHP:3\tthree\t0.5%\tOMIM:2
17\t-\tHP:3\tthree\t-\tOMIM:2
"""


@pytest.mark.parametrize("name", ["genes.gaf", "genes-1.2.gpad", "genes-2.0.gpad"])
def test_gaf_and_gpad_agree(samples, name):
    annotations = read_annotations(samples / name)
    assert annotations.to_frame().values.tolist() == [
        ["P1", "CL:2", "IDA", "enables"],
        ["P3", "CL:4", "IEA", "part_of"],
    ]
    assert annotations.report.left_out == {"negated rows": 1}
    assert pairs(annotations.filter(evidence=["-IEA"])) == [("P1", "CL:2")]
    assert pairs(read_annotations(samples / name, object_column="curie"))[0][0] == "UniProtKB:P1"


def test_gaf_files_joined_with_cat(samples, saved):
    text = (samples / "genes.gaf").read_text("utf-8")
    trimmed = text.replace("\t\t\n", "\n")
    assert len(read_annotations(saved("all.txt", text + trimmed + text))) == 6


def test_joining_on_symbols(samples, saved):
    gaf, hpo = samples / "genes.gaf", saved("hpo.txt", HPO)
    assert pairs(read_annotations(hpo)) == [("10", "HP:1"), ("16", "HP:3"), ("17", "HP:3")]
    assert read_annotations(hpo).other_keys["symbol"].to_pylist() == ["NAT2", "AARS1"]
    assert list(read_annotations(hpo).other_keys) == ["symbol", "disease_id"]
    assert "gene1" in read_annotations(gaf).other_keys["symbol"].to_pylist()
    by_symbol = read_annotations([gaf, hpo], object_column="symbol")
    assert [row[0] for row in pairs(by_symbol)] == ["gene1", "gene3", "NAT2", "AARS1"]
    with refused("Did you mean gene_symbol"):
        read_annotations(hpo, object_column="gene_simbol")


def test_an_old_hpo_file(saved):
    header = "#Format: entrez-gene-id<tab>entrez-gene-symbol<tab>HPO-Term-ID<tab>Frequency-Raw"
    path = saved("hpo.txt", f"{header}\n10\tNAT2\tHP:1\t\n10\tNAT2\tHP:2\t0/3\n")
    assert pairs(read_annotations(path)) == [("10", "HP:1")]


def test_several_files(samples, saved):
    table = saved("more.csv", "object,concept,negated\nP1,CL:5,\nP9,CL:5,false\nP9,CL:1,true\n")
    joined = read_annotations([table, samples / "genes.gaf"])
    assert joined.evidence.decode().to_pylist() == ["", "", "IDA", "IEA"]
    labels = joined.object_labels.take(joined.objects.codes).to_pylist()
    assert labels == ["gene1", "", "gene1", "gene3"]
    assert joined.report.left_out == {"negated rows": 2}


def test_gmt(samples):
    annotations = read_annotations(samples / "genes.gmt")
    assert pairs(annotations) == [("P1", "CL:2"), ("P2", "CL:2"), ("P3", "CL:4")]
    assert annotations.report.left_out == {"empty sets": 1}


@pytest.mark.parametrize("more", ["", '<http://example.org/P1> <http://example.org/name> "x" .'])
def test_triples(samples, saved, more):
    path = saved("types.ttl", (samples / "genes.nt").read_text() + more)
    assert pairs(read_annotations(path)) == [("http://example.org/P1", "CL:2")]
    assert pairs(read_annotations(path, concept_column="dct:subject")) == [
        ("http://example.org/P3", "http://example.org/Washington,_D.C.")
    ]


@pytest.mark.parametrize(
    ("cell", "separator", "concepts"),
    [
        ("GO:1|GO:2", None, ["GO:1", "GO:2"]),
        ("GO:1, GO:2;", None, ["GO:1", "GO:2"]),
        ("1.1.1.1 2.7.-.-", None, ["1.1.1.1", "2.7.-.-"]),
        ("['GO:1', 'GO:2']", None, ["GO:1", "GO:2"]),
        ("red wine; Paris, Texas", None, ["red wine", "Paris, Texas"]),
        ("a;b/c", "/", ["a;b", "c"]),
        ("http://purl.obolibrary.org/obo/GO_1", None, ["GO:1"]),
    ],
)
def test_several_concepts_in_a_cell(cell, separator, concepts):
    frame = pd.DataFrame({"object": ["x", "y"], "concept": [cell, None]})
    annotations = read_annotations(frame, separator=separator)
    assert pairs(annotations) == [("x", concept) for concept in concepts]
    assert annotations.report.left_out == {"rows with no concept": 1}


@pytest.mark.parametrize(
    "text",
    [
        "7\tGO:1\n8\tGO:2\n",
        "Firms\nfirm;kind\n7;GO:1\n8;GO:2\n",
        "thing,kind\n7,GO:1\n8,GO:2\n",
        "GO ID,probe\nGO:1,7\nGO:2,8\n",
        "kind,gene\nGO:1,7\nGO:2,8\n",
        ",object,concept\n0,7.0,GO:1\n1,8.0,GO:2\n2,,GO:3\n",
        "Gene stable ID,GO term accession,GO domain\n7,GO:1,x\n8,GO:2,x\n",
    ],
)
def test_columns_are_found(saved, text):
    assert pairs(read_annotations(saved("t.txt", text))) == [("7", "GO:1"), ("8", "GO:2")]


@pytest.mark.parametrize("header", ["plant,sic,naics", "gene,go_id,hpo_id", "gene,sic,go_id"])
def test_both_sides_in_one_table(saved, header):
    path = saved("both.csv", f"{header}\np1,01,11\np2,,12\n")
    with refused("left_concept_column or right_concept_column"):
        read_annotations(path)
    assert pairs(read_annotations(path, concept_column=header.split(",")[1])) == [("p1", "01")]
    assert pairs(read_annotations(path, concept_column="3")) == [("p1", "11"), ("p2", "12")]


@pytest.mark.parametrize("start", ["", "symbol\n", "# my genes\n\n"])
def test_object_lists(saved, start):
    ids, _ = read_objects(saved("t.txt", f"{start}ATM\nBRCA1\n TP53\nBRCA1\n"))
    assert ids == ["ATM", "BRCA1", "TP53"]


@pytest.mark.parametrize(
    "text", ['"","x"\n"1",472\n"2",7157\n', ",0\n0,472\n5,7157\n", ",entrez\n0,472\n1,7157\n"]
)
def test_row_numbers_from_r_and_pandas_are_no_objects(saved, text):
    assert read_objects(saved("t.csv", text))[0] == ["472", "7157"]


def test_a_list_is_neither_empty_nor_one_row(saved):
    with refused("the list is empty"):
        read_concepts(saved("t.txt", "concept\n"))
    with refused("one row of several cells"):
        read_concepts(saved("t.txt", "GO:1,GO:2,GO:3\n"))


def test_a_lexicon_may_hold_purls(saved):
    path = saved("t.csv", "learned,reference\ncore,http://purl.obolibrary.org/obo/GO_0005634\n")
    assert read_lexicon(path) == {"core": ["GO:0005634"]}


@pytest.mark.parametrize("header", ["", "From\tTo\n", "symbol\tentrez\n"])
def test_object_maps(saved, header):
    path = saved("t.tsv", f"{header}ATM\t472\nTP53\t7157\n")
    assert read_mapping(path)[0] == [("ATM", "472"), ("TP53", "7157")]
    assert read_mapping(saved("r.csv", "from,to\nP1,10.0\nP2,NA\n"))[0] == [("P1", "10")]


def test_lexicons(samples, saved):
    table = saved("t.csv", "reference,learned\ncar,Automobile\ncar,Wagon\ncart,Wagon\n")
    expected = {"Automobile": ["car"], "Wagon": ["car", "cart"]}
    assert read_lexicon(samples / "lexicon.xml") == read_lexicon(table) == expected
