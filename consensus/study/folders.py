"""The files that a study is over."""

import os
from collections.abc import Iterable, Iterator

from consensus.core.errors import InputError
from consensus.core.notes import Note, listed
from consensus.formats.source import STANDARD_STREAM, FilePath

# What lies beside ballots in a folder. Any other file is read, and gives a row even if it is not ballots.
_NOT_BALLOTS = (".md", ".json", ".jsonl", ".ndjson", ".html", ".pdf", ".png", ".svg", ".dat", ".log", ".py")


def gathered(paths: Iterable[FilePath], but: Iterable[FilePath]) -> tuple[list[str], tuple[Note, ...]]:
    """The files named and those under the folders named, each once, and a note of any passed over."""
    seen, files, passed = {os.path.realpath(path) for path in but}, [], []
    for path in (os.fspath(given) for given in paths):
        is_folder = os.path.isdir(path)
        if path == STANDARD_STREAM or (os.path.exists(path) and not is_folder and not os.path.isfile(path)):
            raise InputError("a study cannot read from a pipe", "Save the ballots in a file.", path)
        for file in _under(path) if is_folder else [path]:
            if is_folder and file.lower().endswith(_NOT_BALLOTS):
                passed += [] if os.path.realpath(file) in seen else [os.path.basename(file)]
            elif (real := os.path.realpath(file)) not in seen:
                seen.add(real)
                files.append(file)
    if not files:
        raise InputError("there are no files of ballots", "Name some, or a folder that holds them.")
    if not passed:
        return files, ()
    return files, (Note("passed-over", f"Passed over as not ballots: {listed(passed)}."),)


def _under(folder: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot be read ({error.strerror})", "Check the folder.", error.filename)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (os.path.join(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(os.path.isfile, paths)
