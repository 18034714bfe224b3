"""For the manual's API page: show a default by its value, `top=100`, and not as `Selection.top`."""

from importlib import import_module

import griffe


class RealDefaults(griffe.Extension):
    def on_function_instance(self, *, func, **others):
        if func.module.path.startswith("ontobridge.api."):
            for parameter in func.parameters:
                if isinstance(parameter.default, griffe.ExprAttribute | griffe.ExprName):
                    first, *rest = str(parameter.default).split(".")
                    value = getattr(import_module(func.module.path), first)
                    for name in rest:
                        value = getattr(value, name)
                    parameter.default = repr(value)
