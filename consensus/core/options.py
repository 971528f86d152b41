"""Naming an option in a message. The library writes `seats=`, and the command writes `-k`."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from consensus.core.errors import InputError

# Any other keyword becomes its flag by taking dashes for its underscores.
_FLAGS = {
    "aliases": "--alias",
    "all_tied": "--all",
    "attributes": "--attribute",
    "axioms": "--axiom",
    "caps": "--cap",
    "columns": "--column",
    "k": "-k",
    "limits": "--limit",
    "mediators": "--mediator",
    "overwrite": "--force",
    "probabilities": "--probability",
    "quota_table": "--quotas",
    "quotas": "--quota",
    "rules": "--rule",
    "seats": "-k",
    "targets": "--target",
}

_in_command: ContextVar[bool] = ContextVar("in_command", default=False)


def option(keyword: str, value: object = None) -> str:
    """An option, with any value, as the reader of a message would type it.

    Call it when the message is made, and never at import, since the spelling depends on the caller.

    >>> option("seats"), option("tie_break", "random:7")
    ('seats=', "tie_break='random:7'")
    >>> with as_flags():
    ...     option("seats"), option("quotas", "gender=F >= 2"), option("all_tied", True)
    ('-k', "--quota 'gender=F >= 2'", '--all')
    """
    if not in_command():
        return f"{keyword}=" if value is None else f"{keyword}={value!r}"
    flag = _FLAGS.get(keyword, f"--{keyword.replace('_', '-')}")
    if value is None or value is True:
        return flag
    values = value if isinstance(value, list | tuple) else [value]
    return " ".join(f"{flag} {shlex.quote(str(each))}" for each in values)


def refuse_unused(user: str, /, **options: object) -> None:
    """Refuse any of the options that is set, since the `user` would seem to honour it."""
    for keyword, value in options.items():
        if value:
            raise InputError(f"{user} has no use for {option(keyword)}", "Leave it out.")


def in_command() -> bool:
    """Whether messages are for someone who typed a command, and not for a program."""
    return _in_command.get()


@contextmanager
def as_flags(wanted: bool = True) -> Iterator[None]:
    """Inside this block, messages spell options as the command does."""
    token = _in_command.set(wanted)
    try:
        yield
    finally:
        _in_command.reset(token)
