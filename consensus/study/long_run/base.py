"""What the models share: a table of results, and checks on their parameters."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from consensus.core.errors import InputError
from consensus.core.notebook import html_table
from consensus.results.frames import Backend, as_frame


class Modelled:
    """The outcome of a model."""

    def rows(self) -> Iterable[Mapping[str, object]]:
        raise NotImplementedError

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """The `rows` as a data frame, from the library `backend`."""
        return as_frame(self.rows(), backend)

    def _repr_html_(self) -> str:
        return html_table(type(self).__name__, self.rows())


def check_chances(**values: float) -> None:
    for name, value in values.items():
        if not 0 <= value <= 1:
            raise InputError(f"{name} is {value}", "Give a number from 0 to 1.")


def check_positive(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value < math.inf:
            raise InputError(f"{name} is {value}", "Give a number above 0.")
