"""Which objects count, and how the two sides are joined."""

from hashlib import sha256

import pandas as pd
import pytest

import ontobridge
from ontobridge import Annotations, OntobridgeError, Taxonomy

ANIMALS = Taxonomy.from_edges(
    [("cat", "pet"), ("dog", "pet"), ("pet", "animal"), ("fox", "animal")]
)
HOMES = Taxonomy.from_edges([], {"flat": "", "wood": ""})


def annotations(text):
    return Annotations.from_pairs(row.split(":") for row in text.split())


A = annotations("1:cat 2:cat 3:dog 4:fox 5:cat")
B = annotations("1:flat 2:flat 3:flat 4:wood 6:flat")


def counts(a=A, b=B, antecedent="cat", **options):
    rules = ontobridge.mine(ANIMALS, HOMES, a, b, **options).set_index(["antecedent", "consequent"])
    return rules.loc[antecedent, "flat"][["n_ab", "n_a", "n_b", "n"]].tolist()


def test_both_sides_either_side_or_a_list(tmp_path):
    assert counts() == [2, 2, 3, 4]
    assert counts(objects="either") == [2, 3, 4, 6]
    assert counts(background=["1", "5", "4", "8", "9", "1"]) == [1, 2, 1, 5]
    (tmp_path / "list.txt").write_text("1\n5\n4\n8\n9\n")
    assert counts(background=tmp_path / "list.txt") == [1, 2, 1, 5]


@pytest.mark.parametrize(
    "listed",
    [pd.Series([1, 5, 4, None]), pd.DataFrame({"gene": [1, 5, 4]}), {1, 5, 4}, ["1 ", 5, 4, ""]],
)
def test_a_background_from_python_is_read_as_a_file_is(listed):
    assert counts(background=listed) == [1, 2, 1, 3]


def test_a_result_has_the_checksums_of_the_background_and_the_map(tmp_path):
    files = {"background": b"1\n4\n", "object_map": b"from,to\n1,1\n4,4\n"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    rules = ontobridge.mine(ANIMALS, HOMES, A, B, **{name: tmp_path / name for name in files})
    checksums = {report["sha256"] for report in rules.attrs["inputs"]}
    assert checksums >= {sha256(content).hexdigest() for content in files.values()}


@pytest.mark.parametrize(
    ("prefix", "root"),
    [("", 2), ("", pd.Series([2])), ("X:", "http://purl.obolibrary.org/obo/X_2")],
)
def test_a_concept_may_be_named_by_a_number_or_a_purl(prefix, root):
    left = Taxonomy.from_edges([(f"{prefix}2", f"{prefix}1"), (f"{prefix}3", f"{prefix}1")])
    a = Annotations.from_pairs([("1", f"{prefix}2"), ("4", f"{prefix}3")])
    assert list(ontobridge.mine(left, HOMES, a, B, left_root=root).antecedent) == [f"{prefix}2"]


@pytest.mark.parametrize(
    "options", [{"top": 2.5}, {"min_count": None}, {"prune_threshold": 30, "prune": "gcc"}]
)
def test_numbers_that_cannot_be_meant_are_refused(options):
    with pytest.raises(OntobridgeError, match=next(iter(options))):
        counts(**options)


def test_a_root_cuts_the_objects_and_the_parents():
    assert counts(left_root="pet") == [2, 2, 3, 3]
    assert counts(left_root=["cat", "fox"]) == [2, 2, 2, 3]
    assert "animal" not in set(ontobridge.mine(ANIMALS, HOMES, A, B, left_root="pet").antecedent)


@pytest.mark.parametrize("columns", [["left", "right"], ["right", "left"]])
def test_an_object_map_may_be_many_to_many_and_either_way_round(columns):
    a = annotations("x:cat y:dog z:fox w:fox unmapped:cat")
    rows = [("x", "1"), ("x", "2"), ("y", "2"), ("z", "4"), ("w", "4"), ("y", "3")]
    mapping = pd.DataFrame(rows, columns=["left", "right"])[columns]
    assert counts(a, object_map=mapping) == [2, 2, 3, 4]
    assert counts(a, antecedent="pet", object_map=mapping) == [3, 3, 3, 4]
    report = ontobridge.mine(ANIMALS, HOMES, a, B, object_map=mapping).attrs["inputs"][3]
    assert report["left_out"] == {"rows whose object is not in the map": 1}


def test_evidence_is_kept_or_dropped_by_side():
    a = A.to_frame().assign(evidence=["IDA", "IEA", "IMP", "IDA", "IDA"])
    assert counts(a, left_evidence="-iea") == [1, 1, 2, 3]
    assert counts(a, left_evidence=["IDA"]) == [1, 1, 1, 2]
    with pytest.raises(OntobridgeError, match="no evidence codes to filter by"):
        counts(a, right_evidence="IDA")


def test_a_filter_takes_eco_ids_and_points_out_a_code_that_no_row_has(caplog):
    a = A.to_frame().assign(evidence=["IDA", "IEA", "IMP", "IDA", "IDA"])
    assert counts(a, left_evidence=["-ECO:0000501", "-IAE"]) == [1, 1, 2, 3]
    assert "no row with the evidence code 'iae'" in caplog.text


@pytest.mark.parametrize("text", ["dog\nyeti\ncat\n", "Concept;note\ndog;x\n\nyeti;y\n cat ;z\n"])
def test_a_list_of_concepts_may_have_a_header_and_unknown_ones(tmp_path, caplog, text):
    (tmp_path / "list.txt").write_text(text)
    rules = ontobridge.mine(ANIMALS, HOMES, A, B, antecedents=tmp_path / "list.txt")
    assert set(rules.antecedent) == {"cat", "dog"}
    assert "1 listed concepts are left out" in caplog.text
    with pytest.raises(OntobridgeError, match="'dog' is not in this taxonomy"):
        ontobridge.mine(ANIMALS, HOMES, A, B, consequents=tmp_path / "list.txt")


def test_what_is_left_out_is_counted():
    reports = ontobridge.mine(ANIMALS, HOMES, annotations("1:cat 5:cat 2:yeti"), B).attrs["inputs"]
    assert reports[2]["left_out"] == {"rows with an unknown concept": 1}
    assert reports[4]["left_out"] == {"objects only on the left": 1, "objects only on the right": 4}


def test_electronic_eco_classes_are_iea_and_a_filter_warns_of_unknown_ones(caplog):
    evidence = ["ECO:0007322", "ECO:0000364", "ECO:0000314", "ECO:0000000"]
    a = pd.DataFrame({"object": [1, 2, 3, 4], "concept": "cat", "evidence": evidence})
    assert counts(a, left_evidence="-IEA") == [1, 2, 1, 2]
    assert "no GO code is known for ECO:0000000," in caplog.text


def test_no_shared_object_shows_ids_of_both_sides():
    with pytest.raises(OntobridgeError, match=r"share no object.*g:1, g:2.*has 1, 2, 3"):
        counts(Annotations.from_pairs([("g:1", "cat"), ("g:2", "dog")]))


def test_no_shared_object_names_the_columns_that_would_join(shared):
    uniprot, genes = (
        shared / "data/formats/uniprot-human-noheader.gaf",
        shared / "data/go-hpo/genes_to_phenotype.txt.gz",
    )
    inputs = (
        shared / "data/formats/go-nucleus.obo",
        shared / "data/go-hpo/hp.obo.gz",
        uniprot,
        genes,
    )
    with pytest.raises(OntobridgeError, match="left_object_column=") as caught:
        ontobridge.mine(*inputs)
    left, right = caught.value.fix.split("'")[1::2]
    assert len(ontobridge.mine(*inputs, left_object_column=left, right_object_column=right)) == 100


def test_a_chain_of_ten_thousand_concepts():
    chain = Taxonomy.from_edges((f"c{depth + 1}", f"c{depth}") for depth in range(9999))
    a = annotations("1:c9999 2:c9999 3:c5000 4:c0")
    assert len(ontobridge.mine(chain, HOMES, a, B, top=None)) == 10_001
    best = ontobridge.mine(chain, HOMES, a, B, collapse=True, consequents=["flat"])
    assert dict(zip(best.antecedent, best.stands_for, strict=True)) == {
        "c9999": 4999,
        "c5000": 5001,
    }


def test_no_rules_is_an_empty_table_with_the_same_columns():
    full = ontobridge.mine(ANIMALS, HOMES, A, B)
    for options in ({"min_count": 9}, {"min_objects": 9, "top": None}, {"antecedents": []}):
        rules = ontobridge.mine(ANIMALS, HOMES, A, B, **options)
        assert rules.empty
        assert rules.dtypes.equals(full.dtypes)
