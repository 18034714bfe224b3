"""JSON and XML documents, with errors that have a line. Nothing outside the file is read."""

import json
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ontobridge.loaders.files import InputFile
from ontobridge.toolkit.errors import OntobridgeError

DEEPEST_NESTING = 200
_CUT_OFF = {
    expat.errors.codes[message]
    for message in (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN)
}


def too_deep(file: InputFile, line: int | None = None) -> OntobridgeError:
    return file.error("the document is nested too deeply", "Write it in a flat form.", line)


def read_json(file: InputFile) -> Any:
    with file.text() as stream:
        text = stream.read()
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise too_deep(file) from None
    except ValueError as error:
        cause = f"this is not valid JSON: {getattr(error, 'msg', error)}"
        fix = "Mend it there, or check that the file is not cut off."
        raise file.error(cause, fix, getattr(error, "lineno", None)) from error


def read_xml(file: InputFile) -> Element:
    """The tree, with no namespace on any tag or attribute."""
    tree = TreeBuilder()
    scan_xml(file, tree)
    return tree.close()


def scan_xml(file: InputFile, tree: TreeBuilder | None = None) -> None:
    """Check that the XML is whole and within limits, and fill the tree if there is one."""
    parser = expat.ParserCreate(namespace_separator=" ")
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > DEEPEST_NESTING:
            raise too_deep(file, parser.CurrentLineNumber)
        if tree:
            tree.start(_local(tag), {_local(name): text for name, text in attributes.items()})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        if tree:
            tree.end(_local(tag))

    parser.StartElementHandler, parser.EndElementHandler = start, end
    if tree:
        parser.CharacterDataHandler = tree.data
    with file.binary() as stream:
        try:
            parser.ParseFile(stream)
        except expat.ExpatError as error:
            if error.code in _CUT_OFF:
                cause, fix = "the document is not complete", "Download or save it again."
            else:
                cause = f"this is not valid XML: {expat.ErrorString(error.code)}"
                fix = "Mend it there, and check the encoding that its first line declares."
            raise file.error(cause, fix, error.lineno) from error
        except (LookupError, ValueError) as error:
            cause = f"its declared encoding cannot be read ({error})"
            raise file.error(cause, "Save it as UTF-8.", 1) from error


def _local(name: str) -> str:
    return name.rpartition(" ")[2]
