"""The report of learned hierarchies against a reference."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ontobridge.exports.report.charts import Axis, Chart, Line
from ontobridge.exports.report.page import write_page
from ontobridge.toolkit.evaluation.comparison import Comparison
from ontobridge.toolkit.evaluation.taxonomic import RECOMMENDED


class Sweep(NamedTuple):
    hierarchy: str
    chart: Chart
    series: dict[str, str]  # column -> its name in the legend
    rows: pd.DataFrame


def write_comparison(result: Comparison, path: Path) -> None:
    measures = [key.removeprefix("TP_") for key in result.scores if key.startswith("TP_")]
    write_page(
        "comparison",
        path,
        result.provenance,
        reference=result.reference,
        scores=result.scores.to_dict("records"),
        control=result.control,
        recommended=[name for name in RECOMMENDED if name in measures],
        others=[name for name in measures if name not in RECOMMENDED],
        structure=result.structure.to_dict("records"),
        swept=measures[:1],
        sweeps=[] if result.sweep is None else list(_sweeps(result.sweep, measures[:1])),
        worst=None if result.worst is None else result.worst.to_dict("records"),
    )


def _sweeps(sweep: pd.DataFrame, measures: list[str]) -> Iterator[Sweep]:
    series = {"edge_f1": "Edges, overall", "edge_precision": "Edges right"}
    series["edge_recall"] = "Edges found"
    for name in measures:
        series |= {f"TF'_{name}": "Relatives, with terms", f"TF_{name}": "Relatives, overall"}
    for hierarchy, rows in sweep.groupby("hierarchy", sort=False):
        if len(rows.drop(columns="threshold").drop_duplicates()) == 1:
            continue  # It has no confidences.
        lines = [
            Line(f"curve colour-{number}", rows["threshold"], 100 * rows[column])
            for number, column in enumerate(series)
        ]
        chart = Chart(
            f"Scores of {hierarchy} by threshold. The table that follows has the figures.",
            Axis("Least confidence of an edge", 0, 1, whole=False),
            Axis("Score, in percent", 0, 100),
            lines,
        )
        yield Sweep(hierarchy, chart, series, rows)
