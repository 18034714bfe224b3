"""The paper or disease behind each annotation."""

from ontobridge.api.reading import annotations_from
from ontobridge.loaders.options import AnnotationOptions


def sources(files, **options):
    found = annotations_from(files, AnnotationOptions(with_sources=True, **options)).sources
    return found and found.decode().to_pylist()


def test_sources_follow_their_rows_through_lists_and_merging(saved, data):
    cited = saved("a.csv", "object,concept,Reference,negated\nx,A|B,p1,\ny,A,p2,true\nz,A,-,\n")
    bare = saved("b.csv", "object,concept\nx,C\n")
    gaf = data / "inputs/field/two-databases.gaf"
    assert sources([cited, bare, gaf]) == ["p1", "p1", "", "", "PMID:1", "PMID:1"]
    assert sources(bare) is None
    assert annotations_from(cited, AnnotationOptions()).sources is None


def test_a_disease_is_the_source_unless_it_is_the_object(saved):
    path = saved("hpo.tsv", "gene_id\thpo_id\thpo_name\tdisease_id\n10\tHP:1\tone\tOMIM:1\n")
    assert sources(path) == ["OMIM:1"]
    assert sources(path, object_column="disease_id", concept_column="hpo_id") is None
