"""Keyword options, as the public calls take and record them."""

import os
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd

from ontobridge.loaders.typed_tables import cell_text

Names = str | Sequence[str]


def as_list(names: Iterable[str] | None) -> list[str]:
    """One name or several. A number is read as it is in a table."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [] if names is None else [cell_text(names)]
    return list(map(cell_text, names))


def is_given(option: object) -> bool:
    """A repeatable flag that is not used arrives as an empty tuple."""
    return bool(option) if isinstance(option, list | tuple) else option is not None


def refuse_unknown(options: Mapping[str, Any], known: Iterable[str]) -> None:
    if unknown := options.keys() - known:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def for_taxonomies(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that `read_taxonomy` takes."""
    names = ("relations", "language", "break_cycles", "encoding")
    return {name: options[name] for name in names if options.get(name) is not None}


def recorded(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set and can change a result, as plain JSON values."""
    return {
        name: _plain(value)
        for name, value in options.items()
        if is_given(value) and value is not False and name not in ("threads", "scheduler", "counts")
    }


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Set):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple | range | np.ndarray | pd.Series | pd.Index):
        return [_plain(item) for item in value if pd.notna(item) is not False]
    return value if isinstance(value, str | int | float) else f"<{type(value).__name__}>"
