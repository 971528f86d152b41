"""A published count, counted again."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from consensus.core.version import __version__
from consensus.results.meeting import Contest


@dataclass(frozen=True, eq=False)
class Recount:
    """The `contests` as they come out now, and where the folder differs. `sha256` is that of its result.json.

    The `doubts` are differences from a search that the time limit ended, which more time might remove.
    """

    contests: tuple[Contest, ...]
    differences: tuple[str, ...]
    doubts: tuple[str, ...]
    sha256: str

    @property
    def agrees(self) -> bool | None:
        """None if there are only doubts."""
        if self.differences:
            return False
        return None if self.doubts else True

    def rows(self) -> Iterator[dict[str, object]]:
        for text in (self.differences + self.doubts) or (None,):
            yield {"agrees": self.agrees, "difference": text, "sha256": self.sha256}

    def to_dict(self) -> dict[str, Any]:
        """The JSON object that the command prints."""
        return {
            "agrees": self.agrees,
            "differences": [*self.differences, *self.doubts],
            "contests": [{"question": question} | result.to_dict() for question, result in self.contests],
            "notes": [],
            "version": __version__,
            "options": {},
            "sha256": self.sha256,
        }
