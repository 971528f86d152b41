"""What a rule for scores makes of each candidate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from consensus.core.numbers import Floats

# The judges' own scale; Bradley–Terry's log-odds; or one that the rule made up.
Unit: TypeAlias = Literal["score", "strength", "points"]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value for each candidate, or NaN if nobody judged them. With `sign` -1, low values are best.

    `harshness` has how much worse than the usual each judge scores. It is sorted, so it names no judge.
    """

    values: Floats
    unit: Unit
    sign: int = 1
    harshness: Floats | None = None

    @property
    def merits(self) -> Floats:
        """The values, turned so that high is best."""
        return self.sign * self.values

    def by_name(self, names: Sequence[str]) -> dict[str, float]:
        known = np.flatnonzero(~np.isnan(self.values))
        return dict(zip(map(names.__getitem__, known.tolist()), self.values[known].tolist(), strict=True))
