"""Columns that hold known ids by chance: years, counts, row numbers and other editions."""

import pandas as pd
import pytest

from ontobridge import read_annotations, read_taxonomy
from tests.formats.checks import both_sides, graph, pairs, refused


def flat(*ids):
    return pd.DataFrame({"id": list(map(str, ids))})


def table(header, row, count=12):
    return pd.DataFrame([row(n) for n in range(1, count + 1)], columns=header.split())


LETTERS, NUMBERS = flat("a", "b"), flat(1, 2, 3, 4)
OTHER = table("object concept", lambda n: (n, "ab"[n % 2]))


def test_numbers_do_not_swap_two_columns():
    firms = table("firm sic", lambda n: (n % 4 + 1, 2 if n % 2 else 90 + n), 30)
    with refused("cannot tell which column holds the concepts"):
        both_sides(NUMBERS, LETTERS, firms, OTHER)


def test_counts_cast_no_doubt_on_a_column_called_concept():
    rows = table("object concept count", lambda n: (n, 2 if n % 2 else 90 + n, n % 3 + 1), 60)
    assert pairs(both_sides(NUMBERS, LETTERS, rows, OTHER)[0])[:2] == [("1", "2"), ("2", "92")]


def firms_from(first):
    return table("firm term year", lambda n: (f"f{first + n}", "ab"[n % 2], 2000 + n))


def test_years_do_not_replace_the_first_column():
    left, right = both_sides(LETTERS, LETTERS, firms_from(0), firms_from(6))
    assert (pairs(left)[0], pairs(right)[0]) == (("f1", "b"), ("f7", "b"))
    with refused("cannot tell which column holds the objects"):
        both_sides(LETTERS, LETTERS, firms_from(0), firms_from(11))


def test_row_numbers_do_not_replace_named_objects():
    genes = table("n gene term", lambda n: (n, f"E{n}", "ab"[n % 2]))
    assert pairs(both_sides(LETTERS, LETTERS, genes, OTHER)[0])[0] == ("E1", "b")


def test_one_column_does_not_pass_for_two_editions():
    old, new = flat(11, 12, 13), flat(11, 12, 14)
    firms = table("id code code_new", lambda n: (f"f{n}", 11 + n % 3, (11, 12, 14)[n % 3]))
    with refused("code_new"):
        both_sides(old, new, firms, firms)
    left, right = both_sides(old, new, firms, firms, right_concept_column="code_new")
    assert (pairs(left)[1], pairs(right)[1]) == (("f2", "13"), ("f2", "14"))


@pytest.mark.parametrize("header", ["parent,parent_id", "parent_id,parent"])
def test_parents_by_label_and_by_id(saved, header):
    path = saved("t.csv", f"id,label,{header}\n1,Boats,,\n2,Canoes,Boats,1\n")
    assert graph(read_taxonomy(path)) == ({"1": "Boats", "2": "Canoes"}, [("2", "1")])


def test_a_year_names_a_column_of_codes_like_it(saved):
    path = saved("t.csv", "firm,2007,2017\nx,2011,2012\ny,2013,2014\n")
    assert pairs(read_annotations(path, concept_column="2017")) == [("x", "2012"), ("y", "2014")]


@pytest.mark.parametrize("header", ["", "from,to\n"])
def test_terms_that_come_first_get_a_warning(saved, caplog, header):
    path = saved("t.csv", header + "GO:1,11\nGO:1,12\n")
    assert pairs(read_annotations(path, concept_column="1")) == [("11", "GO:1"), ("12", "GO:1")]
    assert not caplog.text
    read_annotations(path)
    assert "If those are the concepts" in caplog.text


@pytest.mark.parametrize(
    ("text", "odd"),
    [
        ("id,parent\n1,\n2,1\nTotal,1\n", ["Total"]),
        ("code,title\n(code),(text)\nA1,Boats\nB2,Kites\n", ["(code)"]),
        ("```csv\ncode,title\nA1,Boats\nB2,Kites\nC3,Cars\n```\n", ["```"]),
        ("id,parent\nTOTAL,\n1,TOTAL\n", None),
    ],
)
def test_rows_that_frame_a_taxonomy_are_reported(saved, text, odd):
    report = read_taxonomy(saved("t.csv", text)).report
    assert report.examples.get("concepts look like totals, units or markup") == odd


@pytest.mark.parametrize(("header", "first"), [("gene_id tax_id", 5), ("V1 V2", 0)])
def test_objects_that_are_all_codes_too(header, first):
    rows = table(header, lambda n: (first + n, (5, 6, 99)[n % 3]))
    left, _ = both_sides(flat(*range(1, 30)), LETTERS, rows, OTHER)
    assert pairs(left)[0] == (str(first + 1), "6")


def test_unknown_concepts_do_not_swap_two_columns():
    rows = table("word sense", lambda n: ("abcd"[n % 4], "bxyz"[n % 4]))
    with refused("cannot tell which column holds the concepts"):
        both_sides(flat(*"abcd"), LETTERS, rows, OTHER)


def test_one_column_may_hold_two_vocabularies():
    rows = table("id term n", lambda n: (f"g{n // 2}", (2, "a")[n % 2], n % 3 + 1))
    assert pairs(both_sides(NUMBERS, LETTERS, rows, rows)[0])[:2] == [("g0", "a"), ("g1", "2")]
