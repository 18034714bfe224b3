"""The wanted triples of an RDF file, in any syntax. Named graphs are read as one."""

import re

from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.io.triples.store import (
    Literal,
    Node,
    Triples,
    Wanted,
    id_of,
    is_blank,
    is_literal,
    text_of,
)

__all__ = ["Literal", "Node", "Triples", "id_of", "is_blank", "is_literal", "parse", "text_of"]

_NAME = r"(?:<[^<>\n]*+>|_:\S++)"
_TEXT = r'"(?:[^"\\\n]|\\.)*+"(?:@[\w-]++|\^\^<[^<>\n]*+>)?'
_QUAD = rf"(?m)^[ \t]*{_NAME}[ \t]*{_NAME}[ \t]*(?:{_NAME}|{_TEXT})[ \t]*{_NAME}[ \t]*\."


def parse(file: InputFile, wanted: Wanted) -> Triples:
    """Keep the triples whose predicate, as an IRI, is wanted."""
    triples = Triples(wanted, _syntax_of(file))
    if triples.syntax == "RDF/XML":
        from ontobridge.loaders.io.triples.rdf_xml import read
    elif triples.syntax == "JSON-LD":
        from ontobridge.loaders.io.triples.graphs import read
    else:
        from ontobridge.loaders.io.triples.turtle import read
    read(file, triples)
    return triples


def _syntax_of(file: InputFile) -> str:
    if re.match(r"\s*<(?:[?!]|[\w:.-]+\s)", file.opening):
        return "RDF/XML"
    if re.match(r"\s*(?:\{(?!\s*(?:<|_:))|\[\s*\{)", file.opening):
        return "JSON-LD"
    has_directives = re.search(r"(?im)^\s*@?(?:prefix|base)\b", file.opening)
    if not has_directives and (file.suffix == ".nq" or re.search(_QUAD, file.opening)):
        return "N-Quads"
    return {".nt": "N-Triples", ".trig": "TriG"}.get(file.suffix, "Turtle")
