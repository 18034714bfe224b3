"""SSSOM as TSV."""

import hashlib
import math
import re
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any

import pandas as pd
import yaml

from ontobridge.exports.contents import RuleExport, peek
from ontobridge.exports.files import open_bytes
from ontobridge.exports.json_text import to_json
from ontobridge.exports.mappings.terms import PREFIXES, checked_predicate, rule_confidence
from ontobridge.exports.options import OutputOptions
from ontobridge.exports.tables.tsv import write_tsv
from ontobridge.toolkit.identifiers import OBO, PLAIN, is_iri, split_iri, to_iri
from ontobridge.toolkit.version import __version__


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


def check_options(options: OutputOptions) -> None:
    checked_predicate(options.predicate)


def write_rules(rules: RuleExport, path: Path) -> None:
    first, batches = peek(rules.batches)
    predicate = checked_predicate(rules.options.predicate)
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
        "confidence": rule_confidence(rules),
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
