"""Learn a hierarchy from text or from annotations."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any

import pandas as pd

from ontobridge.api import reading, writing
from ontobridge.api.options import recorded
from ontobridge.api.text_extra import require_text_extra
from ontobridge.exports.tables import TABLE_WRITERS, extension
from ontobridge.loaders.corpora.corpus import Corpus
from ontobridge.loaders.files import PathLike
from ontobridge.toolkit.cycles import acyclic
from ontobridge.toolkit.errors import OntobridgeError, suggest
from ontobridge.toolkit.learning.edges import Learned
from ontobridge.toolkit.report import LoadReport, log, provenance

NEARLY_ALL = 0.9  # the threshold of `cooccurrence`
DOCUMENTS_SAMPLED = 200  # by `auto`, to tell a work of reference from running text


def learn(
    method: str,
    source: Any,
    *,
    threshold: float | None = None,
    keep_cycles: bool = False,
    output: PathLike | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Learn a hierarchy: `id parent label`, then `confidence support rule document sentence`.

    Args:
        method: "hearst", "head", "arcrank", "auto" or "cooccurrence".
        source: a corpus, as for `annotate`; for "cooccurrence", annotations.
        threshold: drop the edges of lower confidence. Default: 0, and 0.9 for "cooccurrence".
        keep_cycles: do not drop the least confident edge of each cycle.
        output: a table, `.obo` or `.ttl` file to write as well.
        options: `encoding`; for a corpus, `seed_articles` and `language`; and those of the method:
            hearst: `patterns`, a list of numbers to use, negative numbers to leave out, and
                patterns of your own.
            head: `scope`, for articles: "first-sentence", "title" or "article".
            arcrank: `links`: "explicit", "words", or "auto" for explicit ones if there are any.
            cooccurrence: `min_count`, and the options of `read_annotations`.

    >>> notes = pd.DataFrame({"text": ["We sell tools such as hammers and wrenches."]})
    >>> learn("hearst", notes)[["id", "parent"]].values.tolist()
    [['hammer', 'tool'], ['tool', ''], ['wrench', 'tool']]
    """
    if method not in (known := [*_TEXT_METHODS, "cooccurrence"]):
        fix = f"{suggest(method, known)}Choose among {', '.join(known)}."
        raise OntobridgeError(f"{method!r} is no way to learn a hierarchy", fix=fix)
    if threshold is None:
        threshold = NEARLY_ALL if method == "cooccurrence" else 0.0
    if not 0 <= threshold <= 1:
        raise OntobridgeError(f"the threshold is {threshold}", fix="Give one from 0 to 1.")
    formats = [*TABLE_WRITERS, *writing.ONTOLOGY_WRITERS]
    as_table = output is None or extension(output, formats) in TABLE_WRITERS
    report = LoadReport("Learned", method)
    if method == "cooccurrence":
        learned, inputs = _from_annotations(source, threshold, **options)
    else:
        learned, inputs = _from_text(method, source, report, dict(options))
    taxonomy = learned.above(threshold, report).taxonomy(report)
    if not keep_cycles:
        taxonomy = acyclic(taxonomy, break_cycles=True)
    for each in [*inputs, taxonomy.report]:
        log.info("%s", each)
    if not len(taxonomy.parents.indices):
        log.warning("No edge was learned from %s.", inputs[0].source or "the annotations")
    table = learned.table(taxonomy)
    chosen = {"method": method, "threshold": threshold, "keep_cycles": keep_cycles} | options
    table.attrs = provenance([*inputs, taxonomy.report], recorded(chosen))
    if output is not None:
        writing.write(table if as_table else taxonomy, output)
    return table


def _from_annotations(
    source: Any, threshold: float, *, min_count: int = 1, **options: Any
) -> tuple[Learned, list[LoadReport]]:
    from ontobridge.toolkit.learning.cooccurrence import learn_by_cooccurrence

    annotations = reading.read_annotations(source, **options)
    return learn_by_cooccurrence(annotations, threshold, min_count), [annotations.report]


def _from_text(
    method: str, source: Any, report: LoadReport, options: dict[str, Any]
) -> tuple[Learned, list[LoadReport]]:
    require_text_extra(f"learn {method}")
    shared = options.keys() & {"seed_articles", "language", "encoding"}
    corpus = Corpus(source, **{name: options.pop(name) for name in shared})
    if unknown := options.keys() - inspect.signature(_TEXT_METHODS[method]).parameters.keys():
        raise TypeError(f"learn({method!r}) has no option {min(unknown)!r}")
    learned = _TEXT_METHODS[method](corpus, report, **options)
    if method in ("head", "arcrank") and not learned.concepts and options.get("scope") != "article":
        raise OntobridgeError(
            f"`learn {method}` needs documents with titles, and these have none",
            fix="Give a table of term and definition, an ontology, HTML or a MediaWiki export. "
            "For plain text there is `learn hearst`.",
            source=corpus.name,
        )
    return learned, corpus.reports


def _hearst(
    corpus: Iterable[Any], report: LoadReport, *, patterns: str | int | Sequence[int | str] = ()
) -> Learned:
    from ontobridge.toolkit.learning.hearst import choose_patterns, learn_by_patterns

    chosen = choose_patterns([patterns] if isinstance(patterns, str | int) else patterns)
    return learn_by_patterns(corpus, chosen)


def _head(corpus: Corpus, report: LoadReport, *, scope: str = "first-sentence") -> Learned:
    from ontobridge.toolkit.learning.heads import learn_by_heads

    return learn_by_heads(corpus, _one_of("scope", scope, ["first-sentence", "title", "article"]))


def _arcrank(corpus: Corpus, report: LoadReport, *, links: str = "auto") -> Learned:
    from ontobridge.toolkit.learning.arcrank import learn_by_arcrank

    return learn_by_arcrank(corpus, _one_of("links", links, ["auto", "explicit", "words"]), report)


def _auto(corpus: Corpus, report: LoadReport) -> Learned:
    from ontobridge.toolkit.learning.cascade import defines_titles, learn_by_cascade

    rest = iter(corpus)
    sample = list(islice(rest, DOCUMENTS_SAMPLED))
    if defines_titles(sample):
        return learn_by_cascade(chain(sample, rest))
    log.info("%s is no dictionary or encyclopedia, so Hearst's patterns are used.", corpus.name)
    return _hearst(chain(sample, rest), report, patterns=-8)


def _one_of(option: str, value: str, choices: list[str]) -> str:
    if value not in choices:
        raise OntobridgeError(f"{option} cannot be {value!r}", fix=f"Choose {', '.join(choices)}.")
    return value


_TEXT_METHODS: dict[str, Callable[..., Learned]] = {
    "hearst": _hearst,
    "head": _head,
    "arcrank": _arcrank,
    "auto": _auto,
}
