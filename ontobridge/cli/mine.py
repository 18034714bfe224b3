"""`ontobridge mine`."""

from typing import Any

import click

from ontobridge.cli.options import FILE, list_option, output_option, predicate_option
from ontobridge.cli.output import show_rules
from ontobridge.cli.task_options import data_options, sides


def _measure_names(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    from ontobridge.toolkit.mining.measures import MEASURES

    return [name for name in MEASURES if name.startswith(start)]


@click.command()
@sides
@click.option(
    "--measure",
    metavar="NAME",
    shell_complete=_measure_names,
    help="Rank by this; see `ontobridge measures`.  [default: affinity]",
)
@click.option("--top", type=int, metavar="K", help="Give the best K rules.  [default: 100]")
@click.option("--all", "everything", is_flag=True, help="Give every rule.")
@click.option("--unsorted", is_flag=True, help="With --all: stream the rules without ranking.")
@output_option("tsv, csv, json, parquet, xlsx, sssom.tsv, rdf or html")
@predicate_option
@click.option("--save", metavar="RUN", help="With --db: also write the rules back as this run.")
@click.option("--prune", metavar="grp|gcc|aroma", help="Drop redundant rules by this method.")
@click.option("--prune-threshold", type=float, help="GRP's factor (1.1) or GCC's confidence (0.3).")
@click.option(
    "--collapse", is_flag=True, help="Of nested rules on the same objects, keep the most specific."
)
@click.option(
    "--per-antecedent", type=int, metavar="M", help="Keep the best M rules of each antecedent."
)
@click.option("--min-count", type=int, metavar="N", help="The least objects behind a rule.")
@click.option("--min-objects", type=int, metavar="N", help="The least objects of each concept.")
@click.option("--max-q", type=float, metavar="Q", help="Keep rules with a q-value up to Q.")
@click.option("--q-values", is_flag=True, help="Add Benjamini-Hochberg q-values.")
@list_option("--extra-measure", "extra_measures", metavar="NAMES", help="Add these as columns.")
@click.option("--antecedents", type=FILE, help="Mine only the left concepts in this list.")
@click.option("--consequents", type=FILE, help="Mine only the right concepts in this list.")
@data_options
def mine(everything: bool, unsorted: bool, **given: Any) -> None:
    """Rank the rules that link concepts of LEFT to concepts of RIGHT.

    \b
    Examples:
      ontobridge mine go.obo hp.obo -a human.gaf -b genes_to_phenotype.txt
      ontobridge mine --db go hpo --collapse --top 1000 --save phenotypes
    """
    from ontobridge.api.mining import Mining

    if everything and given["top"] is not None:
        raise click.UsageError("Give either --top or --all.")
    left, right, a, b = map(given.pop, ("left", "right", "a", "b"))
    options = {name: value for name, value in given.items() if value is not None}
    options |= {"sort": not unsorted} | ({"top": None} if everything else {})
    mining = Mining(left, right, a, b, options)
    if mining.output:
        mining.write(mining.frames())
    else:
        show_rules(mining.frames())
