"""Annotations as tables, HPO's among them. The other annotation formats end here too."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ontobridge.loaders.concept_lists import split_concepts
from ontobridge.loaders.files import InputFile
from ontobridge.loaders.sheet import Sheet, Table, folded, names
from ontobridge.loaders.table import locate, open_sheet
from ontobridge.toolkit.annotations import Annotations, Coded
from ontobridge.toolkit.errors import OntobridgeError, suggest
from ontobridge.toolkit.report import LoadReport
from ontobridge.toolkit.vocabulary import usual_name

SYMBOLS = names("symbol gene_symbol db_object_symbol hgnc_symbol entrez_gene_symbol gene_name")
OBJECT_IDS = names("""object_id db_object_id ncbi_gene_id entrez_gene_id entrez_id gene_id
    protein_id uniprot_id ensembl_gene_id accession entry database_id document_id doc_id item_id
    instance_id entity_id subject_id id pmid gene protein document doc item instance entity
    subject""")
VOCABULARIES = names("""go_id go_ids go_term_id go_term_accession gene_ontology_ids hpo_id
    hpo_term_id hp_id ec_number mesh_id go go_term go_terms hpo hpo_term ec mesh""")
COLUMNS = {
    "object": [*OBJECT_IDS, *SYMBOLS],
    "concept": names("""concept_id concepts term_id class_id category_id term terms class classes
        category categories annotation annotations"""),
    "evidence": names("evidence_code evidence_codes go_term_evidence_code"),
    "qualifiers": names("qualifier relation"),
    "negation": names("negated is_negated not"),
    "label": ["object_label", *SYMBOLS, "disease_name"],
}
_LAST_RESORTS = names("code codes type types tag tags label labels")
_DETAIL = re.compile(
    "^(?:|not|sex|ontology)$|evidence|qualifier|relation|negat|frequency|modifier|onset|aspect"
    "|reference|source|score|count|date|curat|descr|label|(?<!gene)name"
)
_ABSENT = re.compile(r"0+\s*(?:/|of)\s*\d+|0+(?:[.,]0*)?\s*%?|HP:0040285|excluded", re.IGNORECASE)


class AnnotationOptions(NamedTuple):
    object_column: str | None = None
    concept_column: str | None = None
    separator: str | None = None


def read_annotations(source: InputFile | pd.DataFrame, options: AnnotationOptions) -> Annotations:
    usual = {
        **COLUMNS,
        "object": [options.object_column or "object", *COLUMNS["object"]],
        "concept": [options.concept_column or "concept", *COLUMNS["concept"], *VOCABULARIES],
    }
    sheet = open_sheet(source, usual)
    if isinstance(source, InputFile) and (
        version := re.search(r'^#(?:version|date): *"?([^"\s]+)', source.opening, re.MULTILINE)
    ):
        sheet.report.version = version[1]
    positions = key_positions(sheet, options)
    others = {
        "symbol" if folded(name) in map(folded, SYMBOLS) else name: at
        for at, name in enumerate(sheet.header)
        if at not in positions.values() and not _is_detail(name)
    }
    details = {name: usual for name, usual in COLUMNS.items() if name not in positions}
    found = sheet.find_all(details)
    if folded(sheet.header[positions["concept"]]).startswith("hp"):
        found |= sheet.find_all({"frequency": ["frequency_hpo"]})
    if not _names_the_object(sheet, found.get("label"), positions["object"]):
        found.pop("label", None)
    found = {name: at for name, at in found.items() if at != positions["concept"]}
    table = sheet.read(found | positions)
    return from_table(table, options.separator, OtherKeys(sheet, others))


def key_positions(sheet: Sheet, options: AnnotationOptions) -> dict[str, int]:
    """The columns of the object and the concept: those asked for, or else the likely ones."""
    found = sheet.find_all({name: COLUMNS[name] for name in ("object", "concept")})
    if options.object_column is not None:
        found["object"] = chosen(sheet, options.object_column)
    if options.concept_column is not None:
        found["concept"] = chosen(sheet, options.concept_column)
    elif "concept" not in found:
        found |= _likely_concept(sheet, found.get("object"))
    if found.get("concept", 0) > 0 and "object" not in found and sheet.header[0]:
        sheet.report.notice("columns taken by position", 1, [f"{sheet.header[0]} as object"])
        found["object"] = 0
    if len(set(found.values())) == 2:
        return found
    if len(sheet.header) == 2 and options.concept_column is None:
        if "object" in found:
            return {"object": found["object"], "concept": 1 - found["object"]}
        return locate(sheet, {"object": (), "concept": ()}, ["object", "concept"], in_order=True)
    role = "object" if "concept" in found else "concept"
    if len(sheet.header) == 1:
        fix = "Give it the columns object and concept, separated by tabs or commas."
        raise sheet.error("the table has only one column", fix)
    raise sheet.error(
        f"cannot tell which column holds the {role}s: its columns are {sheet.describe()}",
        f"Name it with --left-{role}-column or --right-{role}-column (in `load`, "
        f"--{role}-column). One table may serve both sides, with a concept column for each.",
    )


def chosen(sheet: Sheet, name: str) -> int:
    """A column by its name, by another usual name for the same thing, or by its number."""
    name = str(name)
    if sheet.header.count(name) == 1:
        return sheet.header.index(name)
    kin = SYMBOLS if folded(name) in map(folded, SYMBOLS) else []
    if folded(name) in ("id", "object", "objectid", "dbobjectid"):
        kin = OBJECT_IDS
    if (position := sheet.find([name, *kin])) is not None:
        return position
    if name.isdecimal() and 1 <= int(name) <= len(sheet.header):
        return int(name) - 1
    raise sheet.error(
        f"there is no column {name!r}",
        f"{suggest(name, sheet.header)}Give a number from 1, or one of: {sheet.describe()}.",
    )


def _likely_concept(sheet: Sheet, object_at: int | None) -> dict[str, int]:
    """Columns of two vocabularies are the two sides, and only the user knows which is which."""
    named = [name for name in VOCABULARIES if sheet.find([name]) is not None]
    if len({name[:2].replace("ge", "go") for name in named}) > 1:
        return {}
    position = sheet.find(named or _LAST_RESORTS)
    if position is None or position == object_at:
        return {}
    # Beside one unknown column, as in `gene sic go_id`, the known one may be either side.
    rest = [name for at, name in enumerate(sheet.header) if at not in (position, object_at)]
    if object_at is not None and len(rest) == 1 and not _is_detail(rest[0], *SYMBOLS, *OBJECT_IDS):
        return {}
    return {"concept": position}


def _is_detail(name: str, *more: str) -> bool:
    """Whether a column says something about a row, rather than what it links."""
    return bool(_DETAIL.search(folded(name))) or folded(name) in map(folded, more)


def _names_the_object(sheet: Sheet, label_at: int | None, object_at: int) -> bool:
    """A gene's symbol is no label for the disease in the same row."""
    return label_at is not None and object_at == sheet.find(["object", *COLUMNS["object"]])


def from_table(
    table: Table, separator: str | None, other_keys: Mapping[str, pa.StringArray]
) -> Annotations:
    """From columns under the names of `COLUMNS`, and `frequency`."""
    report, rows = table.report, len(table)
    table = table.leave_out(_negated(table), "negated rows")
    table = table.leave_out(
        table.equal("object", "") | table.equal("object", "-"), "rows with no object"
    )
    table = split_concepts(table, separator)
    if not len(table):
        cause = "holds no annotations" + (f": all {rows:,} rows are left out" if rows else "")
        fix = f"Left out: {', '.join(report.left_out)}." if rows else "Check that it is whole."
        raise OntobridgeError(cause, fix=fix, source=report.source)
    objects, labels = table.columns["object"], None
    if "label" in table:
        label_of = np.zeros(len(objects.values), np.int32)
        label_of[objects.codes] = table.columns["label"].codes
        labels = table.columns["label"].values.take(label_of)
    report.read.update(annotations=len(table), objects=int(objects.used().sum()))
    evidence, qualifiers = (_tags(table.columns.get(name)) for name in ("evidence", "qualifiers"))
    concepts = table.columns["concept"]
    return Annotations(objects, concepts, evidence, qualifiers, labels, other_keys, report)


def _negated(table: Table) -> np.ndarray:
    tests = {
        "qualifiers": lambda text: bool(re.search(r"(?i)(?:^|[|,;\s])not(?:$|[|,;\s_])", text)),
        "negation": lambda text: text.lower() in ("not", "true", "yes", "y", "1"),
        "frequency": lambda text: bool(_ABSENT.fullmatch(text)),
    }
    flags = np.zeros(len(table), bool)
    for name in tests.keys() & table.columns.keys():
        flags |= table.columns[name].where(tests[name])
    return flags


def _tags(column: Coded | None) -> Coded | None:
    if column is None:
        return None
    lists = (re.split(r"\s*[|,;\x1f]\s*", text) for text in column.values.to_pylist())
    return Coded.of(["|".join(map(usual_name, tags)) for tags in lists]).take(column.codes)


@dataclass
class OtherKeys(Mapping[str, pa.StringArray]):
    """The distinct values of more columns. They are read only if a join fails."""

    sheet: Sheet
    positions: dict[str, int]

    @cached_property
    def _columns(self) -> dict[str, Coded]:
        return replace(self.sheet, report=LoadReport()).read(self.positions).columns

    def __getitem__(self, name: str) -> pa.StringArray:
        if name not in self.positions:
            raise KeyError(name)
        values = self._columns[name].values
        return values.filter(pc.invert(pc.is_in(values, pa.array(["", "-"]))))

    def __iter__(self) -> Iterator[str]:
        return iter(self.positions)

    def __len__(self) -> int:
        return len(self.positions)
