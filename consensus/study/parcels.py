"""Files sent to a worker as bytes, so that it need not share a file system with the client."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from consensus.core.errors import InputError
from consensus.formats import read
from consensus.formats.source import Contents, FilePath
from consensus.profile import Profile

_FILE_OPTIONS = ("candidates", "weights")


class Parcel(NamedTuple):
    name: str
    data: bytes

    @classmethod
    def of(cls, path: FilePath) -> "Parcel":
        return cls(*Contents.of(path)[:2])


def packed(reading: Mapping[str, Any]) -> dict[str, Any]:
    """The options for `read` that were given, with a parcel for each that names a file."""
    given = {key: value for key, value in reading.items() if value not in (None, ())}
    return {key: Parcel.of(value) if key in _FILE_OPTIONS else value for key, value in given.items()}


def unpacked(ballots: Parcel, reading: Mapping[str, Any]) -> Profile:
    """The election, with notes and errors that name the files as the client does."""
    import tempfile

    names: dict[str, str] = {}

    def at_home(text: str) -> str:
        for path, name in names.items():
            text = text.replace(path, name)
        return text

    with tempfile.TemporaryDirectory() as folder:
        arguments = {**reading, "path": ballots}
        for key, parcel in arguments.items():
            if isinstance(parcel, Parcel):
                os.mkdir(own_folder := os.path.join(folder, key))
                arguments[key] = path = os.path.join(own_folder, os.path.basename(parcel.name))
                names[path] = parcel.name
                with open(path, "wb") as file:
                    file.write(parcel.data)
        try:
            profile = read(**arguments)
        except InputError as error:
            file_name = at_home(error.file) if error.file else ballots.name
            raise InputError(at_home(error.problem), at_home(error.remedy), file_name, error.line) from None
    return profile.with_notes(n._replace(text=at_home(n.text)) for n in profile.notes)
