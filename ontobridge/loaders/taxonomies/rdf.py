"""Taxonomies in OWL, RDFS and SKOS."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rdflib import DC, DCTERMS, OWL, RDF, RDFS, SKOS, BNode, Literal, Namespace, URIRef
from rdflib.term import Node

from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.io.triples import Triples, id_of, parse
from ontobridge.loaders.options import TaxonomyOptions
from ontobridge.loaders.taxonomies.draft import PART_OF, SCOPES, Draft, release, spellings
from ontobridge.toolkit.cells import cell_text
from ontobridge.toolkit.identifiers import OBO, from_iri, is_iri, split_iri
from ontobridge.toolkit.taxonomy import Taxonomy

IN_OWL = Namespace("http://www.geneontology.org/formats/oboInOwl#")
XL = Namespace("http://www.w3.org/2008/05/skos-xl#")

CONCEPT_TYPES = {OWL.Class, RDFS.Class, SKOS.Concept}
LABELS = (SKOS.prefLabel, XL.prefLabel, RDFS.label)
SYNONYMS = (IN_OWL.hasExactSynonym, SKOS.altLabel, XL.altLabel)
DEFINITIONS = (f"{OBO}IAO_0000115", SKOS.definition, RDFS.comment)
OTHER_SYNONYMS = {
    **{IN_OWL[f"has{scope.title()}Synonym"]: scope for scope in SCOPES},
    **dict.fromkeys((*LABELS, *SYNONYMS, f"{OBO}IAO_0000118"), "exact"),
    **dict.fromkeys((IN_OWL.hasSynonym, SKOS.hiddenLabel, XL.hiddenLabel), "related"),
}
OTHER_DEFINITIONS = (*DEFINITIONS, IN_OWL.hasDefinition)
TEXT = (*OTHER_SYNONYMS, *OTHER_DEFINITIONS, RDF.value)
TITLES = (DCTERMS.title, DC.title, *LABELS)
REPLACEMENTS = (f"{OBO}IAO_0100001", DCTERMS.isReplacedBy)
GRAPH = (
    *(RDF.type, RDF.first, RDF.rest, RDFS.subClassOf, SKOS.broader, SKOS.narrower),
    *(OWL.equivalentClass, OWL.intersectionOf, OWL.onProperty, OWL.someValuesFrom),
    *(OWL.deprecated, OWL.imports, OWL.versionIRI, OWL.versionInfo, XL.literalForm),
    *(IN_OWL.hasAlternativeId, *TITLES, *REPLACEMENTS),
)


def read_taxonomy(file: InputFile, options: TaxonomyOptions) -> Taxonomy:
    used = set(map(str, (*GRAPH, *TEXT) if options.with_text else GRAPH))
    relations = {key for name in options.relations for key in spellings(name)}

    def makes_edges(name: str) -> bool:
        # Kin of skos:broader, such as broaderTransitive, are reported even if not followed.
        return "#broader" in name or not relations.isdisjoint(spellings(name))

    def gives_wholes(name: str) -> bool:
        return options.with_text and not PART_OF.isdisjoint(spellings(name))

    triples = parse(file, lambda name: name in used or makes_edges(name) or gives_wholes(name))
    reader = _RdfReader(triples, Draft(file.report(triples.syntax)), options.language.lower())
    reader.add_header()
    others = [name for name in triples.by_predicate if name not in used]
    reader.add_edges(list(filter(makes_edges, others)))
    reader.add_concepts()
    if options.with_text:
        reader.add_other_text()
    for name in filter(gives_wholes, others):
        reader.draft.parts += [(id_of(part), id_of(whole)) for part, whole in triples.pairs(name)]
    reader.draft.prefixes = {k: v for k, v in triples.namespaces.items() if k not in ("", "xml")}
    iris = (node for node in reader.concepts if "//purl.obolibrary." in str(node))
    reader.draft.declare_obo_prefixes(map(id_of, iris))
    taxonomy = reader.draft.finish(options)
    short_names = _short_names(taxonomy.ids, triples.prefixes)
    return replace(taxonomy, replaced={**short_names, **taxonomy.replaced})


class _RdfReader:
    def __init__(self, triples: Triples, draft: Draft, language: str) -> None:
        self.triples, self.draft, self.language = triples, draft, language
        typed = triples.pairs(RDF.type)
        self.concepts = {subject for subject, kind in typed if kind in CONCEPT_TYPES}
        self.concepts.update(subject for subject, _ in triples.pairs(SKOS.narrower))
        self.ontologies = [subject for subject, kind in typed if kind == OWL.Ontology]
        self.deprecated = {subject for subject, kind in typed if kind == OWL.DeprecatedClass}

    def add_header(self) -> None:
        report, values = self.draft.report, self.triples.values
        for ontology in self.ontologies[:1]:
            versions = values(ontology, OWL.versionIRI) + values(ontology, OWL.versionInfo)
            report.version = release(cell_text(str(versions[0]))) if versions else ""
        schemes = [
            node for node, kind in self.triples.pairs(RDF.type) if kind == SKOS.ConceptScheme
        ]
        for node in self.ontologies[:1] + schemes * (len(schemes) == 1):
            self.draft.title = self.draft.title or next(iter(self._texts(node, TITLES)), "")
        imports = [id_of(target) for _, target in self.triples.pairs(OWL.imports)]
        report.leave_out("imports, which are never fetched", len(imports), imports)

    def add_edges(self, other_predicates: list[str]) -> None:
        draft, pairs = self.draft, self.triples.pairs
        upwards = pairs(RDFS.subClassOf) + pairs(SKOS.broader)
        for child, parent in upwards + [pair[::-1] for pair in pairs(SKOS.narrower)]:
            if isinstance(child, BNode):
                draft.report.leave_out("conditional edges")
                continue
            self.concepts.add(child)
            if isinstance(parent, BNode):
                self._add_expression(child, parent)
            elif parent == child:  # True of every class, so it says nothing.
                draft.report.leave_out("self-loops", 1, [id_of(child)])
            else:
                draft.edges.append((id_of(child), id_of(parent)))
                if parent not in self.concepts and self._texts(parent, LABELS):
                    self.concepts.add(parent)
        for pair in pairs(OWL.equivalentClass):
            named = [node for node in pair if isinstance(node, URIRef)]
            if len(named) == 2:
                draft.report.leave_out("equivalences", 1, [" = ".join(map(id_of, named))])
            elif named:
                self.concepts.update(named)
                self._add_genera(named[0], pair[pair[0] == named[0]])
        for concept in self.triples.by_predicate[str(OWL.intersectionOf)]:
            if isinstance(concept, URIRef):  # OWL 1 allowed this shorthand.
                self._add_genera(concept, concept)
        for name in other_predicates:
            between = [p for p in pairs(name) if self.concepts.issuperset(p)]
            draft.related[id_of(URIRef(name))] += [(id_of(a), id_of(b)) for a, b in between]

    def _add_expression(self, child: Node, expression: Node) -> None:
        values = self.triples.values
        self._add_genera(child, expression)
        for part in (expression, *self._members(expression)):
            for relation in values(part, OWL.onProperty):
                for target in values(part, OWL.someValuesFrom):
                    if isinstance(target, URIRef) and isinstance(relation, URIRef):
                        self.draft.related[id_of(relation)].append((id_of(child), id_of(target)))
                        names = self._texts(relation, LABELS)
                        self.draft.relation_names[id_of(relation)] = names

    def _add_genera(self, child: Node, expression: Node) -> None:
        named = [node for node in self._members(expression) if isinstance(node, URIRef)]
        self.draft.genera += [(id_of(child), id_of(genus)) for genus in named]

    def _members(self, expression: Node) -> Iterator[Node]:
        """Of an intersection, and of those within it."""
        values, seen = self.triples.values, set()
        cells = list(values(expression, OWL.intersectionOf))
        while cells:
            if (cell := cells.pop()) not in seen:
                seen.add(cell)
                cells += values(cell, RDF.rest)
                for member in values(cell, RDF.first):
                    yield member
                    cells += values(member, OWL.intersectionOf) * isinstance(member, BNode)

    def add_concepts(self) -> None:
        draft, values = self.draft, self.triples.values
        named = [node for node in self.concepts | self.deprecated if not isinstance(node, BNode)]
        for node in sorted(named, key=str):
            id_ = id_of(node)
            labels = LABELS[::-1] if OWL.Class in values(node, RDF.type) else LABELS
            draft.labels[id_] = next(iter(self._texts(node, labels)), "")
            flags = {str(flag).lower() for flag in values(node, OWL.deprecated)}
            if node in self.deprecated or flags & {"true", "1"}:
                draft.retired.add(id_)
                new = [id_of(value) for name in REPLACEMENTS for value in values(node, name)]
                draft.replacements[id_] = new
            for old in values(node, IN_OWL.hasAlternativeId):
                draft.secondary[id_of(old)] = id_
            if synonyms := self._texts(node, SYNONYMS, any_language=False):
                draft.synonyms[id_] = synonyms
            if definitions := self._texts(node, DEFINITIONS):
                draft.definitions[id_] = definitions[0]

    def add_other_text(self) -> None:
        draft = self.draft
        for predicate, scope in OTHER_SYNONYMS.items():
            for node, value in self.triples.pairs(predicate):
                if node in self.concepts and (id_ := id_of(node)) in draft.labels:
                    draft.other_synonyms[id_] += [(text, scope) for text in self._held(value)]
        for predicate in OTHER_DEFINITIONS:
            for node, value in self.triples.pairs(predicate):
                if (id_ := id_of(node)) not in draft.definitions and (texts := self._held(value)):
                    draft.other_definitions.setdefault(id_, texts[0])

    def _held(self, value: Node) -> list[str]:
        """A literal's text, or those of a node that stands for one."""
        if isinstance(value, Literal):
            return [cell_text(str(value)).strip()]
        return self._texts(value, (XL.literalForm, RDF.value, RDFS.label))

    def _texts(self, node: Node, predicates: Iterable[str], any_language: bool = True) -> list[str]:
        """Best first: by language, then by the order of the predicates, then alphabetically."""
        values = self.triples.values
        ranked = sorted(
            (self._distance(literal.language), order, cell_text(str(literal)).strip())
            for order, predicate in enumerate(predicates)
            for value in values(node, predicate)
            for literal in (value, *values(value, XL.literalForm))
            if isinstance(literal, Literal)
        )
        return [text for distance, _, text in ranked if text and (any_language or distance < 3)]

    def _distance(self, language: str | None) -> int:
        if not language:
            return 2
        if language.lower() == self.language:
            return 0
        main = language.lower().partition("-")[0]
        return 1 if main == self.language.partition("-")[0] else 3 if main == "en" else 4


def _short_names(ids: list[str], prefixes: dict[str, str]) -> dict[str, str]:
    """Other files may say `efo:EFO_1`, `EFO_1` or `EFO:1`, if that fits only one concept."""
    names = []
    for iri in filter(is_iri, ids):
        namespace, local = split_iri(iri)
        prefix = prefixes.get(namespace)
        forms = {local, from_iri(OBO + local).removeprefix(OBO), prefix and f"{prefix}:{local}"}
        names += [(name, iri) for name in forms if name]
    counts = Counter([*ids, *(name for name, _ in names)])
    return {name: iri for name, iri in sorted(names) if counts[name] == 1}
