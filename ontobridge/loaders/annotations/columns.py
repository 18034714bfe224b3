"""Which column of an annotation table is which."""

import re
from itertools import chain

from ontobridge.loaders.options import AnnotationOptions
from ontobridge.loaders.tables.sheet import Names, Sheet, folded, names
from ontobridge.loaders.tables.table import locate
from ontobridge.toolkit.errors import suggest
from ontobridge.toolkit.options import option

SYMBOLS = names("symbol gene_symbol db_object_symbol hgnc_symbol entrez_gene_symbol gene_name")
OBJECT_IDS = names("""object_id db_object_id ncbi_gene_id entrez_gene_id entrez_id gene_id
    protein_id uniprot_id ensembl_gene_id accession entry database_id document_id doc_id item_id
    instance_id entity_id subject_id id pmid gene protein document doc item instance entity
    subject""")
VOCABULARIES = {
    "GO": names("go_id go_ids go_term_id go_term_accession gene_ontology_ids go go_term go_terms"),
    "HPO": names("hpo_id hpo_term_id hp_id hpo hpo_term"),
    "EC": names("ec_number ec"),
    "MeSH": names("mesh_id mesh"),
}
COLUMNS = {
    "object": [*OBJECT_IDS, *SYMBOLS],
    "concept": names("""concept_id concepts term_id class_id category_id term terms class classes
        category categories annotation annotations"""),
    "evidence": names("evidence_code evidence_codes go_term_evidence_code"),
    "qualifiers": names("qualifier relation"),
    "negation": names("negated is_negated not"),
    "label": ["object_label", *SYMBOLS, "disease_name"],
}
SOURCES = names("sources reference references db_reference disease_id")
KEYS = ("object", "concept")
_LAST_RESORTS = names("code codes type types tag tags label labels")
_DETAIL = re.compile(
    "^(?:|not|sex|ontology)$|evidence|qualifier|relation|negat|frequency|modifier|onset|aspect"
    "|reference|source|score|count|date|curat|descr|label|(?<!gene)name"
)


def usual_names(options: AnnotationOptions) -> Names:
    """All that may be in the header."""
    concepts = [*COLUMNS["concept"], *chain(*VOCABULARIES.values())]
    return {
        **COLUMNS,
        "object": [str(options.object_column or "object"), *COLUMNS["object"]],
        "concept": [str(options.concept_column or "concept"), *concepts],
    }


def detail_positions(sheet: Sheet, keys: dict[str, int]) -> dict[str, int]:
    found = sheet.find_all({name: usual for name, usual in COLUMNS.items() if name not in KEYS})
    if keys["concept"] == sheet.find(VOCABULARIES["HPO"]):
        found |= sheet.find_all({"frequency": ["frequency_raw"], "frequency_hpo": []})
    if keys["object"] != sheet.find(["object", *COLUMNS["object"]]):
        found.pop("label", None)  # A gene's symbol is no label for the disease in the same row.
    return {name: at for name, at in found.items() if at != keys["concept"]}


def source_position(sheet: Sheet, keys: dict[str, int]) -> dict[str, int]:
    """The column of the paper or disease that each row rests on."""
    found = sheet.find_all({"source": SOURCES})
    return {name: at for name, at in found.items() if at not in keys.values()}


def other_positions(sheet: Sheet, keys: dict[str, int]) -> dict[str, int]:
    """The columns that could name objects instead, by the name to choose them with."""
    symbol = sheet.find(SYMBOLS)
    return {
        "symbol" if at == symbol else name: at
        for at, name in enumerate(sheet.header)
        if at not in keys.values() and not _is_detail(name)
    }


def key_positions(sheet: Sheet, options: AnnotationOptions) -> dict[str, int]:
    """The columns of the object and the concept: those asked for, or else the likely ones."""
    found = sheet.find_all({name: COLUMNS[name] for name in KEYS})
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
    if len(sheet.header) == 2 and not any(
        re.search("evidence|qualifier", folded(name)) for name in sheet.header
    ):
        if not found:
            return locate(sheet, {"object": (), "concept": ()}, KEYS, in_order=True)
        if len(found) == 1 and options.concept_column is None:
            at = found.get("object", 1 - found.get("concept", 0))
            return {"object": at, "concept": 1 - at}
    role = "object" if "concept" in found else "concept"
    if len(sheet.header) == 1:
        fix = "Give it the columns object and concept, separated by tabs or commas."
        raise sheet.error("the table has only one column", fix)
    raise sheet.error(
        f"cannot tell which column holds the {role}s: its columns are {sheet.describe()}",
        f"Name it with {option(f'left_{role}_column')} or {option(f'right_{role}_column')} (for "
        f"one side alone, {option(f'{role}_column')}). One table may serve both sides, with a "
        "concept column for each.",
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
    named = [at for at in map(sheet.find, VOCABULARIES.values()) if at is not None]
    if len(named) > 1:
        return {}
    position = named[0] if named else sheet.find(_LAST_RESORTS)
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
