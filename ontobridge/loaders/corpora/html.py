"""A web page as plain text and links."""

from urllib.parse import quote, unquote, urldefrag, urljoin

from selectolax.lexbor import LexborHTMLParser

from ontobridge.loaders.corpora.paths import document_id
from ontobridge.toolkit.learning.documents import Document, Link

_UNREAD = "script, style, noscript, template, svg, nav, footer, aside, select, button"
_BLOCKS = """address, article, blockquote, caption, dd, div, dt, figcaption, h1, h2, h3, h4, h5, h6,
    header, hr, li, ol, p, pre, section, table, td, th, ul"""
_BREAK = "\ue000"  # a private character, which survives the merging of white space


def read_page(markup: str, id_: str) -> Document:
    """The title is the first heading, else the page's. Links are resolved against the id."""
    tree = LexborHTMLParser(markup)
    for node in reversed(tree.css(_UNREAD)):
        node.decompose()
    heading = tree.css_first("h1") or tree.css_first("title")
    title = " ".join(heading.text().split()) if heading else ""
    if heading:
        heading.decompose()
    links = tuple(
        Link(target, " ".join(anchor.text().split()) or target)
        for anchor in tree.css("a[href]")
        if (target := _target(anchor.attributes["href"] or "", id_)) != id_
    )
    for node in tree.css("br"):
        node.insert_after(" ")
    for node in tree.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    blocks = (
        " ".join(block.split()) for block in (tree.body.text() if tree.body else "").split(_BREAK)
    )
    return Document(id_, "\n\n".join(filter(None, blocks)), title, links=links)


def _target(href: str, page: str) -> str:
    try:
        address = urldefrag(urljoin(quote(page, ":/"), href.strip())).url
    except ValueError:  # not an address at all
        return page
    return document_id(unquote(address)).removeprefix("/")
