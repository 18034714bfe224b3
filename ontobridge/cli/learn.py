"""`ontobridge learn`."""

from typing import get_args

import click

import ontobridge
from ontobridge.cli.annotate import seed_option
from ontobridge.cli.options import (
    FILE,
    Decorator,
    call,
    column_options,
    combine,
    encoding_option,
    language_option,
    output_option,
    separator_option,
)
from ontobridge.cli.output import show
from ontobridge.toolkit.learning.options import (
    NEARLY_ALL,
    ArcRankOptions,
    ArticleScope,
    CooccurrenceOptions,
    HeadOptions,
    WhichLinks,
)


def _common_options(threshold: float, meaning: str) -> Decorator:
    return combine(
        click.argument("source", type=FILE, nargs=-1, required=True),
        output_option("taxonomy"),
        click.option(
            "--threshold",
            type=click.FloatRange(0, 1),
            default=threshold,
            show_default=True,
            help=meaning,
        ),
        encoding_option,
    )


_corpus_options = combine(
    _common_options(0, "Drop the edges of lower confidence."), seed_option, language_option
)
_keep_cycles_option = click.option(
    "--keep-cycles", is_flag=True, help="Do not drop the least confident edge of each cycle."
)


def _run(method: str, options: dict[str, object]) -> None:
    table = call(ontobridge.learn, options | {"method": method})
    if options["output"] is None:
        show(table)


@click.group()
def learn() -> None:
    """Learn a hierarchy from text or from annotations.

    \b
    Example:
      ontobridge learn auto glossary.tsv -o hierarchy.tsv
    """


@learn.command()
@_corpus_options
def auto(**options: object) -> None:
    """The best combination of the methods, free of cycles.

    \b
    Example:
      ontobridge learn auto glossary.tsv -o hierarchy.tsv
    """
    _run("auto", options)


@learn.command()
@_corpus_options
@click.option(
    "--pattern",
    "patterns",
    multiple=True,
    metavar="TEXT",
    help="Numbers to use (1-7,9), numbers to leave out (-8), `all`, or a pattern of your own. "
    "May be repeated. Default: all nine.",
)
@_keep_cycles_option
def hearst(**options: object) -> None:
    """From phrases such as "tools like hammers", in any text.

    \b
    Example:
      ontobridge learn hearst news/ --pattern -8 -o hierarchy.tsv
      echo "We like herbs, notably mint." |
        ontobridge learn hearst - --pattern "HYPERNYM, notably NP1"
    """
    _run("hearst", options)


@learn.command()
@_corpus_options
@click.option(
    "--scope",
    type=click.Choice(get_args(ArticleScope)),
    default=HeadOptions.scope,
    show_default=True,
    help="Of an article, read the first sentence, every sentence about its title, or all.",
)
@_keep_cycles_option
def head(**options: object) -> None:
    """From the head noun of each definition.

    SOURCE is a dictionary, an ontology with definitions, or an encyclopedia.

    \b
    Example:
      ontobridge learn head enwiki.xml.gz --scope title -o hierarchy.tsv
    """
    _run("head", options)


@learn.command()
@_corpus_options
@click.option(
    "--links",
    type=click.Choice(get_args(WhichLinks)),
    default=ArcRankOptions.links,
    show_default=True,
    help="Use written links, or every mention of a title. auto: written ones if there are any.",
)
@_keep_cycles_option
def arcrank(**options: object) -> None:
    """From the links between entries or articles.

    \b
    Example:
      ontobridge learn arcrank enwiki.xml.gz --seed-article Hotel -o hierarchy.tsv
    """
    _run("arcrank", options)


@learn.command()
@_common_options(NEARLY_ALL, "The share of a concept's objects that must have its parent.")
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=CooccurrenceOptions.min_count,
    show_default=True,
    help="Leave concepts with fewer objects unplaced.",
)
@column_options()
@separator_option
def cooccurrence(**options: object) -> None:
    """From annotations with a flat vocabulary.

    A concept goes under a more frequent one that nearly all of its objects have too.

    \b
    Example:
      ontobridge learn cooccurrence film-genres.tsv -o genres.tsv
    """
    _run("cooccurrence", options)
