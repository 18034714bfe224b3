"""RDF/XML, Turtle, N-Triples and JSON-LD through rdflib, keeping only the wanted triples."""

import logging
import re
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any, cast
from xml.sax.xmlreader import AttributesNSImpl, Locator

from rdflib import BNode, Graph, Literal
from rdflib.plugins.parsers.jsonld import to_rdf
from rdflib.plugins.parsers.rdfxml import RDFXMLHandler
from rdflib.store import Store
from rdflib.term import Node

from ontobridge.loaders.io.documents import XmlScanner, qualified, read_json, too_deep
from ontobridge.loaders.io.files import InputFile
from ontobridge.toolkit.cells import cell_text
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.identifiers import OBO, from_iri

# Relative IRIs resolve against this, so that ids do not depend on where the file lies.
_BASE = "file:///relative/"
_AXIOM = "http://www.w3.org/2002/07/owl# Axiom"
_NOTES = ("http://www.geneontology.org/formats/oboInOwl# ", f"{OBO} IAO_")

# rdflib logs a traceback for each odd date, which is none of our concern.
logging.getLogger("rdflib").addHandler(logging.NullHandler())


class Triples(Store):
    """`by_predicate[predicate][subject]` lists the objects."""

    def __init__(self, wanted: Callable[[str], bool]) -> None:
        super().__init__()
        self.wanted = cache(wanted)
        self.by_predicate: dict[str, dict[Node, list[Node]]] = defaultdict(dict)
        self.prefixes: dict[str, str] = {}  # by namespace
        self.namespaces: dict[str, str] = {}  # by prefix
        self.syntax = ""

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        subject, predicate, value = triple
        if self.wanted(name := str(predicate)):
            self.by_predicate[name].setdefault(subject, []).append(value)

    def bind(self, prefix: str, namespace: Any, override: bool = True) -> None:
        self.prefixes[str(namespace)] = prefix
        self.namespaces[prefix or ""] = str(namespace)

    def pairs(self, predicate: str) -> list[tuple[Node, Node]]:
        values = self.by_predicate[str(predicate)]
        return [(subject, value) for subject in values for value in values[subject]]

    def values(self, subject: Node, predicate: str) -> list[Node]:
        return self.by_predicate[str(predicate)].get(subject, [])


def is_blank(node: Node) -> bool:
    return isinstance(node, BNode)


def is_literal(node: Node) -> bool:
    return isinstance(node, Literal)


def text_of(node: Node) -> str:
    """The text of a literal, or an IRI in full."""
    return cell_text(str(node)).strip()


def id_of(node: Node) -> str:
    text = text_of(node)
    if isinstance(node, Literal) or not text.startswith(_BASE):
        return from_iri(text)
    return text.removeprefix(_BASE).removeprefix("#")


def parse(file: InputFile, wanted: Callable[[str], bool]) -> Triples:
    triples = Triples(wanted)
    graph = Graph(triples, bind_namespaces="none")
    if re.match(r"\s*<(?:[?!]|[\w:.-]+\s)", file.opening):
        triples.syntax, read = "RDF/XML", _read_xml
    elif re.match(r"\s*(?:\{|\[\s*\{)", file.opening):
        triples.syntax, read = "JSON-LD", _read_json_ld
    else:
        triples.syntax, read = "N-Triples" if file.suffix == ".nt" else "Turtle", _read_turtle
    try:
        with warnings.catch_warnings(action="ignore"):
            read(file, graph)
    except RecursionError:
        raise too_deep(file) from None
    except (OntobridgeError, MemoryError):
        raise
    except Exception as error:  # rdflib meets bad input with errors of any class.
        raise _invalid(file, triples.syntax, error) from error
    return triples


def _invalid(file: InputFile, syntax: str, error: Exception) -> OntobridgeError:
    why, line = getattr(error, "_why", str(error)), None
    if hasattr(error, "_str") and hasattr(error, "_i"):  # Its own count of lines runs ahead.
        text = error._str.decode()
        line = text.count("\n", 0, error._i if error._i >= 0 else len(text.rstrip())) + 1
    elif place := re.match(r"None:(\d+):-?\d+: (.*)", why, re.DOTALL):
        line, why = int(place[1]), place[2]
    elif isinstance(error, IndexError | AssertionError) and syntax != "JSON-LD":
        why = "a statement is not complete"
    fix = "Mend it there, or check that the file is not cut off."
    return file.error(f"this is not valid {syntax}: {why[:200]}", fix, line)


def _read_turtle(file: InputFile, graph: Graph) -> None:
    text = "".join(block for _, block in file.blocks())
    graph.parse(data=text, format="turtle", publicID=_BASE)


def _read_json_ld(file: InputFile, graph: Graph) -> None:
    document = read_json(file)
    # rdflib would fetch any context that is given as a string.
    pending = [(document, False)]
    while pending:
        value, is_context = pending.pop()
        if isinstance(value, dict):
            pending += [(item, key in ("@context", "@import")) for key, item in value.items()]
        elif isinstance(value, list):
            pending += [(item, is_context) for item in value]
        elif is_context and isinstance(value, str):
            cause = f"its context {value} is outside the file, and nothing is fetched"
            raise file.error(cause, "Put the context into the file, or convert it to Turtle.")
    to_rdf(document, graph, _BASE)


def _read_xml(file: InputFile, graph: Graph) -> None:
    _XmlEvents(XmlScanner(file), graph, cast(Triples, graph.store).wanted).read()


class _XmlEvents(Locator):
    """Feeds rdflib's handler from our scanner, without the notes that fill most of an OBO file."""

    def __init__(self, scanner: XmlScanner, graph: Graph, wanted: Callable[[str], bool]) -> None:
        self.scanner, self.handler, self.wanted = scanner, RDFXMLHandler(graph), wanted
        self.handler.setDocumentLocator(self)
        self.skipping = 0  # the depth of the element that is skipped

    def getPublicId(self) -> str:
        return _BASE

    def getLineNumber(self) -> int:
        return self.scanner.parser.CurrentLineNumber

    def read(self) -> None:
        parser, handler = self.scanner.parser, self.handler
        parser.StartNamespaceDeclHandler = handler.startPrefixMapping  # type: ignore[assignment]
        parser.EndNamespaceDeclHandler = handler.endPrefixMapping  # type: ignore[assignment]
        handler.startPrefixMapping("xml", "http://www.w3.org/XML/1998/namespace")
        self.scanner.scan(self._start, self._end, self._text)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self.skipping and self._is_note(tag, depth := self.scanner.depth):
            self.skipping = depth
        if not self.skipping:
            named: Any = AttributesNSImpl({qualified(k): v for k, v in attributes.items()}, {})
            self.handler.startElementNS(qualified(tag), None, named)

    def _end(self, tag: str) -> None:
        if not self.skipping:
            self.handler.endElementNS(qualified(tag), None)
        elif self.skipping == self.scanner.depth:
            self.skipping = 0

    def _is_note(self, tag: str, depth: int) -> bool:
        if tag == _AXIOM and self.wanted("http://www.w3.org/2002/07/owl#annotatedSource"):
            return False
        if depth == 3 and tag.startswith(_NOTES):
            return not self.wanted(tag.replace(" ", ""))
        return depth == 2 and tag == _AXIOM

    def _text(self, text: str) -> None:
        if not self.skipping:
            self.handler.characters(text)
