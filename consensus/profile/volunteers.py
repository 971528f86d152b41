"""The pool from which a panel is drawn."""

from dataclasses import dataclass

from consensus.core.notes import counted
from consensus.profile.inputs import Input


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Volunteers(Input):
    """The candidates are the volunteers' ids. Only the attributes that a quota names are kept."""

    kind = "pool"
    holds = "volunteers"

    def _sizes(self) -> str:
        return counted(len(self.candidates), "volunteer")
