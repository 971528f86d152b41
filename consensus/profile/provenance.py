"""Where an input came from, and what was assumed in reading it."""

import hashlib
from typing import NamedTuple

from consensus.core.notes import Note


class Provenance(NamedTuple):
    """`checksums` has the SHA-256 of each file that was read. It is empty if any input was not a file."""

    title: str | None = None
    checksums: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def sha256(self) -> str | None:
        """The one file's checksum, or else the checksum of the files' checksums joined in order."""
        if len(self.checksums) > 1:
            return hashlib.sha256("".join(self.checksums).encode()).hexdigest()
        return self.checksums[0] if self.checksums else None
