"""Files that are compressed with gzip, bzip2 or xz, or are the only file in a zip."""

import io
import re
from typing import IO, Any

from consensus.core.errors import InputError
from consensus.core.limits import most_unpacked
from consensus.core.notes import counted

_MARK = re.compile(
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<bz2>BZh[1-9]1AY&SY)|(?P<lzma>\xfd7zXZ\x00)|(?P<zip>PK\x03\x04)"
)
_WORKBOOK_PARTS = ("[Content_Types].xml", "content.xml")
_CHUNK = 2**24


def unpacked(data: bytes) -> bytes | None:
    """The file inside, or None if this one is not packed."""
    mark = _MARK.match(data)
    if mark is None:
        return None
    import bz2
    import gzip
    import lzma
    import zipfile
    import zlib

    openers: dict[str | None, Any] = {
        "gzip": gzip.open,
        "bz2": bz2.open,
        "lzma": lzma.open,
        "zip": _only_member,
    }
    try:
        stream = openers[mark.lastgroup](io.BytesIO(data))
        return None if stream is None else _within_limits(stream, most_unpacked(len(data)))
    except (
        OSError,
        EOFError,
        RuntimeError,
        UnicodeError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
    ) as error:
        holds = "a workbook or a zip file" if mark["zip"] else "a compressed file"
        remedy = "Check that it was saved whole, without a password."
        raise InputError(f"cannot be read as {holds} ({error})", remedy) from None


def _only_member(file: IO[bytes]) -> IO[bytes] | None:
    import zipfile

    archive = zipfile.ZipFile(file)
    if any(name in _WORKBOOK_PARTS for name in archive.namelist()):
        return None
    names = [name for name in archive.namelist() if not name.endswith(("/", ".DS_Store"))]
    names = [name for name in names if not name.startswith("__MACOSX/")]
    if any(name.endswith("CvrExport.json") or "CvrExport_" in name for name in names):
        raise InputError("this is a Dominion JSON export, which is not read", "Export the records as CSV.")
    if len(names) != 1:
        raise InputError(f"the zip holds {counted(len(names), 'file')}", "Unpack it, and name the ballots.")
    return archive.open(names[0])


def _within_limits(stream: IO[bytes], most: int) -> bytes:
    with stream, io.BytesIO() as buffer:
        while buffer.write(stream.read(_CHUNK)):
            if buffer.tell() > most:
                raise InputError(f"the file unpacks to over {most:,} bytes", "Unpack it first.")
        return buffer.getvalue()
