"""The kinds of report, under the names that the registry of formats looks for."""

from ontobridge.exports.mappings.settings import check_options
from ontobridge.exports.report.benchmark import write_benchmark
from ontobridge.exports.report.comparison import write_comparison
from ontobridge.exports.report.rules import write_rules

__all__ = ["check_options", "write_benchmark", "write_comparison", "write_rules"]
