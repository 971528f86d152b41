"""Writing a published folder, whole or not at all."""

import dataclasses
import datetime
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from consensus.core.errors import InputError
from consensus.core.options import as_flags, option
from consensus.formats.source import FilePath, blamed, digest
from consensus.publishing.pieces import kind_of, piece_named
from consensus.publishing.recipe import FORMAT, PAGE, RECORD, Recipe, reported
from consensus.report.html import Repeat, page_of
from consensus.report.kinds import Shown
from consensus.results import Result
from consensus.results.meeting import Contest, Meeting


def publish(
    result: Shown, folder: FilePath, *, title: str | None = None, date: datetime.date | None = None
) -> str:
    """Write a folder from which anyone can repeat a count, and return the SHA-256 of its result.json.

    It has a page, the result, the merged ballots, and only those attributes that a constraint used.

    Args:
        result: A decision, or a meeting.
        folder: Where to write. It must be new, empty, or one that was published before.
        title: The page's title; by default, the election's or the meeting's.
        date: The date on the page; by default, the meeting's.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = publish(cs.elect("elections/club.blt"), folder)
    ...     sorted(os.listdir(folder))
    ['ballots.blt', 'index.html', 'result.json']
    """
    check_folder(folder)
    with _replacing(Path(os.path.realpath(folder)), os.fspath(folder)) as draft, as_flags():
        shown: Result | Meeting
        if isinstance(result, Meeting):
            title, date = title or result.title, date or result.date
            shown, keys, recipes = _meeting(dataclasses.replace(result, title=title, date=date), draft)
        else:
            shown, recipe = _repeatable(result, draft, prefix="")
            keys, recipes = shown.to_dict() | {"repeat": recipe._asdict()}, [recipe]
        sums = _checksums(draft)
        repeat = Repeat(["consensus check .", *(recipe.command for recipe in recipes)], sums, in_folder=True)
        (draft / PAGE).write_bytes(page_of([shown], repeat, title, date).encode())
        heading = {"format": FORMAT, "title": title, "date": date and date.isoformat()}
        record = (json.dumps(heading | keys | {"files": _checksums(draft)}, indent=1) + "\n").encode()
        (draft / RECORD).write_bytes(record)
    return digest(record)


def check_folder(folder: FilePath) -> None:
    """Refuse a folder that cannot be written, or that holds anything but an earlier publication."""
    target = Path(os.path.realpath(folder))
    with blamed(os.fspath(folder)):
        if not os.access(target.parent, os.W_OK):
            raise InputError("cannot be written", "Check that the folder above it exists and may be changed.")
        if target.exists() and not target.is_dir():
            raise InputError("this is a file", "Name a new folder.")
        if Path.cwd().is_relative_to(target):
            raise InputError("this is the folder that you are working in", "Name a new folder.")
        if target.exists() and not _holds_only_a_publication(target):
            raise InputError(
                "the folder holds other files, which would be lost", "Name a new or empty folder."
            )


def _holds_only_a_publication(folder: Path) -> bool:
    try:
        present = list(folder.iterdir())
        if not present:
            return True
        sums = json.loads((folder / RECORD).read_bytes())["files"]
        return all(path.name == RECORD or sums[path.name] == digest(path.read_bytes()) for path in present)
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _meeting(meeting: Meeting, draft: Path) -> tuple[Meeting, dict[str, Any], list[Recipe]]:
    contests, recipes = [], []
    for number, (question, result) in enumerate(meeting.contests, 1):
        public, recipe = _repeatable(result, draft, prefix=f"{number}-")
        contests.append(Contest(question, public))
        recipes.append(recipe)
    meeting = dataclasses.replace(meeting, contests=tuple(contests))
    keys = meeting.to_dict()
    for contest, recipe in zip(keys["contests"], recipes, strict=True):
        contest["repeat"] = recipe._asdict()
    return meeting, keys, recipes


def _repeatable(result: Any, draft: Path, prefix: str) -> tuple[Result, Recipe]:
    """Write the result's public inputs, and count them as a member would."""
    kind = kind_of(result)
    piece = piece_named(kind)
    files, options = piece.dossier(result)
    for file in files.values():
        (draft / f"{prefix}{file.name}").write_bytes(file.text.encode())
    names = {role: f"{prefix}{file.name}" for role, file in files.items()}
    recipe = Recipe(kind, names, json.loads(json.dumps(options)), reported(result.profile.provenance))
    public = recipe.recount(draft)
    first, again = result.to_dict(), public.to_dict()
    if changed := [key for key in piece.outcome if first.get(key) != again.get(key)]:
        raise InputError(
            f"a count from the files to be published gives another {changed[0]}",
            f"If a search was stopped early, raise {option('time_limit')}, or give {option('gap')}.",
        )
    return public, recipe


def _checksums(folder: Path) -> dict[str, str]:
    return {path.name: digest(path.read_bytes()) for path in sorted(folder.iterdir())}


@contextmanager
def _replacing(target: Path, name: str) -> Iterator[Path]:
    """A new folder beside the target, which takes its place only if the block succeeds."""
    draft = target.with_name(f".consensus-{os.urandom(6).hex()}")
    earlier = draft.with_name(f"{draft.name}-earlier")
    try:
        draft.mkdir()
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
            target.rename(earlier)
        draft.rename(target)
    except OSError as error:
        problem = f"cannot be written ({error.strerror})"
        raise InputError(problem, "Check the folder and its space.", name) from None
    finally:
        if earlier.exists() and not target.exists():
            earlier.rename(target)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(earlier, ignore_errors=True)
