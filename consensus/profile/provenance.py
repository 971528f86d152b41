"""Where an input came from, and what was assumed in reading it."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from consensus.core.notes import Note
from consensus.core.numbers import Number


class ColumnRole(NamedTuple):
    """How one column of a table was read. The heading may be a judge's name, so only `info` shows it."""

    number: int  # from 1
    heading: str
    role: str


class Turnout(NamedTuple):
    """Counts of rows, and of the members on the `roll` if there is one. Only `info` shows the lines."""

    received: int
    not_on_roll: int
    superseded: int
    counted: int
    roll: int | None = None
    rejected_lines: tuple[int, ...] = ()


class Provenance(NamedTuple):
    """`checksums` has the SHA-256 of each file that was read. It is empty if any input was not a file.

    For a table, `form` is "grid", "judges", "long", "ranks", "boxes", "lists", "choice" or "pairs".
    `recorded` has each reading option that names a person, as a result may record it.
    """

    title: str | None = None
    checksums: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    form: str | None = None
    question: str | None = None  # the one that was asked for, as the form words it
    columns: tuple[ColumnRole, ...] = ()
    recorded: Mapping[str, tuple[str, ...]] = {}
    turnout: Turnout | None = None
    abstained: Number = 0  # the weight of the blank ballots that said so
    pooled: bool = False  # the candidate `Write-ins` stands for all the unnamed ones
    file_names: tuple[str, ...] = ()  # as the notes give them, if several files were one election

    @property
    def sha256(self) -> str | None:
        """The one file's checksum, or else the checksum of the files' checksums joined in order."""
        if len(self.checksums) > 1:
            return hashlib.sha256("".join(self.checksums).encode()).hexdigest()
        return self.checksums[0] if self.checksums else None

    @property
    def single_choice(self) -> bool:
        """Whether each voter was asked for one name."""
        return self.form == "choice"
