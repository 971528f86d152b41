"""`--rule module:function`. Only the command imports a rule by name; the library takes the function."""

import functools
import importlib
import os
import re
import sys

from consensus.core.errors import InputError
from consensus.run.asking import RuleSpec, own_rule
from consensus.run.catalog import RULES, look_up

_PLACE = re.compile(r"(?P<module>[^\W\d][\w.]*):(?P<function>[^\W\d][\w.]*)")


def resolved(rule: RuleSpec) -> RuleSpec:
    """The user's function, if the text names one and no rule of the catalog. Otherwise the rule as it is."""
    place = _PLACE.fullmatch(rule) if isinstance(rule, str) else None
    if place is None or _is_in_catalog(place["module"]):
        return rule
    name = place["module"].removesuffix(".py")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # last, so that no file here can stand in for a library
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name is None or not f"{name}.".startswith(f"{error.name}."):
            raise
        raise InputError(f"there is no rule or module '{name}'", f"Put {name}.py in this folder.") from None
    try:
        function = functools.reduce(getattr, place["function"].split("."), module)
    except AttributeError:
        function = None
    if not callable(function):
        raise InputError(f"{name} has no function '{place['function']}'", "Check its spelling.")
    return own_rule(f"{name}:{place['function']}", function)


def _is_in_catalog(name: str) -> bool:
    try:
        look_up(name, RULES.values(), "rule")
    except InputError:
        return False
    return True
