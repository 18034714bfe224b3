"""Taxonomy tables whose hierarchy is not in a column called parent."""

import random

import openpyxl
import pandas as pd
import pytest

from ontobridge import read_annotations, read_taxonomy
from tests.formats.checks import graph, pairs, read_hierarchy, refused


def arrows(text):
    return sorted(tuple(edge.split("<")[::-1]) for edge in text.split())


@pytest.mark.parametrize(
    "edges",
    [
        "11<111 111<1111 31-33<311 31-33<331 311<3111",  # NAICS
        "N:31-33<N:311 N:31-33<N:331 N:311<N:3111",
        "A00-B99<A00-A09 A00-A09<A00 A00<A00.0 A00.0<A00.01 A00-B99<B20 B20<B20.1",  # ICD
        "01<01.1 01.1<01.11 01.1<01.12 01<01.9 01.1<01.10 01<01.3 01.3<01.30",  # NACE
        "01<01.1 01.1<01.11 01.11<01.11.1 01.11.1<01.11.11",  # CPA
        "1.-.-.-<1.1.-.- 1.1.-.-<1.1.1.- 1.1.1.-<1.1.1.1 1.1.1.-<1.1.1.10 1.-.-.-<1.10.-.-",  # EC
        "1<1.1 1<1.9 1<1.10 1<1.11 10<10.1",  # an outline
        "11-0000<11-1000 11-1000<11-1010 11-1010<11-1011 11-0000<11-2000",  # SOC
    ],
)
def test_prefixes(edges):
    codes = sorted({code for edge in arrows(edges) for code in edge}, reverse=True)
    frame = pd.DataFrame({"id": range(1, len(codes) + 1), "Kennung": codes, "name": "x"})
    assert read_taxonomy(frame, hierarchy="prefix").edges() == arrows(edges)


@pytest.mark.parametrize("seed", range(5))
def test_a_random_tree_in_every_form(seed):
    rng, lineages = random.Random(seed), [("a",), ("b",)]
    for letter in "cdefghijklmnop":
        lineages.append((*rng.choice(lineages), letter))
    rng.shuffle(lineages)
    expected = sorted((each[-1], each[-2]) for each in lineages if len(each) > 1)
    for kind, frame in {
        "prefix": pd.DataFrame({"code": map("".join, lineages), "name": [e[-1] for e in lineages]}),
        "path": pd.DataFrame({"where": map(" > ".join, lineages)}),
        "levels": pd.DataFrame(map(dict, map(enumerate, lineages))).add_prefix("Tier "),
    }.items():
        labels, edges = graph(read_taxonomy(frame, hierarchy=kind))
        assert sorted((labels[child], labels[parent]) for child, parent in edges) == expected


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("Food, Drink\nFood, Drink > Tea\n", [("Food, Drink > Tea", "Food, Drink")]),
        ("path\nA/B/C\n", [("A/B", "A"), ("A/B/C", "A/B")]),
        ("Category ID,Breadcrumb\n7,A\n9,A > Over >5 m\n", [("9", "7")]),
        ("gid://x/ap   : A\ngid://x/ap-1 : A > B\n", [("gid://x/ap-1", "gid://x/ap")]),
        ("5 - A > B\n6 - A > B > C\n", [("5", "A"), ("6", "5")]),
    ],
)
def test_paths(saved, text, edges):
    assert read_taxonomy(saved("t.txt", text), hierarchy="path").edges() == edges


def test_annotations_may_give_a_path_for_its_id(data):
    taxonomy = read_taxonomy(data / "inputs/field/paths-with-ids.txt", hierarchy="path")
    given = read_annotations(pd.DataFrame({"object": ["x"], "concept": ["Boats > Canoes"]}))
    assert pairs(given.resolve(taxonomy)) == [("x", "31")]


@pytest.mark.parametrize(
    ("text", "edges", "labels"),
    [
        ("Kingdom,Phylum\nA,B\n,C\nD,E\n", "A<B A<C D<E", {}),
        ("L2,L1\nKites,Toys\nTops,TOYS\n", "Toys<Kites Toys<Tops", {}),
        ("Key,Tier 1,Tier 2\n5,Boats,\n8,Boats,Canoes\n", "5<8", {"8": "Canoes"}),
        ("L1,L2,L3,Remark\nA,,,x\n,B,,y\n,,C,\n,D,,\n", "A<B B<C A<D", {}),
        ("Category,Subcategory,Price\nToys,Kites,3\nToys,Tops,4\n", "Toys<Kites Toys<Tops", {}),
        ("1,Boats,\n7,Boats,Canoes\n9,Kites,\n", "1<7", {"7": "Canoes", "9": "Kites"}),
        ("Segment,Segment Title,Family,Family Title\n10,Boats,1010,Canoes\n10,Boats,1020,Other\n",
         "10<1010 10<1020", {"10": "Boats", "1020": "Other"}),
    ],
)  # fmt: skip
def test_levels(saved, text, edges, labels):
    found = graph(read_taxonomy(saved("t.csv", text), hierarchy="levels"))
    assert found[1] == arrows(edges)
    assert found[0].items() >= labels.items()


def test_a_name_under_two_parents_is_two_concepts(saved):
    path = saved("t.csv", "Sub,Top,Remark\nOther,Boats,x\nOther,Kites,y\n")
    taxonomy = read_taxonomy(path, hierarchy="levels", parent_column="Top,Sub")
    assert taxonomy.edges() == [("Boats > Other", "Boats"), ("Kites > Other", "Kites")]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("code,name\n11,a\n22,b\n", {"hierarchy": "prefix"}, "finds no parent"),
        ("code,name\n11,a\n22,b\n", {"hierarchy": "path"}, "parent_column"),
        ("1 - A > B\n2 - A > B\n", {"hierarchy": "path"}, "two ids, 1 and 2"),
        ("id,parent\nb,a\n", {"id_column": "idd"}, "Did you mean id?"),
        ("id,parent\nb,a\n", {"names": "names.dmp"}, "is for NCBI's nodes.dmp"),
        ("[Term]\nid: A:1\n", {"id_column": "2"}, "is for tables"),
        ("k,up,top\na,,\nb,a,a\nc,b,a\nd,b,a\n", {}, "'up' for the ids in 'k'"),
        ("k,up,x,y\na,,one a,two a\nb,a,one b,two b\nc,a,one c,two c\n", {}, "label_column"),
    ],
)
def test_errors(saved, text, options, words):
    with refused(words):
        read_taxonomy(saved("t.txt", text), **options)


@pytest.mark.parametrize(
    ("text", "hierarchy"),
    [
        ("NAICS 2022,Wording 2022\n11,Crops\n111,Grain crops\nSource: a census\n", "prefix"),
        ("ICD code,Long title\n11.0,Crops\n111.0,Grain\n", "prefix"),
        ("11    Crops\n111 - Grain\n", "prefix"),
        ("key,description,parent\n11.0,Crops,\n111.0,Grain,11\n", "parent"),
    ],
)
def test_untidy_codes(saved, text, hierarchy):
    taxonomy = read_taxonomy(saved("t.csv", text), hierarchy=hierarchy)
    assert (taxonomy.edges(), taxonomy.labels[0]) == ([("111", "11")], "Crops")
    assert len(taxonomy) == 2 + ("Source" in text)


@pytest.mark.parametrize("spell", ["L:{}", "GO:{:07}", "{}"])
def test_serial_numbers_suggest_no_hierarchy(spell):
    assert not read_taxonomy(pd.DataFrame({"id": map(spell.format, range(40))})).report.noticed


@pytest.mark.parametrize(
    ("text", "kind"),
    [("id,name,trail\n1,A,A\n2,B,A > B\n", "path"), ("id,name,L1,L2\nk,B,A,B\n", "levels")],
)
def test_a_column_that_is_passed_over_is_pointed_out(saved, text, kind):
    assert f"hierarchy='{kind}'" in str(read_taxonomy(saved("t.csv", text)).report)


def test_depths_are_no_parents(saved):
    assert not read_taxonomy(saved("t.csv", "id,label,depth\n1,a,0\n2,b,1\n3,c,1\n4,d,2\n")).edges()


def test_names_of_taxa(data, saved):
    rows = [
        (1, "root", "scientific name"),
        (2, "germs", "common name"),
        (2, "Bacteria", "scientific name"),
        (9, "x", "scientific name"),
    ]
    names = saved("names.dmp", "".join("{}\t|\t{}\t|\t\t|\t{}\t|\n".format(*row) for row in rows))
    nodes = data / "inputs/field/nodes.dmp"
    taxonomy = read_hierarchy(nodes, names=names, with_text=True)
    assert (taxonomy.labels, taxonomy.synonyms) == (["root", "Bacteria", ""], {"2": ["germs"]})
    assert taxonomy.report.left_out.total() == 1
    with refused("holds no parents"):
        read_taxonomy(names)
    with refused("not NCBI's names.dmp"):
        read_taxonomy(nodes, names=nodes)


def test_number_formats(tmp_path):
    shown = {
        (1.3, "00.00"): "01.30",
        (10.1, "0.00"): "10.10",
        (2, "00.00"): "02.00",
        (111011, "00\\-0000"): "11-1011",
        (130, '00"."00'): "01.30",
        (7, "0.00"): "7",
        (1.234, "0.0"): "1.234",
        (1200, "#,##0"): "1200",
    }
    book = openpyxl.Workbook()
    book.active.append(["object", "concept"])
    for row, (value, layout) in enumerate(shown, 2):
        book.active.append(["x", value])
        book.active.cell(row, 2).number_format = layout
    book.save(tmp_path / "t.xlsx")
    assert [code for _, code in pairs(read_annotations(tmp_path / "t.xlsx"))] == [*shown.values()]
