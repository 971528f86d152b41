"""Options that several commands share."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import click

from consensus.core.deadline import DEFAULT_TIME_LIMIT

Command: TypeAlias = Callable[..., Any]


def together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(
        lambda inner, decorate: decorate(inner), reversed(decorators), command
    )


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
time_limit = click.option(
    "--time-limit",
    type=float,
    default=DEFAULT_TIME_LIMIT,
    metavar="SECONDS",
    help=f"After this long, or on Ctrl-C, give the best so far.  [default: {DEFAULT_TIME_LIMIT:g}]",
)


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value not in (None, ())}
