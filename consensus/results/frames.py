"""Rows as a data frame, from whichever library the user has."""

import importlib.util
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

from consensus.core.errors import InputError

Backend: TypeAlias = Literal["pandas", "polars", "pyarrow"]


def as_frame(rows: Iterable[Mapping[str, object]], backend: Backend) -> Any:
    rows = list(rows)
    headings = dict.fromkeys(heading for row in rows for heading in row)
    columns = {heading: _of_one_type([row.get(heading) for row in rows]) for heading in headings}
    return frame_of(columns, backend)


def frame_of(columns: Mapping[str, Any], backend: Backend) -> Any:
    """From lists or arrays."""
    if importlib.util.find_spec(backend) is None:
        raise InputError(f"{backend} is not installed", "Install it, or name another with backend=.")
    import narwhals

    return narwhals.from_dict(columns, backend=backend).to_native()


def _of_one_type(values: list[Any]) -> list[Any]:
    """Exact figures mix whole numbers of any size with floats, which a typed column cannot."""
    if any(type(value) is float or (type(value) is int and abs(value) >= 2**63) for value in values):
        return [float(value) if type(value) is int else value for value in values]
    return values
