"""--by and --out, with which a command gives an outcome for each value of a column, or each TREC query."""

import functools
import os
import re
from collections.abc import Callable
from typing import Any

import click

from consensus.cli.options import Command, together
from consensus.cli.output import Output
from consensus.cli.own_rules import resolved
from consensus.cli.publishing import check_writable, save
from consensus.cli.study_options import Asked
from consensus.core.errors import InputError
from consensus.formats import trec
from consensus.report.layout import harmless
from consensus.run.splitting import refuse_beside_by

_ONLY_FOR_ONE = ("stability", "samples", "top", "frontier", "motion", "publish")
_PACKED_RUN = re.compile(r".*\.(run|trec)\.(gz|bz2|xz|zip)", re.IGNORECASE)
_FIRST_BYTES = 4096


def splitting(function: Callable[[], Callable[..., Any]]) -> Callable[[Command], Command]:
    """Give a command both options. `function` gives the library's function that then does its work."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(files: tuple[str, ...], reading: dict[str, Any], output: Output, **options: Any) -> None:
            by, out = options.pop("by", None), options.pop("out", None)
            if by is None and _is_run(files[0]):
                by = "query"
            if by is not None:
                _split(functools.partial(function(), files, by=by, **reading), output, out, options)
            elif out is not None:
                raise InputError("--out goes with --by, or with TREC runs", "For one outcome, use --csv.")
            else:
                command(files, reading, output, **options)

        return together(
            click.option(
                "--by",
                metavar="COLUMN",
                help="Give an outcome for each value of this column, such as each query.",
            ),
            click.option(
                "--out", metavar="FILE", help="With --by: write them all, as .csv, .parquet or .run."
            ),
        )(run)

    return decorate


def _is_run(path: str) -> bool:
    """A pipe can be read only once, so only a file is looked at. A packed one is known by its name."""
    try:
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as file:
            head = file.read(_FIRST_BYTES)
    except OSError:
        return False
    return trec.recognises(head.decode("utf-8-sig", "replace")) or bool(_PACKED_RUN.fullmatch(path))


def _split(count: Callable[..., Any], output: Output, out: str | None, options: dict[str, Any]) -> None:
    from consensus.report.long_table import is_long_table, kind_of, long_table

    options["publish"] = output.publication.publish
    refuse_beside_by(options, _ONLY_FOR_ONE)
    if out is not None:
        kind_of(out)
        inputs = click.get_current_context().params
        kept = [
            *inputs["files"],
            *filter(None, map(inputs.get, ("candidates", "roll", "weights"))),
            *output.publication.paths,
        ]
        check_writable(out, kept, lambda line: output.publication.force or is_long_table(out, line))
    if (
        "rule" in options
        and ":" in options["rule"]
        and click.get_current_context().command.name != "shortlist"
    ):
        options["rule"] = resolved(options["rule"])
    sharing: dict[str, Any] = {key: options.pop(key) for key in ("workers", "scheduler") if key in options}
    with Asked({"time_limit": None, **sharing}, shares_work=True).executor() as executor:
        result = count(executor=executor, **options)
    try:
        output.result(result)
    finally:  # a closed pipe must not lose the file
        if out is not None:
            data, notes = long_table(result, kind_of(out))
            save(out, data)
            for line in [f"Wrote {harmless(out)}.", *(note.text for note in notes)]:
                click.echo(line, err=True)
