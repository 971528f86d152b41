"""All that a command writes: the result, progress on a terminal, and errors with their exit codes."""

import functools
import io
import json
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import click

from consensus.cli.publishing import Publication
from consensus.core.deadline import interruptible
from consensus.core.errors import ConsensusError, InfeasibleError, InputError, OutOfTimeError
from consensus.core.names import many
from consensus.core.notes import significant
from consensus.core.options import as_flags
from consensus.core.progress import Progress, watch
from consensus.report.kinds import Shown, private_options
from consensus.report.layout import harmless
from consensus.report.text import as_text

if TYPE_CHECKING:
    from rich.status import Status

VIOLATION, BAD_INPUT, OUT_OF_TIME, INTERRUPTED = 1, 2, 3, 130
_QUIET_SECONDS = 0.3  # a search shorter than this shows no progress


class Output:
    def __init__(self, as_json: bool, reading: Mapping[str, object]) -> None:
        self.as_json, self.reading = as_json, reading
        self.width = shutil.get_terminal_size((100, 0)).columns
        self.publication = Publication.asked()
        self._status: Status | None = None
        self._started = time.monotonic()

    def result(self, result: Shown, *studies: Shown) -> None:
        """Print first, so that a file that cannot be written does not lose the count."""
        self.reading = {**self.reading, **private_options(result)}
        try:
            if self.as_json:
                self.json(functools.reduce(_joined, (each.to_dict() for each in [result, *studies])))
            else:
                self.text(as_text(result, self.width, studies))
        finally:  # nor does a closed pipe lose the files
            told = self.publication.write(result, studies)
        for text in told:
            click.echo(harmless(text), err=True)

    def text(self, text: str) -> None:
        self.end_progress()
        if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the console lacks must not lose the count
            sys.stdout.reconfigure(errors="backslashreplace")
        echo(text)

    def json(self, keys: dict[str, Any]) -> None:
        self.text(json.dumps(keys | {"options": {**self.reading, **keys["options"]}}))
        for note in keys["notes"]:
            click.echo(f"Note: {harmless(note['text'])}", err=True)

    def progress(self, progress: Progress) -> None:
        text = f"{progress.task}…"
        if progress.best is not None and progress.bound is not None:
            if time.monotonic() < self._started + _QUIET_SECONDS:
                return
            best, bound = significant(progress.best), significant(progress.bound)
            text += f" best {best}, bound {bound} (Ctrl-C keeps the best)"
        if self._status is None:
            from rich.console import Console

            self._status = Console(stderr=True, highlight=False).status(text)
            self._status.start()
        elif text != self._status.status:
            self._status.update(text)

    def end_progress(self) -> None:
        if self._status is not None:
            self._status.stop()


def echo(message: str | bytes, *, newline: bool = True) -> None:
    """Print, with one clear error if standard output is full."""
    try:
        click.echo(message, nl=newline)
    except BrokenPipeError:  # the reader has had enough, and click ends quietly
        raise
    except OSError as error:
        with suppress(OSError):  # or Python tries the rest again as it exits
            sys.stdout.close()
        problem = f"cannot be written ({error.strerror})"
        raise InputError(problem, "What was written is incomplete.", "standard output") from None


def _joined(keys: dict[str, Any], study: dict[str, Any]) -> dict[str, Any]:
    notes = keys["notes"] + [note for note in study["notes"] if note not in keys["notes"]]
    return keys | study | {"notes": notes, "options": keys["options"] | study["options"]}


def _point_to_the_right_command() -> None:
    from consensus.cli.misplaced import hint

    context = click.get_current_context()
    paths = many(context.params.get("files") or context.params.get("file"))
    text = hint(context.command.name or "", paths[0]) if paths else None
    if text:
        click.echo(text, err=True)


@contextmanager
def running(as_json: bool, reading: Mapping[str, object]) -> Iterator[Output]:
    output = Output(as_json, reading)
    try:
        try:
            with (
                as_flags(),
                interruptible(),
                watch(output.progress if sys.stderr.isatty() else lambda _: None),
            ):
                output.publication.check()
                yield output
        finally:
            output.end_progress()
    except ConsensusError as error:
        click.echo(f"Error: {harmless(str(error))}", err=True)
        if isinstance(error, InputError):
            _point_to_the_right_command()
        sys.exit({InfeasibleError: VIOLATION, OutOfTimeError: OUT_OF_TIME}.get(type(error), BAD_INPUT))
    except MemoryError:
        click.echo("Error: there is not enough memory. `consensus rules` has each rule's cost.", err=True)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        sys.exit(INTERRUPTED)
