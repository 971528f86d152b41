"""`by=`, with which `rank`, `elect` and `shortlist` give an outcome for each value of a table's column."""

import functools
import inspect
import pkgutil
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypeVar, cast, overload

from consensus.core.errors import InputError
from consensus.core.options import option

if TYPE_CHECKING:
    from consensus.results.by import Outcomes

Arguments = ParamSpec("Arguments")
Single = TypeVar("Single", covariant=True)


class Splittable(Protocol[Arguments, Single]):
    @overload
    def __call__(self, *args: Arguments.args, **options: Arguments.kwargs) -> Single: ...
    @overload
    def __call__(self, table: object, /, *args: object, by: str, **options: object) -> "Outcomes": ...


def takes_by(source: str) -> Callable[[Callable[Arguments, Single]], Splittable[Arguments, Single]]:
    """Give a function the keyword `by`. With it, the call goes to `source`, which is imported only then."""

    def decorate(function: Callable[Arguments, Single]) -> Splittable[Arguments, Single]:
        signature = inspect.signature(function)
        table, *_, last = parameters = list(signature.parameters.values())

        @functools.wraps(function)
        def call(*args: Any, by: str | None = None, **options: Any) -> Any:
            if by is None:
                return function(*args, **options)
            if table.name in options:
                args = (options.pop(table.name),)
            return pkgutil.resolve_name(f"consensus.run.by.{source}")(*args, by=by, **options)

        by = inspect.Parameter("by", inspect.Parameter.KEYWORD_ONLY, default=None)
        parameters.insert(parameters.index(last), by)
        vars(call)["__signature__"] = signature.replace(parameters=parameters)
        return cast(Splittable[Arguments, Single], call)

    return decorate


def refuse_beside_by(options: dict[str, Any], keys: Iterable[str]) -> None:
    """Take out the options that are only for a single outcome. None of them may be set."""
    for key in keys:
        if options.pop(key, None):
            raise InputError(f"{option(key)} does not go with {option('by')}", "Leave out one of them.")
