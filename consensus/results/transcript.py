"""The record of an STV count."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from consensus.core.numbers import Number, json_number
from consensus.results.evidence import Evidence
from consensus.results.stages import Action as Action, Stage as Stage, Stages


@dataclass(frozen=True)
class Transcript(Evidence):
    """The stages of an STV count, and the choices of the statute that it followed, as JSON."""

    stages: Stages
    statute: Mapping[str, Any] | None = None

    @property
    def threshold(self) -> Number:
        """The last in force."""
        return self.stages[-1].threshold

    def to_dict(self) -> dict[str, Any]:
        keys = {
            "threshold": json_number(self.threshold),
            "stages": [stage.to_dict() for stage in self.stages],
        }
        return keys | {"statute": copy.deepcopy(self.statute)} if self.statute else keys

    def columns(self) -> dict[str, Mapping[str, Number]]:
        return {f"stage_{number}": stage.tallies for number, stage in enumerate(self.stages, 1)}
