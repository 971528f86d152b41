"""How a part of a result is typed when the caller knows whether it is there."""

from typing import Any, TypeAlias

# `Fairness | MaybeNone` is None unless fairness was asked for. A caller who did ask can use it with no test
# for None, and a misspelt attribute is still reported. The standard library's stubs do the same.
MaybeNone: TypeAlias = Any
