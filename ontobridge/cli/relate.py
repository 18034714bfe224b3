"""`ontobridge relate`"""

import sys
from typing import TYPE_CHECKING

import click

import ontobridge
from ontobridge.cli import options, output, scorecard
from ontobridge.cli.options import call

if TYPE_CHECKING:
    from ontobridge.toolkit.evaluation.relation import Relation


@click.command()
@click.argument("taxonomy", type=click.Path(readable=False))
@click.argument("first")
@click.argument("second")
@options.json_option
@options.taxonomy_options
@options.db_options
def relate(as_json: bool, **arguments: object) -> None:
    """Show how two concepts of one taxonomy are related.

    This gives their least common subsumers, distance, depths, CLA and cotopies. Name a concept by
    its id or its label. A terminal shows the sizes of the cotopies, and a pipe or --json gets
    their members.

    \b
    Example:
      ontobridge relate go.obo nucleus mitochondrion
    """
    relation = call(ontobridge.relate, arguments)
    if as_json:
        scorecard.print_json(vars(relation))
    elif sys.stdout.isatty():
        _draw(relation)
    else:
        _stream(relation)


def _draw(relation: "Relation") -> None:
    def row(role: str, concept: str) -> list[scorecard.Cell]:
        extracts = relation.upward_cotopies, relation.cotopies
        sizes = [len(extract[concept]) for extract in extracts if role != "subsumer"]
        return [role, concept, relation.labels[concept], relation.depths[concept], *sizes]

    rows = [row("first", relation.first), row("second", relation.second)]
    rows += [row("subsumer", concept) for concept in relation.least_common_subsumers]
    apart = "no path between them" if relation.distance is None else f"distance {relation.distance}"
    headings = ["", "concept", "label", "depth", "ancestors", "cotopy"]
    scorecard.draw_scores(f"CLA {relation.cla:.4g}, {apart}", headings, rows, names=3)
    shared = set(relation.cotopies[relation.first]) & set(relation.cotopies[relation.second])
    least = len(relation.least_common_subsumers)
    scorecard.say(f"Least common subsumers: {least:,}. Concepts in both cotopies: {len(shared):,}.")


def _stream(relation: "Relation") -> None:
    import pandas as pd

    apart = "" if relation.distance is None else str(relation.distance)
    rows = [("cla", "", f"{relation.cla:.12g}"), ("distance", "", apart)]
    rows += [("least_common_subsumer", "", concept) for concept in relation.least_common_subsumers]
    rows += [("depth", concept, str(depth)) for concept, depth in relation.depths.items()]
    for name, extract in ("upward_cotopy", relation.upward_cotopies), ("cotopy", relation.cotopies):
        rows += [(name, concept, member) for concept in extract for member in extract[concept]]
    output.stream([pd.DataFrame(rows, columns=["property", "concept", "value"])])
