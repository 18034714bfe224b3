"""The ids of documents that are files."""

from ontobridge.loaders.io.files import COMPRESSIONS

TEXT = (".txt", ".text", ".md", ".rst", "")
HTML = (".html", ".htm", ".xhtml")


def document_id(path: str) -> str:
    """The path within its folder, without the extension of text or HTML."""
    for endings in (COMPRESSIONS, TEXT[:-1] + HTML):
        if path.lower().endswith(endings):
            path = path.rpartition(".")[0]
    return path
