"""The Alignment format of the OAEI."""

from collections.abc import Iterator
from html import escape
from itertools import chain
from pathlib import Path

import pandas as pd

from ontobridge.exports.contents import RuleExport, peek
from ontobridge.exports.files import open_text
from ontobridge.exports.json_text import to_json
from ontobridge.exports.mappings.terms import PREFIXES, checked_predicate, rule_confidence
from ontobridge.exports.options import OutputOptions
from ontobridge.exports.tables.delimited import slices
from ontobridge.toolkit.identifiers import to_iri
from ontobridge.toolkit.version import __version__

ALIGNMENT_RELATIONS = {
    "skos:exactMatch": "=",
    "owl:equivalentClass": "=",
    "skos:broadMatch": "<",
    "rdfs:subClassOf": "<",
    "skos:narrowMatch": ">",
}


def check_options(options: OutputOptions) -> None:
    checked_predicate(options.predicate)


def write_rules(rules: RuleExport, path: Path) -> None:
    first, batches = peek(rules.batches)
    predicate = checked_predicate(rules.options.predicate)
    prefix, _, name = predicate.partition(":")
    iri = PREFIXES[prefix] + name if prefix in PREFIXES else to_iri(predicate)
    relation = escape(ALIGNMENT_RELATIONS.get(predicate, iri))
    provenance = to_json(first.attrs, indent=None)
    with open_text(path) as stream:
        stream.write(
            _ALIGNMENT_START.format(version=__version__, provenance=escape(provenance, quote=False))
        )
        for tag, side in (("onto1", "left"), ("onto2", "right")):
            if name := first.attrs.get("options", {}).get(side):
                about = escape(to_iri(Path(str(name)).name))
                stream.write(f'  <{tag}><Ontology rdf:about="{about}"/></{tag}>\n')
        for part in chain.from_iterable(map(slices, batches)):
            stream.writelines(_cells(part, relation))
        stream.write("</Alignment>\n</rdf:RDF>\n")


def _cells(rules: pd.DataFrame, relation: str) -> Iterator[str]:
    confidences = rule_confidence(rules)
    scores = rules["score"].tolist() if "score" in rules else None
    for row, ends in enumerate(zip(rules["antecedent"], rules["consequent"], strict=True)):
        left, right = (escape(to_iri(str(end))) for end in ends)
        yield _CELL.format(
            left=left,
            right=right,
            relation=relation,
            measure=1 if confidences is None else confidences[row],
            score=f"    <ontobridge:score>{scores[row]:.12g}</ontobridge:score>\n"
            if scores
            else "",
        )


_ALIGNMENT_START = """<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
  xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:ext="http://exmo.inrialpes.fr/align/ext/1.0/#"
  xmlns:ontobridge="urn:ontobridge:">
<Alignment>
  <xml>yes</xml>
  <level>0</level>
  <type>**</type>
  <ext:method>ontobridge {version}</ext:method>
  <ontobridge:provenance>{provenance}</ontobridge:provenance>
"""
_CELL = """  <map><Cell>
    <entity1 rdf:resource="{left}"/>
    <entity2 rdf:resource="{right}"/>
    <relation>{relation}</relation>
    <measure rdf:datatype="http://www.w3.org/2001/XMLSchema#float">{measure:.12g}</measure>
{score}  </Cell></map>
"""
