"""Rules as mappings: SSSOM and the Alignment format."""

import hashlib
import math
import re
from collections.abc import Iterator
from html import escape
from itertools import chain
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import pandas as pd

from ontobridge.exports.delimited import slices
from ontobridge.exports.json_text import to_json
from ontobridge.exports.tables import Batches, open_bytes, open_text, write_tsv
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.identifiers import OBO, PLAIN, from_iri, is_iri, split_iri, to_iri
from ontobridge.toolkit.version import __version__

WEAK_PREDICATE = "skos:relatedMatch"
PREFIXES = {
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "oboInOwl": "http://www.geneontology.org/formats/oboInOwl#",
}
ALIGNMENT_RELATIONS = {
    "skos:exactMatch": "=",
    "owl:equivalentClass": "=",
    "skos:broadMatch": "<",
    "rdfs:subClassOf": "<",
    "skos:narrowMatch": ">",
}
_SKOS_MATCHES = ("relatedMatch", "closeMatch", "exactMatch", "broadMatch", "narrowMatch")


def checked_predicate(predicate: str | None) -> str:
    """A CURIE or an IRI. The SKOS names may come without their prefix."""
    predicate = from_iri(predicate or WEAK_PREDICATE)
    for prefix, namespace in PREFIXES.items():
        predicate = predicate.replace(namespace, f"{prefix}:")
    predicate = f"skos:{predicate}" if predicate in _SKOS_MATCHES else predicate
    prefix, _, name = predicate.partition(":")
    if to_iri(predicate).startswith(PLAIN) or (prefix == "skos" and name not in _SKOS_MATCHES):
        known = ", ".join(f"skos:{name}" for name in _SKOS_MATCHES)
        fix = f"Give a CURIE or an IRI, such as {known}."
        raise OntobridgeError(f"{predicate!r} is no mapping predicate", fix=fix)
    return predicate


class _Curies:
    """Spells ids as CURIEs, and collects the prefixes for that."""

    def __init__(self) -> None:
        self.prefixes = {name: PREFIXES[name] for name in ("semapv", "skos")}
        self.by_namespace = {namespace: name for name, namespace in self.prefixes.items()}
        self.known: dict[str, str] = {}

    def column(self, ids: pd.Series) -> list[str]:
        texts = ids.astype(str).tolist()
        for id_ in dict.fromkeys(texts):
            if id_ not in self.known:
                self.known[id_] = self.of(id_)
        return [self.known[id_] for id_ in texts]

    def of(self, id_: str) -> str:
        iri = to_iri(id_)
        prefix, _, local = id_.partition(":")
        if prefix in PREFIXES:
            namespace = PREFIXES[prefix]
        elif iri.startswith(PLAIN):
            prefix, namespace, local = "ontobridge", PLAIN, iri.removeprefix(PLAIN)
        elif is_iri(id_):
            namespace, local = split_iri(iri)
            prefix = re.findall(r"[A-Za-z][A-Za-z0-9]*", namespace)[-1]
        else:
            namespace = f"{OBO}{prefix}_"
        if namespace not in self.by_namespace:
            while prefix in self.prefixes:
                prefix += str(len(self.prefixes))
            self.prefixes[prefix], self.by_namespace[namespace] = namespace, prefix
        return f"{self.by_namespace[namespace]}:{local}"


def write_sssom(first: pd.DataFrame, batches: Batches, path: Path, predicate: str) -> None:
    import yaml

    curies = _Curies()
    rows = (_sssom_rows(batch, curies, predicate, first.attrs) for batch in batches)
    # The header lists the prefixes, which are known only after the last row.
    with TemporaryFile() as body, open_bytes(path) as stream:
        write_tsv(rows, body)
        body.seek(0)
        checksum = hashlib.file_digest(body, "sha256").hexdigest()  # type: ignore[arg-type]
        metadata = {
            "curie_map": dict(sorted(curies.prefixes.items())),
            "mapping_set_id": f"https://w3id.org/sssom/mappings/{checksum[:32]}",
            "license": "https://w3id.org/sssom/license/unspecified",
            "mapping_tool": "ontobridge",
            "mapping_tool_version": __version__,
            "comment": to_json(first.attrs, indent=None),
        }
        header = yaml.safe_dump(metadata, sort_keys=False, width=math.inf)
        stream.write("".join(f"#{line}\n" for line in header.splitlines()).encode())
        body.seek(0)
        copyfileobj(body, stream)


def _sssom_rows(
    rules: pd.DataFrame, curies: _Curies, predicate: str, provenance: dict[Any, Any]
) -> pd.DataFrame:
    columns = {
        "subject_id": curies.column(rules["antecedent"]),
        "subject_label": _one_line(rules.get("antecedent_label")),
        "predicate_id": curies.of(predicate),
        "object_id": curies.column(rules["consequent"]),
        "object_label": _one_line(rules.get("consequent_label")),
        "mapping_justification": "semapv:InstanceBasedMatching",
        "confidence": _confidence(rules),
    }
    if "score" in rules:
        # `confidence` must lie in [0, 1], and most measures do not.
        measure = provenance.get("options", {}).get("measure")
        scores = rules["score"].tolist()
        columns["other"] = [
            f"score={score:.12g}" + f"|measure={measure}" * bool(measure) for score in scores
        ]
    return pd.DataFrame({name: cells for name, cells in columns.items() if cells is not None})


def _one_line(labels: pd.Series | None) -> Any:
    return None if labels is None else labels.str.replace(r"[\t\r\n]+", " ", regex=True).to_numpy()


def _confidence(rules: pd.DataFrame) -> Any:
    """The share of the antecedent's objects that have the consequent."""
    if "n_ab" in rules and "n_a" in rules:
        return rules["n_ab"].to_numpy(float) / np.maximum(rules["n_a"].to_numpy(float), 1)
    return None


def write_alignment(first: pd.DataFrame, batches: Batches, path: Path, predicate: str) -> None:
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
    confidences = _confidence(rules)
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
