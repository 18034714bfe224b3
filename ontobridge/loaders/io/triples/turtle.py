"""Turtle, TriG, N-Triples and N-Quads, streamed through Oxigraph's parser."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import closing

import pyoxigraph as ox

from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.io.triples.store import BASE, BLANK, Literal, Node, Triples, invalid

# People write names such as `:µm` and `:1990–91`, which the grammar forbids and rdflib takes.
# Such signs pass the parser as characters of an unassigned plane, which any name may hold.
_SIGNS = re.compile("[\xa1-\xbf\xd7\xf7\u2010-\u206f\u2190-\u2bff]")
_FIRST_SIGNS = re.compile(r":(-|\.(?=\w))")  # as in `:-ase` and `:.NET`
_PLANE = 0x40000
_MOVED_SIGNS = re.compile(f"[{chr(_PLANE)}-{chr(_PLANE + 0x2BFF)}]")
# rdflib writes a long text that ends in a quotation mark without the escape that it needs.
_LAST_QUOTES = re.compile(r'(?<=[^\s,("\\])((?:\\\\)*+)("{1,2})(?="""\s*[@^;.,\])])')
# Of C's escapes, rdflib takes these two beside Turtle's own.
_C_ESCAPES = {r"\a": r"\u0007", r"\v": r"\u000B"}


def read(file: InputFile, triples: Triples) -> None:
    # TriG's grammar holds those of Turtle and N-Triples.
    syntax = ox.RdfFormat.N_QUADS if triples.syntax == "N-Quads" else ox.RdfFormat.TRIG
    with closing(file.blocks()) as blocks:
        stream = io.BufferedReader(_Joined(_encoded(block) for _, block in blocks))
        quads = ox.parse(stream, syntax, base_iri=BASE, lenient=True)
        try:
            _keep(quads, triples)
        except SyntaxError as error:
            why = _restored(re.sub(r"^Parser error [^:]*: ", "", error.msg))
            raise invalid(file, triples.syntax, why, error.lineno) from error
        except MemoryError as error:  # Its buffer holds one token.
            raise invalid(file, triples.syntax, f"a text does not end ({error})") from error
    triples.namespaces = {_restored(k): _restored(v) for k, v in quads.prefixes.items()}


def _keep(quads: Iterable[ox.Quad], triples: Triples) -> None:
    columns, previous = {}, None
    node: Node = ""
    for quad in quads:
        if (predicate := quad.predicate) not in columns:
            columns[predicate] = triples.column(_restored(predicate.value))
        if (column := columns[predicate]) is not None:
            if (subject := quad.subject) != previous:
                previous, node = subject, _node(subject)
            column.setdefault(node, []).append(_node(quad.object))


def _node(term: object) -> Node:
    if type(term) is ox.NamedNode:
        return _restored(term.value)
    if type(term) is ox.Literal:
        return Literal(_restored(term.value), term.language)
    return BLANK + str(term)


def _encoded(block: str) -> bytes:
    if not block.isascii():
        block = _SIGNS.sub(lambda sign: _moved(sign[0]), block)
    block = _FIRST_SIGNS.sub(lambda start: ":" + _moved(start[1]), block)
    if "\\" in block:
        block = re.sub(r"\\[\\av]", lambda escape: _C_ESCAPES.get(escape[0], escape[0]), block)
    if '""""' in block:
        block = _LAST_QUOTES.sub(lambda end: end[1] + '\\"' * len(end[2]), block)
    return block.encode(errors="replace")


def _moved(sign: str) -> str:
    return chr(ord(sign) + _PLANE)


def _restored(text: str) -> str:
    if text.isascii():
        return text
    return _MOVED_SIGNS.sub(lambda sign: chr(ord(sign[0]) - _PLANE), text)


class _Joined(io.RawIOBase):
    """Blocks of bytes as one stream."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self.blocks, self.current = blocks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        if not (count := self.current.readinto(buffer)):
            self.current = io.BytesIO(next(self.blocks, b""))
            count = self.current.readinto(buffer)
        return count
