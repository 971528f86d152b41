"""Exact, checked and fast rank aggregation, multi-winner voting and fair selection."""

import importlib
from typing import Any

import lazy_loader

# The names are in __init__.pyi. Each is imported when first used, so that a command waits for no others.
_imported, _, _IMPORTED = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name in _IMPORTED:
        value = _imported(name)
    elif name == "__all__":
        value = sorted([*_IMPORTED, *_rules().NAMED])
    elif not name.startswith("_") and name in _rules().NAMED:
        value = _rules().as_function(name)
    else:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))


def _rules() -> Any:
    """The module that makes a function, such as `pav`, of each rule in the catalog."""
    return importlib.import_module(f"{__name__}.run.functions")
