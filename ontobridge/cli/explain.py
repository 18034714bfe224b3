"""`ontobridge explain`."""

from typing import Any

import click

import ontobridge
from ontobridge.cli.options import call, json_option
from ontobridge.cli.output import draw
from ontobridge.cli.task_options import counting_options, data_options, sides


@click.command()
@sides
@click.argument("antecedent")
@click.argument("consequent")
@click.option(
    "--show",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    metavar="N",
    help="List this many of the supporting objects. --json has them all.",
)
@json_option
@data_options
@counting_options
def explain(show: int, as_json: bool, **options: object) -> None:
    """Show the evidence for the rule ANTECEDENT → CONSEQUENT, given by id or by label.

    \b
    Example:
      ontobridge explain --db go hpo "melanin biosynthetic process" Albinism
    """
    import pandas as pd

    from ontobridge.exports.json_text import to_json

    found = call(ontobridge.explain, options)
    if as_json:
        click.echo(to_json(found.to_dict()))
        return
    rule, parent = found.rule, found.parent_rule
    click.secho(_title(rule), bold=True)
    click.echo(f"{_counts(rule)}, p = {rule['p_value']:.3g} (log10 {rule['log10_p_value']:.4g})")
    draw(found.table.reset_index(names=""))
    click.secho(f"Expected confidence: {found.expected_confidence:.4g}", bold=True)
    if parent:
        click.echo(f"from the parent rule {_title(parent)}\n{_counts(parent)}\n")
    else:
        click.echo("the share of objects with the consequent, since the antecedent is a root\n")
    draw(pd.DataFrame(found.measures.items(), columns=["measure", "score"]), title="Measures")
    draw(found.pruning.replace({"kept": {True: "yes", False: "no"}}), title="Pruning")
    objects = found.objects.head(show)
    if not objects["label"].astype(bool).any():
        objects = objects.drop(columns="label")
    draw(objects, title=f"Objects ({len(objects):,} of {len(found.objects):,})")


def _title(rule: dict[str, Any]) -> str:
    from ontobridge.toolkit.taxonomy import named

    return " → ".join(
        named(rule[side], rule[f"{side}_label"]) for side in ("antecedent", "consequent")
    )


def _counts(rule: dict[str, Any]) -> str:
    return (
        f"{rule['n_ab']:,} of {rule['n_a']:,} objects with a have b (confidence "
        f"{rule['confidence']:.4g}); {rule['n_b']:,} of all {rule['n']:,} have b"
    )
