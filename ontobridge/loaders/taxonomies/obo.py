"""OBO 1.2 and 1.4. Only the tags that we use are parsed, so no other can block a load."""

import re
from collections.abc import Callable
from itertools import chain

import numpy as np
import pyarrow as pa

from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.options import TaxonomyOptions
from ontobridge.loaders.taxonomies import obo_lines
from ontobridge.loaders.taxonomies.draft import SCOPES, Draft
from ontobridge.loaders.taxonomies.obo_lines import TaggedLines, parse_all, parse_id, parse_text
from ontobridge.toolkit.taxonomy import Taxonomy

_EDGE_TAGS = ("is_a", "relationship", "intersection_of")
_GRAPH_TAGS = ("id", "name", "alt_id", "is_obsolete", "replaced_by", *_EDGE_TAGS)
_TEXT_TAGS = ("def", "synonym", *(f"{scope}_synonym" for scope in SCOPES))
_CONDITION = r'gci_|all_only\s*=\s*"?true|maxCardinality|\bcardinality\s*=\s*"?0\b'
_QUOTED_VALUE = re.compile(rf"({obo_lines.QUOTED})\s*(\w*)")
_TITLES = (r"^\s*ontology:[ \t]*(\S+)", r'^\s*property_value:\s*\S*[:/]title\s+"((?:[^"\\]|\\.)*)"')


def read_taxonomy(file: InputFile, options: TaxonomyOptions) -> Taxonomy:
    draft = Draft(file.report("OBO"))
    tags = _GRAPH_TAGS + _TEXT_TAGS * options.with_text
    reader = _OboReader(TaggedLines(file, tags, draft.report), draft)
    reader.add_terms()
    reader.add_edges()
    if options.with_text:
        reader.add_text()
    header = file.opening.partition("\n[")[0]
    for tag in ("date", "data-version"):
        if version := re.search(rf"^\s*{tag}:(.*)", header, re.MULTILINE):
            draft.report.version = parse_text(version[1].strip())
    draft.prefixes = dict(re.findall(r"^\s*idspace:[ \t]*(\S+)[ \t]+(\S+)", header, re.MULTILINE))
    draft.declare_obo_prefixes(chain(draft.labels, (parent for _, parent in draft.edges)))
    for pattern in _TITLES:
        if title := re.search(pattern, header, re.MULTILINE):
            draft.title = obo_lines.unescaped(title[1]).strip()
    imports = re.findall(r"^\s*import:\s*(\S+)", header, re.MULTILINE)
    draft.report.leave_out("imports, which are never fetched", len(imports), imports)
    del reader  # Its columns are large.
    pa.default_memory_pool().release_unused()
    return draft.finish(options)


class _OboReader:
    def __init__(self, lines: TaggedLines, draft: Draft) -> None:
        self.lines, self.draft = lines, draft
        self.ids = np.full(len(lines.stanza_kinds), "", object)  # by stanza
        for kind in ("[typedef]", "[term]"):
            stanzas, values = lines.select(kind, "id")
            self.ids[stanzas] = parse_all(values, parse_id)
        terms = lines.stanzas_of("[term]")
        counts = np.bincount(stanzas, minlength=len(self.ids))
        for stanza in terms[(counts[terms] != 1) | (self.ids[terms] == "")][:1]:
            cause = f"the term has {'several ids' if counts[stanza] > 1 else 'no id'}"
            fix = "Start each term with [Term], and give it one `id:` line."
            raise lines.file.error(cause, fix, int(lines.stanza_lines[stanza]))
        draft.labels = dict.fromkeys(self.ids[terms].tolist(), "")

    def pairs(
        self, tag: str, parse: Callable[[str], str] = parse_id, kind: str = "[term]"
    ) -> list[tuple[str, str]]:
        stanzas, values = self.lines.select(kind, tag)
        return list(zip(self.ids[stanzas].tolist(), parse_all(values, parse), strict=True))

    def add_terms(self) -> None:
        draft = self.draft
        draft.labels.update(reversed(self.pairs("name", parse_text)))  # The first name counts.
        draft.secondary = {old: id_ for id_, old in self.pairs("alt_id") if old}
        draft.retired = {id_ for id_, flag in self.pairs("is_obsolete") if flag.lower() == "true"}
        for id_, new in self.pairs("replaced_by"):
            draft.replacements[id_].append(new)
        for id_, name in self.pairs("name", parse_text, "[typedef]"):
            draft.relation_names[id_].append(name)

    def add_edges(self) -> None:
        draft = self.draft
        draft.edges = self._unconditional("is_a", parse_id)
        for child, target in self._unconditional("relationship", _words):
            if len(words := target.split()) > 1:
                draft.related[words[0]].append((child, words[1]))
            else:
                draft.report.leave_out("edges with no target", 1, [child])
        genera = self._unconditional("intersection_of", _words)
        draft.genera = [(child, target) for child, target in genera if len(target.split()) == 1]

    def _unconditional(self, tag: str, parse: Callable[[str], str]) -> list[tuple[str, str]]:
        report, edges = self.draft.report, self.pairs(tag, parse)
        _, values = self.lines.select("[term]", tag)
        for row in obo_lines.matching(values, _CONDITION):
            if re.search(_CONDITION, obo_lines.split_value(values[row].as_py())[1]):
                report.leave_out("conditional edges", 1, [" → ".join(edges[row])])
                edges[row] = ("", "")
        broken = [child for child, target in edges if child and not target]
        report.leave_out("edges with no target", len(broken), broken)
        return [edge for edge in edges if edge[1]]

    def add_text(self) -> None:
        for tag in _TEXT_TAGS:
            stanzas, values = self.lines.select("[term]", tag)
            for id_, value in zip(self.ids[stanzas], values.to_pylist(), strict=True):
                if quoted := _QUOTED_VALUE.match(value):
                    text = obo_lines.unescaped(quoted[1][1:-1]).strip()
                    if tag == "def":
                        self.draft.definitions[id_] = text
                    elif tag == "exact_synonym" or quoted[2].upper() == "EXACT":
                        self.draft.synonyms[id_].append(text)
                    else:
                        scope = quoted[2].lower() if tag == "synonym" else tag.partition("_")[0]
                        scoped = (text, scope if scope in SCOPES else "related")
                        self.draft.other_synonyms[id_].append(scoped)


def _words(value: str) -> str:
    return " ".join(map(parse_id, obo_lines.without_notes(value).split()))
