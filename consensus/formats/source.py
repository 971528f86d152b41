"""A file as bytes and as text, with what it takes to blame it for an error."""

import codecs
import hashlib
import io
import os
import re
import stat
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO, NamedTuple, TextIO, TypeAlias, TypeVar

from consensus.core.errors import InputError
from consensus.core.limits import MOST_BYTES
from consensus.core.notes import Note
from consensus.core.options import option
from consensus.formats import packed
from consensus.formats.privacy import redacted

FilePath: TypeAlias = str | os.PathLike[str]
Statement = TypeVar("Statement")

STANDARD_STREAM = "-"
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]
CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around text copied from a chat or a README
_DOS_END = re.compile(rb"[\r\n\" ]\x1a+\s*\Z")
_HEAD = 65536
_CHUNK = 2**24


@contextmanager
def blamed(file: str | None = None, line: int | None = None) -> Iterator[None]:
    """Input errors inside this block name this file and line, unless they have their own, and no voter."""
    try:
        yield
    except InputError as error:
        raise error_at(error, line, file) from None
    except MemoryError:
        remedy = "Merge equal ballots, or use a machine with more."
        raise InputError("there is not enough memory for this file", remedy, file) from None


def error_at(error: InputError, line: int | None, file: str | None = None) -> InputError:
    """What `blamed` raises, for loops that cannot afford a context for each line."""
    return InputError(redacted(error.problem), redacted(error.remedy), error.file or file, error.line or line)


@dataclass(frozen=True)
class InMemory:
    """A file's name and bytes, which can be read wherever a path can."""

    name: str
    data: bytes

    def __fspath__(self) -> str:
        return self.name


class Contents(NamedTuple):
    name: str
    data: bytes
    reopen: Callable[[], BinaryIO]
    as_saved: bytes | None = None  # if `data` is only what was inside

    @property
    def sha256(self) -> str:
        return digest(self.as_saved or self.data)

    def unpacked(self) -> "Contents":
        """Without any compression, and without the mark that DOS puts at the end of a text."""
        with blamed(self.name):
            inside = packed.unpacked(self.data)
        data = self.data if inside is None else inside
        if mark := _DOS_END.search(data, max(0, len(data) - 256)):
            data = data[: mark.start() + 1]
        return self if data is self.data else Contents(self.name, data, lambda: io.BytesIO(data), self.data)

    @classmethod
    def of(cls, path: FilePath) -> "Contents":
        """A file, or for `-` standard input."""
        if isinstance(path, InMemory):
            return cls(path.name, path.data, lambda: io.BytesIO(path.data))
        name = os.fspath(path)
        if name == STANDARD_STREAM:
            return cls._of_stream("standard input", sys.stdin.buffer)
        with _opened(name) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                return cls._of_stream(name, file)
            with blamed(name):
                _check_size(status.st_size)
                return cls(name, file.read(), lambda: _opened(name, status))

    @classmethod
    def _of_stream(cls, name: str, stream: BinaryIO) -> "Contents":
        """A pipe can be read only once, and may never end."""
        with blamed(name), io.BytesIO() as buffer:
            while buffer.write(stream.read(_CHUNK)):
                _check_size(buffer.tell())
            data = buffer.getvalue()
        return cls(name, data, lambda: io.BytesIO(data))


def _opened(name: str, earlier: os.stat_result | None = None) -> BinaryIO:
    try:
        now = os.stat(name)
        if earlier and (now.st_size, now.st_mtime_ns) != (earlier.st_size, earlier.st_mtime_ns):
            raise InputError("the file changed while it was read", "Wait until it is saved.", name)
        return open(name, "rb")
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", name) from None


def is_input(path: FilePath, inputs: Iterable[FilePath]) -> bool:
    """Whether writing to a path would replace one of the inputs, where `-` is the file on standard input."""
    for each in inputs:
        try:
            status = os.fstat(sys.stdin.fileno()) if each == STANDARD_STREAM else os.stat(each)
            if os.path.samestat(os.stat(path), status):
                return True
        except (OSError, ValueError, AttributeError):  # one of them is missing, or closed
            if each != STANDARD_STREAM and os.path.realpath(each) == os.path.realpath(path):
                return True
    return False


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"the file is over {MOST_BYTES >> 30} GiB", "Merge equal ballots.")


def _empty(name: str) -> InputError:
    return InputError("the file is empty", "Check that it was saved or downloaded whole.", name)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True)
class Source:
    """A text file. A large table streams from it, and is never held in memory as text."""

    name: str
    reopen: Callable[[], BinaryIO]
    size: int  # in bytes
    encoding: str = "utf-8"
    sha256: str | None = None
    notes: tuple[Note, ...] = ()

    @classmethod
    def load(cls, path: FilePath, encoding: str | None = None) -> "Source":
        return cls.detected(Contents.of(path).unpacked(), encoding)

    @classmethod
    def of_text(cls, text: str) -> "Source":
        return cls("", lambda: io.BytesIO(text.encode()), len(text))

    @classmethod
    def detected(cls, contents: Contents, encoding: str | None) -> "Source":
        import chardet

        name, data, reopen, _ = contents
        if not data:
            raise _empty(name)
        encoding = (
            encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
        )
        if encoding is None:
            problem = "this is not a text file, or it has control characters"
            raise InputError(problem, f"Save it as plain text, or name its {option('encoding')}.", name)
        usual = encoding.lower().startswith("utf-8") or data.isascii()
        notes = () if usual else (Note("encoding", f"{os.path.basename(name)} was read as {encoding}."),)
        source = cls(name, reopen, len(data), encoding, contents.sha256, notes)
        if not source.head.strip() and not source.text.strip():
            raise _empty(name)
        return source

    @contextmanager
    def stream(self) -> Iterator[TextIO]:
        try:
            encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
            with self.reopen() as file, io.TextIOWrapper(file, encoding) as text:
                yield text
        except (UnicodeError, LookupError):
            problem = f"cannot be read as {self.encoding}"
            raise InputError(problem, f"Name the right {option('encoding')}.", self.name) from None

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format by."""
        return self._read(_HEAD)

    @cached_property
    def text(self) -> str:
        return self._read(-1)

    @cached_property
    def line_count(self) -> int:
        with self.stream() as stream:
            return sum(text.count("\n") for text in iter(lambda: stream.read(_CHUNK), ""))

    def _read(self, size: int) -> str:
        with self.stream() as stream:
            text = stream.read(size)
        return CODE_FENCE.sub("", text) if text.startswith("```") else text

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1


def each_distinct_line(
    text: str, parse: Callable[[str], Statement | None]
) -> Iterator[tuple[Statement, int]]:
    """What each line says, if anything, and how often it occurs. An input error is given its first line."""
    lines = text.split("\n")
    for line, times in Counter(lines).items():
        try:
            if (statement := parse(line.strip())) is not None:
                yield statement, times
        except InputError as error:
            raise error_at(error, lines.index(line) + 1) from None


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """The number and the trimmed text of each line that is not blank."""
    return ((number, kept) for number, line in enumerate(text.split("\n"), 1) if (kept := line.strip()))
