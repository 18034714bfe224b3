import gzip

import pandas as pd
import pytest

from ontobridge import OntobridgeError, learn
from ontobridge.loaders.corpora.corpus import Corpus
from ontobridge.loaders.corpora.html import read_page
from ontobridge.loaders.corpora.wikitext import read_wikitext
from ontobridge.loaders.options import CorpusOptions
from ontobridge.toolkit.learning.documents import sentences
from tests.text import thesis
from tests.text.tables import edges, export


def read(source, **options):
    return [(document.id, document.text) for document in Corpus(source, CorpusOptions(**options))]


@pytest.mark.parametrize(
    "expected",
    [
        ["It rained.", "Was it cold?", '"Yes!"', "We left (at 3.5 km/h).", "End"],
        ["See Fig. A and Smith et al. Nature, e.g. Dr. J. Doe of the U.S. Navy on E. coli."],
    ],
)
def test_sentences(expected):
    assert list(sentences(" ".join(expected))) == expected
    assert list(sentences("\r\n".join(expected).replace(" of ", "\nof  "))) == expected


def test_a_paragraph_ends_a_sentence():
    assert list(sentences("Methods\n \nmRNA was\nread.")) == ["Methods", "mRNA was read."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", 'id\ttext\n007\tOwls, "big" ones.\n8\tÉmus.\n'),
        ("a.tsv", '007\tOwls, "big" ones.\n8\tÉmus.\n'),
        ("a.tsv", 'doc\twords\n007\tOwls, "big" ones.\n8\tÉmus.\n'),
        ("a.txt", '\ufeffAbstract\tPMID\r\nOwls, "big" ones.\t007\r\n\t\r\nÉmus. \t 8\r\n'),
        ("a.csv", 'My notes\n\nID;Year;Text\n007;1;"Owls, ""big"" ones."\n8;2;Émus.\n9;3;\n'),
        ("a.jsonl", '{"id": "007", "body": "Owls, \\"big\\" ones."}\n\n{"Text": "Émus.", "id": 8}'),
        ("a.json", '{"id": "007", "text": "Owls, \\"big\\" ones."}\n{"text": "Émus.", "id": 8}'),
        ("a.json", '[{"id": "007", "text": "Owls, \\"big\\" ones."}, {"text": "Émus.", "id": 8}]'),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, content):
    (plain := tmp_path / name).write_bytes(content.encode())
    (packed := tmp_path / f"{name}.gz").write_bytes(gzip.compress(content.encode()))
    assert read(plain) == read(packed) == [("007", 'Owls, "big" ones.'), ("8", "Émus.")]


def test_split_accents_name_the_same_document(tmp_path):
    (tmp_path / "cafe\u0301.txt").write_text("A drink.")
    entries = pd.DataFrame({"term": ["cafe\u0301", "café"], "definition": "A drink."})
    assert read([tmp_path, entries]) == [("café", "A drink.")] * 3


def test_rows_without_ids_are_numbered_and_repeated_ids_are_noted():
    assert read(pd.DataFrame({"text": ["a", "b"]})) == [("1", "a"), ("2", "b")]
    corpus = Corpus(pd.DataFrame({"id": ["x", "x", "", "y"], "text": ["a", "b", "c", ""]}))
    assert len(list(corpus)) == 2
    assert corpus.reports[0].noticed.total() == 1
    assert corpus.reports[0].left_out == {"rows with no id or term": 1, "documents with no text": 1}


def test_a_folder_of_text_and_linked_pages(tmp_path):
    (tmp_path / "sub dir").mkdir()
    (tmp_path / "notes.txt").write_text("Plain.")
    (tmp_path / ".hidden.txt").write_text("No.")
    (tmp_path / "logo.png").write_bytes(b"\x89PNG")
    (tmp_path / "bird.html").write_text("<title>Bird</title><p>It flies")
    (tmp_path / "sub dir/owl.html").write_text(
        "<title>Site</title><nav><a href='../notes.txt'>Home</a></nav><h1>Owl</h1>"
        "<script>x</script><p>An <b>o</b>wl is a\n\n<a href='../bird.html#top'>bird</a>.</p>"
        "<ul><li>R&amp;D<li>b<br>c"
    )
    corpus = Corpus(tmp_path)
    assert [(each.id, each.title, each.text) for each in corpus] == [
        ("bird", "Bird", "It flies"),
        ("notes", "", "Plain."),
        ("sub dir/owl", "Owl", "An owl is a bird.\n\nR&D\n\nb c"),
    ]
    assert corpus.reports[0].left_out.total() == 2
    assert edges(learn("arcrank", tmp_path)) == edges(learn("head", tmp_path)) == {("Owl", "Bird")}


def expected_links(results):
    return [(thesis.field(line, "Target URI"), thesis.field(line, "Link name")) for line in results]


@pytest.mark.parametrize("number", [1, 2])
def test_appendix_c2_wiki_links(shared, number):
    given, results = thesis.cases(shared, "testWikiFilter")[f"testWikiFilterLinks{number}"]
    base, markup = (
        thesis.field(given, "Source URI").rpartition("/")[0],
        thesis.field(given, "Content"),
    )
    expected = expected_links(results)
    for target, name in expected:  # The paper's text lost the bar before a link's name.
        title = target.removeprefix(f"{base}/")
        markup = markup.replace(f"[[{title} {name}]]", f"[[{title}|{name}]]")
    _, links = read_wikitext(markup)
    assert [(f"{base}/{link.target.replace(' ', '_')}", link.name) for link in links] == expected


@pytest.mark.parametrize("number", [1, 2])
def test_appendix_c2_html_links(shared, number):
    """The paper's text lost these cases' tags, so they are written anew from the results."""
    given, results = thesis.cases(shared, "testHTMLFilter")[f"testHTMLFilterLinks{number}"]
    page = thesis.field(given, "Source URI")
    expected = [(target.replace(" ", ""), name) for target, name in expected_links(results)]
    folder = page.rpartition("/")[0]
    markup = "\n".join(
        f'<a\nhref="{target.replace(folder, ".")}">{name * (name != target)}</a>'
        for target, name in expected
    )
    assert list(read_page(markup, page).links) == expected


def test_html_links():
    markup = (
        '<A\nHREF="Caf%C3%A9#menu">a  café</A><a href="#top">up</a><a href="//x.example/y"></a>'
    )
    assert read_page(markup, "https://wiki.example/w/Tea").links == (
        ("https://wiki.example/w/Café", "a café"),
        ("https://x.example/y", "https://x.example/y"),
    )


def test_wiki_markup():
    text, links = read_wikitext(
        "{{Box|[[Hidden]]}}[[File:A.png|thumb|An [[owl]]]]'''Tea''' is a [[hot_drink#Kinds|drink]]"
        "<ref>[[Book]]</ref> of [[plant]]s&nbsp;([[wikt:tea]], [[:Category:Teas]], "
        "[https://tea.example site]).\n== Kinds ==\n* green\n* black\n[[Category:Drinks]]"
    )
    assert list(sentences(text)) == [
        "Tea is a drink of plants (tea, Teas, site).",
        "green",
        "black",
    ]
    assert [link.target for link in links] == ["Hot drink", "Plant", "wikt:tea", ":Category:Teas"]


@pytest.fixture
def wiki(tmp_path):
    pages = {
        "Hotel": "It has a [[bed]].",
        "Inn": "#REDIRECT [[Hotel]]",
        "Bed": "It is of [[wood]].",
        "Trip": "Stay at an [[inn]].",
        "Wood": "From trees.",
        "Project:Help": "See [[Hotel]].",
    }
    (path := tmp_path / "wiki.xml").write_text(export(pages))
    return path


def test_redirects_are_synonyms(wiki):
    found = {document.id: document.synonyms for document in Corpus(wiki)}
    assert found == {"Hotel": ("Inn",), "Bed": (), "Trip": (), "Wood": ()}


@pytest.mark.parametrize("seed", ["Hotel", "inn"])
def test_seeds_keep_their_neighbours_in_both_directions(wiki, seed):
    assert [id_ for id_, _ in read(wiki, seed_articles=[seed])] == ["Hotel", "Bed", "Trip"]


def test_wrong_seeds(wiki):
    with pytest.raises(OntobridgeError, match=r"no article 'Hotle'\. Did you mean Hotel"):
        read(wiki, seed_articles=["Hotle"])
    with pytest.raises(OntobridgeError, match="only a MediaWiki export"):
        read(pd.DataFrame({"text": ["a"]}), seed_articles=["Hotel"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", b"<mediawiki>\n<page><title>A", "line 2: this is not valid XML"),
        ("a.xml", b"<?xml version='1.0'?><PubmedArticleSet/>", "neither a MediaWiki export"),
        ("a.jsonl", b'{"text": "a"}\n{"text": ', "line 2: this is not valid JSON"),
        ("a.jsonl", b"[1]", "line 1: this line is not a JSON object"),
        ("a.jsonl", b'{"foo": "a"}', "holds no text.*no key for their text"),
        ("a.tsv", b"id\tyear\tnotes\n1\t2\tx\n", "no column named 'text'"),
        ("a.txt", b"caf\xe9", "line 1: this is not utf-8 text"),
        ("a.txt", "text".encode("utf-16-le"), "not utf-8 text"),
        ("a.txt", b" \n", "holds no text"),
        ("a.pdf", b"%PDF-1.7", "is a PDF"),
    ],
)
def test_bad_files_are_explained(tmp_path, name, content, message):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(OntobridgeError, match=message):
        read(path)


def test_the_thesis_learners_run_on_wikipedia(shared):
    from ontobridge.toolkit.learning import arcrank, heads, hearst

    corpus = Corpus(shared / "data/text/enwiki-sample.xml.gz")
    articles = list(corpus)  # Parsing the markup once keeps this test quick.
    by_heads = heads.learn_by_heads(articles, "first-sentence")
    by_patterns = hearst.learn_by_patterns(articles, hearst.choose_patterns([-8]))
    by_links = arcrank.learn_by_arcrank(articles, "explicit", corpus.reports[0])
    assert {("Aardvark", "mammal"), ("Angola", "country")} <= {e[:2] for e in by_heads.edges}
    assert ("france", "country") in {edge[:2] for edge in by_patterns.edges}
    assert ("A", "Alphabet") in {edge[:2] for edge in by_links.edges}
