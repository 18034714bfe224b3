"""The Alignment format of the OAEI."""

from collections.abc import Container
from xml.etree.ElementTree import Element

import pandas as pd

from ontobridge.loaders.io.documents import read_xml
from ontobridge.loaders.io.files import InputFile
from ontobridge.toolkit.identifiers import from_iri
from ontobridge.toolkit.report import LoadReport

# The OAEI marks with `?` the cells that count neither for nor against a result.
_NO_LINKS = {"%": "negated mappings", "?": "cells of unknown relation"}


def read_links(file: InputFile, known: Container[str]) -> tuple[pd.DataFrame, LoadReport]:
    report, rows = file.report("Alignment"), []
    for cell in read_xml(file).iter("Cell"):
        left, right = _entity(cell, "entity1"), _entity(cell, "entity2")
        if not left or not right:
            report.leave_out("cells without two named entities")
        elif what := _NO_LINKS.get(cell.findtext("relation", "").strip()):
            report.leave_out(what, 1, [f"{left} → {right}"])
        else:
            rows.append((left, right, _score(file, cell)))
    links = pd.DataFrame(rows, columns=["antecedent", "consequent", "score"])
    report.read["links"] = len(links)
    return links if links["score"].notna().any() else links.drop(columns="score"), report


def _entity(cell: Element, tag: str) -> str:
    """Named in place, or as EDOAL does by a nested `<Class rdf:about=...>`."""
    entity = cell.find(tag)
    if entity is None:
        return ""
    name = entity.get("resource") or (entity[0].get("about", "") if len(entity) else entity.text)
    return from_iri((name or "").strip())


def _score(file: InputFile, cell: Element) -> float:
    text = cell.findtext("score") or cell.findtext("measure") or "nan"
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise file.error(f"the measure {text!r} is not a number", "Write it like 0.25.") from None
