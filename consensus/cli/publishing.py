"""--report, --csv and --publish: the files that a command leaves beside what it prints."""

import datetime
import os
import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import click

from consensus.cli.options import Command, together
from consensus.core.errors import InputError
from consensus.core.options import option
from consensus.formats.source import STANDARD_STREAM, FilePath, blamed, is_input
from consensus.report.kinds import Shown, private_options

_KEY = "consensus.publishing"
# The parameters that name files to keep.
_INPUTS = ("file", "files", "candidates", "weights", "roll", "ranking", "out", "history", "users")
_NOT_REPEATED = ("as_json", "workers", "scheduler")  # they change no outcome


def _remember(context: click.Context, parameter: click.Parameter, value: object) -> None:
    context.meta.setdefault(_KEY, {})[parameter.name] = value


def _option(*names: str, **settings: Any) -> Callable[[Command], Command]:
    """The command's Output acts on it, so the command takes no parameter for it."""
    return click.option(*names, expose_value=False, callback=_remember, **settings)


reporting = together(
    _option("--report", metavar="FILE", help="Also write an HTML page to share or print."),
    _option("--title", metavar="TEXT", help="The page's title."),
    _option("--csv", metavar="FILE", help="Also write the outcome for a spreadsheet."),
    _option("--force", is_flag=True, help="Let --report or --csv replace a file that they did not write."),
)
# For a command that decides, and has a module in consensus.publishing.pieces.
publishing = together(
    _option(
        "--publish", metavar="FOLDER", help="Also write a folder from which anyone can repeat the count."
    ),
    _option("--date", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="The page's date."),
    reporting,
)


class Publication(NamedTuple):
    report: str | None = None
    csv: str | None = None
    publish: str | None = None
    title: str | None = None
    date: datetime.datetime | None = None
    force: bool = False

    @classmethod
    def asked(cls) -> "Publication":
        """What the running command was asked to write."""
        return cls(**click.get_current_context().meta.get(_KEY, {}))

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.report, self.csv, self.publish) if path is not None]

    def check(self, other_inputs: Iterable[FilePath] = ()) -> None:
        """Refuse before the count what could not, or should not, be written after it."""
        given = click.get_current_context().params
        kept = [*(path for key in _INPUTS for path in _values(given.get(key))), *map(str, other_inputs)]
        if (self.title or self.date) and self.report is None and self.publish is None:
            remedy = f"Add {option('report')} or {option('publish')}, or leave it out."
            raise InputError(f"{option('title' if self.title else 'date')} is for a page", remedy)
        if not self.paths:  # most runs write nothing, and need not wait for the writers to load
            return
        from consensus.report.html import is_page
        from consensus.report.spreadsheet import is_spreadsheet

        if self.publish is not None:
            from consensus.publishing.writing import check_folder

            check_folder(self.publish)
            if inside := [
                path for path in [*kept, self.report, self.csv] if path and _is_under(path, self.publish)
            ]:
                raise InputError(
                    "this is inside the folder to publish", "Publish to another folder.", inside[0]
                )
        for path, is_ours in [(self.report, is_page), (self.csv, is_spreadsheet)]:
            if path is not None:
                # A file in a folder of ballots is an input too, unless this wrote it.
                if os.path.isfile(path) and not is_ours(_first_line(path)):
                    kept += [path for folder in kept if _is_under(path, folder)]
                check_writable(path, kept, (lambda _: True) if self.force else is_ours)
                kept.append(path)

    def write(self, result: Shown, studies: Sequence[Shown]) -> list[str]:
        """Returns what to tell the user of each."""
        if not self.paths:
            return []
        from consensus.report.html import Repeat, page_of
        from consensus.report.spreadsheet import as_csv, csv_bytes

        self.check()
        date = self.date and self.date.date()
        if self.csv is not None:
            save(self.csv, csv_bytes(as_csv(result, studies)))
        if self.report is not None:
            results = [result, *studies]
            save(
                self.report, page_of(results, Repeat.of(results, _command(result)), self.title, date).encode()
            )
        told = [f"Wrote {path}." for path in (self.report, self.csv) if path is not None]
        if self.publish is not None:
            from consensus.publishing.writing import publish

            sha256 = publish(result, self.publish, title=self.title, date=date)
            told.append(
                f"Published {self.publish}. The SHA-256 of its result.json, to announce, is {sha256}."
            )
        return told


def check_writable(path: str, kept: Iterable[str], is_ours: Callable[[str], bool]) -> None:
    """A file may be new or empty, or one whose first line `is_ours`, but never one of those `kept`."""
    target = os.path.realpath(path)
    with blamed(path):
        if path == STANDARD_STREAM or (os.path.exists(target) and not os.path.isfile(target)):
            raise InputError("this is not a file", "Name a file to write.")
        if is_input(target, kept):
            raise InputError("the command already uses this file", "Choose another name.")
        if not os.access(os.path.dirname(target), os.W_OK):
            raise InputError("cannot be written", "Check that its folder exists and may be changed.")
        if os.path.exists(target) and os.path.getsize(target) and not is_ours(_first_line(target)):
            raise InputError("the file exists", "Choose another name, or replace it with --force.")


def save(path: str, data: bytes) -> None:
    from consensus.formats.writing import replace_file

    with blamed(path):
        replace_file(os.path.realpath(path), data)


def _is_under(path: str, folder: str) -> bool:
    return os.path.realpath(path).startswith(os.path.join(os.path.realpath(folder), ""))


def _first_line(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.readline(2**20)
    except OSError:
        return ""


def _values(given: object) -> list[str]:
    return [] if given is None else list(map(str, given if isinstance(given, tuple) else [given]))


def _command(result: Shown) -> str:
    """The running command as it could be typed again, without the options that only say where it goes."""
    context = click.get_current_context()
    given = {**context.params, **private_options(result)}
    arguments, options = list[str](), list[str]()
    for parameter in context.command.params:
        name = parameter.name or ""
        typed = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        for value in _values(given.get(name)) if typed and name not in _NOT_REPEATED else ():
            if isinstance(parameter, click.Option):
                options += [parameter.opts[0]] if parameter.is_flag else [parameter.opts[0], value]
            else:
                arguments.append(f"./{value}" if value.startswith("-") and value[1:] else value)
    return " ".join(map(_quoted, ["consensus", context.command.name or "", *arguments, *options]))


def _quoted(word: str) -> str:
    r"""A word for a shell. One that a page could not show as it is, such as a tab, is written in escapes.

    >>> print(_quoted("a b.csv"), _quoted("a\tb.csv"))
    'a b.csv' $'a\x09b.csv'
    """
    if word.isprintable() and "  " not in word:
        return shlex.quote(word)
    escaped = (
        sign
        if sign.isprintable() and sign not in " \\'"
        else "".join(f"\\x{byte:02x}" for byte in os.fsencode(sign))
        for sign in word
    )
    return f"$'{''.join(escaped)}'"
