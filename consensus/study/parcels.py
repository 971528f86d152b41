"""Files sent to a worker as bytes, so that it need not share a file system with the client."""

import os
from collections.abc import Mapping
from typing import Any

from consensus.formats import read
from consensus.formats.source import Contents, FilePath, InMemory, blamed
from consensus.profile import Profile

_FILE_OPTIONS = ("candidates", "weights", "roll")


class Parcel(InMemory):
    @classmethod
    def of(cls, path: FilePath) -> "Parcel":
        return cls(*Contents.of(path)[:2])


def packed(reading: Mapping[str, Any]) -> dict[str, Any]:
    """The options for `read` that were given, with a parcel for each that names a file."""
    given = {key: value for key, value in reading.items() if value is not None and not _is_empty(value)}
    files = [key for key in _FILE_OPTIONS if isinstance(given.get(key), str | os.PathLike)]
    return given | {key: Parcel.of(given[key]) for key in files if (key, given[key]) != ("weights", "none")}


def _is_empty(value: object) -> bool:
    return isinstance(value, tuple) and not value


def unpacked(ballots: Parcel, reading: Mapping[str, Any]) -> Profile:
    """The election, read from memory, so that no copy of a voter's row is left on the worker."""
    with blamed(ballots.name):
        return read(ballots, **reading)
