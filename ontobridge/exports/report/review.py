"""What a page needs to keep verdicts, and to save them as SSSOM."""

from hashlib import sha256

import pandas as pd

from ontobridge.exports.mappings.sssom import page_terms
from ontobridge.exports.options import OutputOptions
from ontobridge.exports.report.hierarchies import Side


def review_data(
    rules: pd.DataFrame, sides: list[Side], options: OutputOptions
) -> dict[str, object]:
    """Reports on the same two taxonomies have the same `key`, and so share their verdicts."""
    taxonomies = " ".join(side.taxonomy.fingerprint for side in sides)
    return page_terms(rules, options) | {
        "key": sha256(taxonomies.encode()).hexdigest()[:12],
        "rejected": rules.attrs.get("rejected", []),
    }
