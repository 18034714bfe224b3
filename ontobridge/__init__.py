"""Find, rank and explore the links between two ontologies.

The names listed here are the whole public interface. They are imported on first use, so that
the command line starts quickly.
"""

from importlib import import_module
from typing import Any

from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.version import __version__

_HOMES = {
    "Annotations": "toolkit.annotations",
    "Store": "api.store",
    "Taxonomy": "toolkit.taxonomy",
    "annotate": "api.annotation",
    "benchmark": "api.benchmarking",
    "browser_link": "api.server",
    "compare": "api.comparison",
    "connect": "api.store",
    "convert": "api.writing",
    "demo": "api.demo",
    "evaluate": "api.evaluation",
    "explain": "api.explanation",
    "learn": "api.learning",
    "measures": "api.mining",
    "mine": "api.mining",
    "mine_batches": "api.mining",
    "read_annotations": "api.reading",
    "read_taxonomy": "api.reading",
    "relate": "api.relation",
    "server_status": "api.server",
    "start_server": "api.server",
    "stop_server": "api.server",
    "write": "api.writing",
}

__all__ = ["OntobridgeError", "__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontobridge' has no attribute {name!r}")
    return getattr(import_module(f"ontobridge.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
