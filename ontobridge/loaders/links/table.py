"""Rules and true links as tables, SSSOM among them."""

import re
import textwrap
from collections.abc import Container

import pandas as pd
import pyarrow.compute as pc

from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.tables.sheet import folded, names
from ontobridge.loaders.tables.table import locate, open_sheet
from ontobridge.toolkit.annotations import Coded
from ontobridge.toolkit.identifiers import from_iri
from ontobridge.toolkit.report import LoadReport

COLUMNS = {
    "antecedent": names("""left source subject_id antecedents antecedent_id left_id source_id
        src_entity entity1 lhs from subject"""),
    "consequent": names("""right target object_id consequents consequent_id right_id target_id
        tgt_entity entity2 rhs to object"""),
    "score": names("similarity_score confidence similarity weight"),
    "predicate": ["predicate_id"],
    "modifier": ["predicate_modifier"],
    "other": [],
    "n_ab": [],
}
ENDS = ("antecedent", "consequent")
NO_TERM = "sssom:NoTermFound"
_DENIALS = re.compile(r"owl[:#](?:differentFrom|disjointWith)$")


def read_links(
    source: InputFile | pd.DataFrame, known: Container[str]
) -> tuple[pd.DataFrame, LoadReport]:
    sheet = open_sheet(source, COLUMNS)
    table = sheet.read(locate(sheet, COLUMNS, ENDS, in_order=True))
    if "modifier" in table:
        negated = table.columns["modifier"].where(lambda text: folded(text) == "not")
        table = table.leave_out(negated, "negated mappings")
    if "predicate" in table:
        denied = table.columns["predicate"].where(lambda text: bool(_DENIALS.search(text)))
        table = table.leave_out(denied, "negated mappings")
    for end in ENDS:
        unmapped = table.equal(end, "") | table.equal(end, NO_TERM)
        table = table.leave_out(unmapped, "rows without both concepts")
    prefixes = _metadata(source, table.report) if isinstance(source, InputFile) else {}
    links = pd.DataFrame({end: _ids(table.texts(end), prefixes, known) for end in ENDS}, dtype=str)
    if "other" in table:  # Our SSSOM has the score here, since it need not lie in [0, 1].
        codes, notes = table.columns["other"]
        scores = pc.struct_field(pc.extract_regex(notes, r"(?:^|\|)score=(?P<score>[^|]+)"), 0)
        if scores.null_count < len(scores):
            table.columns["score"] = Coded.of(scores.fill_null("")).take(codes)
    if "score" in table and table.columns["score"].where(_is_numeric).any():
        links["score"] = table.numbers("score")
    elif "score" in table:  # A curator's confidence may be `high` or `low`.
        words = list(filter(None, table.texts("score")))
        table.report.leave_out("scores that are words", len(words), dict.fromkeys(words))
    if "n_ab" in table:  # It breaks ties.
        links["n_ab"] = table.numbers("n_ab")
    table.report.read["links"] = len(links)
    return links, table.report


def _is_numeric(text: str) -> bool:
    return bool(re.search(r"(?i)\d|^[+−-]?(?:inf|infinity|nan)$", text))


def _ids(texts: list[str], prefixes: dict[str, str], known: Container[str]) -> list[str]:
    def expanded(text: str) -> str:
        prefix, colon, local = text.partition(":")
        return from_iri(prefixes[prefix] + local if colon and prefix in prefixes else text)

    ids = {text: text if text in known else expanded(text) for text in set(texts)}
    return [ids[text] for text in texts]


def _metadata(file: InputFile, report: LoadReport) -> dict[str, str]:
    """Note the version that an SSSOM header gives, and return its prefixes."""
    if not re.search(r"^#\s*(?:curie_map|mapping_set_id):", file.opening, re.MULTILINE):
        return {}
    import yaml

    with file.text() as stream:
        lines = []
        while (line := stream.readline()).startswith(("#", "\n")):
            lines.append(line.removeprefix("#").rstrip("\t;, \n") + "\n")
    try:
        metadata = yaml.load(textwrap.dedent("".join(lines)), yaml.BaseLoader)
        prefixes = dict(metadata.get("curie_map") or {})
    except (yaml.YAMLError, AttributeError, TypeError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        fix = "Mend the YAML in the lines that start with #."
        raise file.error("the SSSOM header is not valid", fix, mark and mark.line + 1) from error
    report.format = "SSSOM"
    version = metadata.get("mapping_set_version")
    report.version = version if isinstance(version, str) else ""
    return {prefix: iri for prefix, iri in prefixes.items() if isinstance(iri, str)}
