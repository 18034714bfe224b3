"""JSON that every parser accepts."""

import json
import math
import os
from collections.abc import Mapping

import numpy as np
import pandas as pd


def to_json(value: object, *, indent: int | None = 2) -> str:
    """NaN becomes null, and infinities the strings "Infinity" and "-Infinity"."""
    return json.dumps(_plain(value), indent=indent, ensure_ascii=False, allow_nan=False)


def _plain(value: object) -> object:
    if isinstance(value, str | int) or value is None:
        return value
    if isinstance(value, float):
        if math.isinf(value):
            return "Infinity" if value > 0 else "-Infinity"
        return None if math.isnan(value) else value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return _plain(sorted(value))
    if isinstance(value, pd.DataFrame):
        return _plain(value.to_dict("records"))
    if isinstance(value, np.generic | np.ndarray | pd.Series):
        return _plain(value.tolist())
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return None if pd.isna(value) else str(value)
