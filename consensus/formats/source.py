"""A file as bytes and as text, with what it takes to blame it for an error."""

import hashlib
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from consensus.errors import InputError
from consensus.formats.privacy import redacted
from consensus.notes import Note

FilePath: TypeAlias = str | os.PathLike[str]

MOST_BYTES = 2**31
STANDARD_STREAM = "-"
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_LINE = re.compile(r"^.*$", re.MULTILINE)


@contextmanager
def blamed(file: str | None = None, line: int | None = None) -> Iterator[None]:
    """Input errors inside this block name this file and line, unless they have their own, and no voter."""
    try:
        yield
    except InputError as error:
        raise InputError(
            redacted(error.problem), redacted(error.remedy), error.file or file, error.line or line
        ) from None


def contents(path: FilePath) -> tuple[str, bytes]:
    """What to call a file, and its bytes. `-` is standard input."""
    name = os.fspath(path)
    too_large = InputError(f"the file is over {MOST_BYTES >> 30} GiB", "Merge equal ballots.", name)
    try:
        if name == STANDARD_STREAM:
            name, data = "standard input", sys.stdin.buffer.read()
        elif os.path.getsize(name) > MOST_BYTES:
            raise too_large
        else:
            with open(name, "rb") as file:
                data = file.read()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", name) from None
    if len(data) > MOST_BYTES:  # a pipe has no size until it is read
        raise too_large
    return name, data


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    sha256: str | None = None
    notes: tuple[Note, ...] = ()

    @classmethod
    def load(cls, path: FilePath, encoding: str | None = None) -> "Source":
        return cls.decoded(*contents(path), encoding)

    @classmethod
    def decoded(cls, name: str, data: bytes, encoding: str | None) -> "Source":
        import chardet

        encoding = (
            encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
        )
        if encoding is None:
            raise InputError("this is not a text file", "Save it as text, or name its --encoding.", name)
        try:
            text = io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
        except (UnicodeError, LookupError):
            raise InputError(f"cannot be read as {encoding}", "Name the right --encoding.", name) from None
        if text.startswith("```"):  # copied from a chat or a README
            text = _CODE_FENCE.sub("", text)
        if not text or text.isspace():
            raise InputError("the file is empty", "Check that it was saved or downloaded whole.", name)
        usual = encoding.lower().startswith("utf-8") or data.isascii()
        notes = () if usual else (Note("encoding", f"{os.path.basename(name)} was read as {encoding}."),)
        return cls(name, text, digest(data), notes)

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def lines(self) -> Iterator[tuple[int, str]]:
        """The number and the trimmed text of each line that is not blank."""
        for number, match in enumerate(_LINE.finditer(self.text), 1):
            if text := match[0].strip():
                yield number, text
