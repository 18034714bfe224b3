"""OBO 1.2 and 1.4. Only the tags that we use are parsed, so no other can block a load."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from ontobridge.loaders.draft import Draft, TaxonomyOptions
from ontobridge.loaders.files import InputFile
from ontobridge.toolkit.identifiers import from_iri
from ontobridge.toolkit.taxonomy import Taxonomy

Entry = tuple[str, str, str]  # a tag, its value if that is one plain word, and its value otherwise

_GRAPH_TAGS = "is_a|id|name|relationship|alt_id|intersection_of|is_obsolete|replaced_by"
_TEXT_TAGS = "def|synonym|exact_synonym"
_TAG = r"[\w.-]++[ \t]*+:"
_STANZA = re.compile(r"\[\s*(\w+)\s*\]\s*(?:!.*)?")
_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_MODIFIERS = rf'\{{\s*+[^\s={{}}"]++\s*+=(?:{_QUOTED}|[^{{}}"]++)*+\}}'
_VALUE = re.compile(rf"(?!!)((?:\\.|(?!\s!|{_MODIFIERS}\s*+(?:!|$)).)*+)({_MODIFIERS})?|")
_MARKUP = re.compile(r"[\\{!]")
_CONDITION = re.compile(r'gci_|all_only\s*=\s*"?true|maxCardinality|\bcardinality\s*=\s*"?0\b')
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}


def read_taxonomy(file: InputFile, options: TaxonomyOptions) -> Taxonomy:
    draft = _Reader(file, options.with_text).read()
    header = file.opening.partition("\n[")[0]
    for tag in ("date", "data-version"):
        if version := re.search(rf"^{tag}:(.*)", header, re.MULTILINE):
            draft.report.version = _text(version[1])
    return draft.finish(options)


class _Reader:
    def __init__(self, file: InputFile, with_text: bool) -> None:
        self.file, self.draft = file, Draft(file.report("OBO"))
        tags = f"{_GRAPH_TAGS}|{_TEXT_TAGS}" if with_text else _GRAPH_TAGS
        # A line that is not `tag: value`, such as [Term], matches with no tag.
        self.pattern = re.compile(
            rf"\n[ \t]*+(?:({tags})[ \t]*+:[ \t]*+(?:([\w:.-]++)(?: !.*|(?=\n)))?"
            rf"|(?!{_TAG}|[!\n]))(.*)(?=\n)",
            re.ASCII,
        )
        self.strays_checked = False

    def read(self) -> Draft:
        for kind, start, entries in self._stanzas():
            if kind == "term":
                self._term(start, entries)
            elif kind == "typedef":
                values = {tag: word or _text(rest) for tag, word, rest in entries}
                if "id" in values and "name" in values:
                    self.draft.relation_names[from_iri(values["id"])].append(values["name"])
        return self.draft

    def _stanzas(self) -> Iterator[tuple[str, int, list[Entry]]]:
        """Yield each one's kind, the number of entries up to its first, and its entries."""
        found = (self.pattern.findall("\n" + block) for _, block in self.file.blocks())
        entries: list[Entry] = []
        kind, start = "header", 0
        for number, entry in enumerate(chain.from_iterable(found)):
            if entry[0]:
                entries.append(entry)
            elif opening := _STANZA.fullmatch(entry[2]):
                yield kind, start, entries
                kind, start, entries = opening[1].lower(), number, []
            elif not self.strays_checked:
                self._check_strays()
        yield kind, start, entries

    def _term(self, start: int, entries: list[Entry]) -> None:
        draft = self.draft
        ids = [word or _id(rest) for tag, word, rest in entries if tag == "id"]
        if len(ids) != 1 or not ids[0]:
            cause = f"the term has {'several ids' if len(ids) > 1 else 'no id'}"
            fix = "Start each term with [Term], and give it one `id:` line."
            raise self.file.error(cause, fix, self._line_of(start))
        id_ = ids[0]
        draft.labels.setdefault(id_, "")
        for tag, word, rest in entries:
            if tag == "is_a" and word:
                draft.edges.append((id_, word))
            elif tag == "name":
                draft.labels[id_] = draft.labels[id_] or word or _text(rest)
            elif tag in ("is_a", "relationship", "intersection_of"):
                self._edge(id_, tag, word or rest)
            elif tag != "id":
                self._detail(id_, tag, word or rest)

    def _edge(self, child: str, tag: str, value: str) -> None:
        draft, words = self.draft, _ids(value)
        if "{" in value and _CONDITION.search(_split(value)[1]):
            draft.report.leave_out("conditional edges", 1, [f"{child} → {' '.join(words)}"])
        elif len(words) < (2 if tag == "relationship" else 1):
            draft.report.leave_out("edges with no target", 1, [child])
        elif tag == "is_a":
            draft.edges.append((child, _id(value)))
        elif tag == "relationship":
            draft.related[words[0]].append((child, words[1]))
        elif len(words) == 1:
            draft.genera.append((child, words[0]))

    def _detail(self, id_: str, tag: str, value: str) -> None:
        draft = self.draft
        if tag == "alt_id":
            draft.secondary[_id(value)] = id_
        elif tag == "replaced_by":
            draft.replacements[id_].append(_id(value))
        elif tag == "is_obsolete":
            if _id(value).lower() == "true":
                draft.retired.add(id_)
        elif quoted := re.match(rf"({_QUOTED})\s*(\w*)", value):
            text = _unescaped(quoted[1][1:-1])
            if tag == "def":
                draft.definitions[id_] = text
            elif tag == "exact_synonym" or quoted[2].upper() == "EXACT":
                draft.synonyms[id_].append(text)

    def _check_strays(self) -> None:
        """A line with no tag passes only as the wrapped rest of a value that makes no edge."""
        self.strays_checked, may_wrap = True, False
        for number, line in self.file.lines():
            used = re.match(rf"(?:{_GRAPH_TAGS})\s*[:\s]\s*(?:\S+:|$)|\[\w*$", line)
            if _STANZA.fullmatch(line):
                may_wrap = False
            elif re.match(_TAG, line, re.ASCII):
                may_wrap = not re.match(rf"(?:{_GRAPH_TAGS})\s*:", line)
            elif may_wrap and not used:
                self.draft.report.leave_out("lines with no tag", 1, [f"line {number}"])
            elif not line.startswith("!"):
                cause = f"{line[:60]!r} is neither `tag: value` nor a stanza such as [Term]"
                raise self.file.error(cause, "Mend the line, or start it with `!`.", number)

    def _line_of(self, entry: int) -> int:
        matches = (
            (first, match)
            for first, block in self.file.blocks()
            for match in self.pattern.finditer("\n" + block)
        )
        first, match = next(islice(matches, entry, None))
        return first + match.string.count("\n", 0, match.start())


def _split(value: str) -> tuple[str, str]:
    """A value without its comment, and its trailing modifiers."""
    parts = _VALUE.match(value)
    assert parts, "the pattern also matches nothing"
    return (parts[1] or "").strip(), parts[2] or ""


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)


def _text(value: str) -> str:
    return _unescaped(_split(value)[0]) if _MARKUP.search(value) else value.strip()


def _bare(value: str) -> str:
    """An id holds no `!` or `{` unless it is escaped, so either one ends it."""
    return re.split(r"(?<!\\)[!{]", value, maxsplit=1)[0].strip()


def _id(value: str) -> str:
    return from_iri(_unescaped(_bare(value)))


def _ids(value: str) -> list[str]:
    words = _bare(value).split()
    return list(map(_id, words)) if "/" in value or "\\" in value else words
