"""The subgroups that the scores misjudge most."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from consensus.core.names import Names
from consensus.results.counts import plain


class Subgroup(NamedTuple):
    """`subgroup` has the values of the restricted attributes, and is empty for everyone.

    Its true odds are `q` times the predicted ones; None stands for infinity. `score` is the log-likelihood
    ratio less the penalty. The `status` is `optimal` if no subgroup scores more, and `searched` if there
    were too many to prove that.
    """

    subgroup: Mapping[str, Names]
    size: float
    observed: float
    predicted: float
    q: float | None
    score: float
    p_value: float | None
    status: Literal["optimal", "searched"]

    def to_dict(self) -> dict[str, Any]:
        subgroup = {attribute: list(values) for attribute, values in self.subgroup.items()}
        return self._asdict() | {
            "subgroup": subgroup,
            "size": plain(self.size),
            "observed": plain(self.observed),
        }


class Scan(NamedTuple):
    """The outcome is yes more often than predicted in `underpredicted`, and less often in the other."""

    underpredicted: Subgroup
    overpredicted: Subgroup
    penalty: float

    def to_dict(self) -> dict[str, Any]:
        return {
            "underpredicted": self.underpredicted.to_dict(),
            "overpredicted": self.overpredicted.to_dict(),
            "penalty": self.penalty,
        }
