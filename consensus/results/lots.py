"""The ties that only the tie-break could settle."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from consensus.core.names import Names

Purpose: TypeAlias = Literal["seat", "surplus", "exclusion"]


class Draw(NamedTuple):
    """A lot as a count draws it, with candidates by number."""

    stage: int | None
    purpose: Purpose
    among: Sequence[int]
    chosen: int

    def named(self, names: Names) -> "Lot":
        among = tuple(names[candidate] for candidate in sorted(self.among))
        return Lot(self.stage, self.purpose, among, names[self.chosen])


class Lot(NamedTuple):
    """The tie-break picked `chosen` from `among`: for a seat, to pass on a surplus first, or to be excluded.

    The `stage` counts from 1, and is None under a rule that has no stages.
    """

    stage: int | None
    purpose: Purpose
    among: Names
    chosen: str

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"among": list(self.among)}
