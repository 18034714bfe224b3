"""MediaWiki's markup as plain text and links."""

import re

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from ontobridge.toolkit.learning.documents import Link
from ontobridge.toolkit.learning.words import word_set

_UNREAD_TAGS = word_set("""
    ref references table gallery math chem timeline imagemap score source syntaxhighlight""")
_EMBEDDED = re.compile(r"\s*(?:file|image|media|category)\s*:", re.IGNORECASE)
_PREFIXES = re.compile(r"^:?(?:[\w-]+:(?=\S))*")  # namespaces, and other wikis and languages
_EMPHASIS_OR_SWITCH = re.compile(r"''+|__[A-Z]+__")
_LIST_ITEM = re.compile(r"^[*#:;].*", re.MULTILINE)


def normal_title(target: str) -> str:
    """A page's title, however a link spells it."""
    title = " ".join(target.partition("#")[0].replace("_", " ").split())
    return title[:1].upper() + title[1:] if ":" not in title else title


def read_wikitext(markup: str) -> tuple[str, tuple[Link, ...]]:
    """Templates, tables, footnotes, pictures and headings are dropped, with their links."""
    links: list[Link] = []
    spaced = _LIST_ITEM.sub("\n\\g<0>\n", markup)
    text = _text(mwparserfromhell.parse(spaced, skip_style_tags=True), links)
    return _EMPHASIS_OR_SWITCH.sub("", text).strip(), tuple(links)


def _text(code: Wikicode | None, links: list[Link]) -> str:
    return "".join([_node_text(node, links) for node in code.nodes]) if code else ""


def _node_text(node: nodes.Node, links: list[Link]) -> str:
    match node:
        case nodes.Text():
            return node.value
        case nodes.Wikilink() if not _EMBEDDED.match(target := str(node.title)):
            name = _text(node.text, links) or _PREFIXES.sub("", target)
            if title := normal_title(target):
                links.append(Link(title, name))
            return name
        case nodes.ExternalLink():
            return _text(node.title, links)
        case nodes.Tag() if (tag := str(node.tag).lower()) not in _UNREAD_TAGS:
            return " " if tag == "br" else _text(node.contents, links)
        case nodes.HTMLEntity():
            return node.normalize()
        case nodes.Heading():
            return "\n\n"
    return ""
