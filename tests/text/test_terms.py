"""`learn auto` on a list of terms."""

import pandas as pd
import pytest

from ontobridge import learn

TERMS = ["boat", "fishing boat", "motorboat", "coat", "coat of mail", "Tea", "protea"]
EDGES = {
    ("fishing boat", "boat", "name"),
    ("motorboat", "boat", "ending"),
    ("coat of mail", "coat", "name"),
}


def edges(source):
    table = learn("auto", source)
    return set(map(tuple, table.loc[table["parent"] != "", ["id", "parent", "rule"]].values))


@pytest.mark.parametrize(
    ("name", "start", "line"),
    [
        ("t.txt", "", "{1}"),
        ("t.txt", "# mine\n\nTerms\n", "- {1}\r"),
        ("t.terms", "", "{0}\t{1}"),
        ("t.csv", "", "{1}"),
        ("t.csv", "term\n", "{1}"),
        ("t.tsv", "Label\n", "{1}"),
    ],
)
def test_a_list_in_a_file(tmp_path, name, start, line):
    (tmp_path / name).write_text(start + "\n".join(line.format(*each) for each in enumerate(TERMS)))
    assert edges(tmp_path / name) == EDGES
    assert set(learn("auto", tmp_path / name)["id"]) == set(TERMS)


def test_a_frame_of_terms():
    assert edges(pd.DataFrame({"term": TERMS})) == EDGES


@pytest.mark.parametrize("text", ["We sell tools\nsuch as hammers.\n", "Tools such as hammers\n"])
def test_short_prose_is_no_list(tmp_path, text):
    (tmp_path / "t.txt").write_text(text)
    assert {edge[:2] for edge in edges(tmp_path / "t.txt")} == {("hammer", "tool")}
