"""Find, rank and explore the links between two ontologies.

The names in `__init__.pyi` are the whole public interface. They are imported on first use, so
that the command line starts quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
