"""A file as text, with what it takes to blame it for an error."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from consensus.errors import InputError
from consensus.notes import Note

FilePath: TypeAlias = str | os.PathLike[str]

MOST_BYTES = 2**31
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    sha256: str
    notes: tuple[Note, ...] = ()

    @classmethod
    def load(cls, path: FilePath, encoding: str | None = None) -> "Source":
        import chardet

        name = os.fspath(path)
        try:
            if os.path.getsize(name) > MOST_BYTES:
                raise InputError(f"the file is over {MOST_BYTES >> 30} GiB", "Merge equal ballots.", name)
            with open(name, "rb") as file:
                data = file.read()
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror})", "Check the path.", name) from None
        encoding = (
            encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
        )
        if encoding is None:
            raise InputError("this is not a text file", "Save it as text, or name its --encoding.", name)
        try:
            text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
        except (UnicodeError, LookupError):
            raise InputError(f"cannot be read as {encoding}", "Name the right --encoding.", name) from None
        if not text or text.isspace():
            raise InputError("the file is empty", "Check that it was saved or downloaded whole.", name)
        usual = encoding.lower().startswith("utf-8") or data.isascii()
        notes = () if usual else (Note("encoding", f"{os.path.basename(name)} was read as {encoding}."),)
        return cls(name, text, hashlib.sha256(data).hexdigest(), notes)

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    @contextmanager
    def blamed(self, line: int | None = None) -> Iterator[None]:
        """Input errors inside this block name this file, and this line unless they have their own."""
        try:
            yield
        except InputError as error:
            raise InputError(
                error.problem, error.remedy, error.file or self.name, error.line or line
            ) from None
