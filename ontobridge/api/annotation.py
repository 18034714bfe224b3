"""Annotate a corpus with the concepts of a taxonomy."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypedDict, Unpack

import pandas as pd

from ontobridge.api import reading
from ontobridge.api.options import as_list, is_given, refuse_unknown
from ontobridge.api.text_extra import require_text_extra
from ontobridge.exports.tables import TABLE_WRITERS, extension, write_table
from ontobridge.loaders.corpora.corpus import Corpus, CorpusSource
from ontobridge.loaders.files import PathLike
from ontobridge.toolkit.annotations import Annotations
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.learning.annotator import UNITS, Annotator, shards
from ontobridge.toolkit.learning.documents import Document
from ontobridge.toolkit.report import LoadReport, log, provenance
from ontobridge.toolkit.taxonomy import Taxonomy

Texts = CorpusSource | Iterable[CorpusSource]

FEWEST_EXAMPLES = 3


class AnnotateOptions(TypedDict, total=False):
    unit: str | None
    abbreviations: bool
    train: Texts | None
    train_annotations: reading.AnnotationSources | None
    seed_articles: Sequence[str]
    scheduler: str | None
    relations: Sequence[str]
    language: str
    encoding: str


def annotate(
    corpus: Texts,
    taxonomy: reading.TaxonomySource,
    *,
    output: PathLike | None = None,
    **options: Unpack[AnnotateOptions],
) -> pd.DataFrame:
    """Find a taxonomy's concepts in texts. The result has `object concept object_label`.

    Args:
        corpus: files, folders or DataFrames of text, HTML, `id text` rows or a MediaWiki export.
        taxonomy: its labels and exact synonyms are looked for.
        output: a table file to write as well.
        unit: what an object is: "sentence" (the default) or "document" (the default with `train`).
        abbreviations: also find names in the short forms that the corpus defines. On by default.
        train, train_annotations: texts that are filed under the taxonomy, and where. A classifier
            then takes the place of the search for names, and `attrs["micro_f1"]` has its
            cross-validated score.
        seed_articles: cut a MediaWiki export down to these articles and their link neighbours.
        scheduler: the address of a Dask cluster to run on.
        relations, language, encoding: as for `read_taxonomy`.

    >>> pets = Taxonomy.from_edges([("cat", "pet"), ("guinea pig", "pet")])
    >>> annotate(pd.DataFrame({"id": ["s1"], "text": ["Two guinea pigs."]}), pets)
      object     concept      object_label
    0     s1  guinea pig  Two guinea pigs.
    """
    if output is not None:
        extension(output, TABLE_WRITERS)
    batches = list(annotation_batches(corpus, taxonomy, **options))
    table = pd.concat(batches, ignore_index=True)
    table.attrs = batches[-1].attrs
    if output is not None:
        write_table([table], output)
    return table


def annotation_batches(
    corpus: Texts, taxonomy: reading.TaxonomySource, **options: Unpack[AnnotateOptions]
) -> Iterator[pd.DataFrame]:
    """`annotate` in bounded memory. Only the last batch's `attrs` count the whole corpus."""
    require_text_extra("annotate")
    unit = _checked_unit(options)
    language, encoding = options.get("language", "en"), options.get("encoding", "utf-8")
    relations, seeds = as_list(options.get("relations")), as_list(options.get("seed_articles"))
    documents = Corpus(corpus, seed_articles=seeds, language=language, encoding=encoding)
    concepts = reading.read_hierarchy(
        taxonomy, relations=relations, language=language, encoding=encoding, with_text=True
    )
    reports, scores = [concepts.report], {}
    if is_given(options.get("train")):
        annotator, scores["micro_f1"] = _trained(concepts, unit, options, reports)
    else:
        annotator = _matching(concepts, unit, options, documents)
    chosen: dict[str, Any] = {"unit": unit, "seed_articles": seeds, "relations": relations}
    chosen |= {"abbreviations": options.get("abbreviations", True) and not scores}
    total = LoadReport("Annotated", read=dict.fromkeys([f"{unit}s", "annotations"], 0))

    def batch(rows: list[tuple[str, str, str]]) -> pd.DataFrame:
        table = pd.DataFrame(rows, columns=["object", "concept", "object_label"], dtype=str)
        table.attrs = provenance([*documents.reports, *reports], chosen) | scores
        return table

    for result in _run(Annotator.annotate, annotator, documents, options.get("scheduler")):
        result.count_in(total, unit)
        yield batch(result.rows)
    for report in [*documents.reports, total]:
        log.info("%s", report)
    if not total.read["annotations"]:
        log.warning("No concept of the taxonomy was found in %s.", documents.name)
    yield batch([])


def _checked_unit(options: AnnotateOptions) -> str:
    refuse_unknown(options, AnnotateOptions.__annotations__)
    training = is_given(options.get("train"))
    if training != is_given(options.get("train_annotations")):
        fix = "Give both --train and --train-annotations."
        raise OntobridgeError("a classifier needs texts and their annotations", fix=fix)
    unit = options.get("unit") or ("document" if training else "sentence")
    if unit not in UNITS:
        raise OntobridgeError(f"{unit!r} is no unit", fix=f"Choose {' or '.join(UNITS)}.")
    return unit


def _run(
    work: Callable[[Any, list[Document]], Any], shared: Any, corpus: Corpus, scheduler: str | None
) -> Iterator[Any]:
    if scheduler is None:
        return (work(shared, shard) for shard in shards(corpus))
    from ontobridge.cluster.tasks import map_shards

    return map_shards(scheduler, work, shards(corpus), shared)


def _matching(taxonomy: Taxonomy, unit: str, options: AnnotateOptions, corpus: Corpus) -> Annotator:
    from ontobridge.toolkit.learning.abbreviations import Definitions, count_definitions
    from ontobridge.toolkit.learning.matching import Matcher

    definitions: Definitions = Counter()
    if options.get("abbreviations", True):
        for found in _run(count_definitions, None, corpus, options.get("scheduler")):
            definitions.update(found)
    return Annotator(Matcher(taxonomy, definitions), unit)


def _trained(
    taxonomy: Taxonomy, unit: str, options: Any, reports: list[LoadReport]
) -> tuple[Annotator, float]:
    """The classifier and its micro-F1. The reports of its inputs are added to `reports`."""
    from ontobridge.toolkit.learning.classifier import Classifier, cross_validate

    encoding = options.get("encoding", "utf-8")
    corpus = Corpus(options["train"], encoding=encoding)
    texts: dict[str, str] = {}
    for document in corpus:
        texts.update(
            (id_, f"{texts.get(id_, '')} {text}") for id_, text, _ in UNITS[unit](document)
        )
    given = reading.read_annotations(options["train_annotations"], encoding=encoding)
    filed = _with_text(given.resolve(taxonomy), texts, corpus.name)
    concepts = defaultdict(set)
    for id_, concept in filed.to_frame()[["object", "concept"]].itertuples(index=False):
        concepts[id_].add(concept)
    unfiled = [id_ for id_ in texts if id_ not in concepts]
    corpus.reports[-1].notice("texts are examples of no concept", len(unfiled), unfiled)
    for report in [*corpus.reports, filed.report]:
        log.info("%s", report)
        reports.append(report)
    examples = [(text, concepts[id_]) for id_, text in texts.items()]
    score = cross_validate(examples)
    log.info("Cross-validated micro-F1 on %s texts: %.1f%%", f"{len(examples):,}", 100 * score)
    return Annotator(Classifier(examples), unit), score


def _with_text(annotations: Annotations, texts: dict[str, str], source: str) -> Annotations:
    missing = annotations.objects.where(lambda id_: id_ not in texts)
    if missing.all():
        theirs = ", ".join(annotations.objects.values[:3].to_pylist())
        raise OntobridgeError(
            f"none of its texts ({', '.join(list(texts)[:3])}) is an annotated object ({theirs})",
            fix="Use the same ids in both, and check --unit.",
            source=source,
        )
    if sum(any(map(str.isalnum, text)) for text in texts.values()) < FEWEST_EXAMPLES:
        fix = f"Give at least {FEWEST_EXAMPLES} that have words."
        raise OntobridgeError("there are too few texts to learn from", fix=fix, source=source)
    return annotations.leave_out(missing, "rows whose object has no text", annotations.objects)
