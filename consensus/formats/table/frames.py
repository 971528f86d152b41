"""pandas and polars frames, and parquet files, as cells of text."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Ints
from consensus.formats.table.extent import check_cells

PARQUET_MARK = b"PAR1"


class Frame(Protocol):
    """A pandas or polars data frame, or another that narwhals knows."""

    @property
    def columns(self) -> Any: ...


def from_parquet(data: bytes) -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        remedy = "Install it with: pip install 'consensus-engine[parquet]'"
        raise InputError("reading parquet needs pyarrow", remedy) from None
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        check_cells(file.metadata.num_rows, file.metadata.num_columns, len(data))
        return file.read()
    except (pyarrow.ArrowException, OSError, UnicodeError):
        raise InputError("cannot be read as parquet", "Check that it was saved whole.") from None


def as_frame(native: Any) -> Any:
    """A narwhals frame, in which an index of names is a column."""
    import narwhals

    if getattr(getattr(native, "columns", None), "nlevels", 1) > 1:
        native = native.set_axis([_two_levels(levels) for levels in native.columns], axis=1)
    try:
        frame = narwhals.from_native(native, eager_only=True)
        index = narwhals.maybe_get_index(frame)
        if index is not None and (any(index.names) or index.dtype.kind != "i"):  # it holds names
            frame = narwhals.from_native(native.reset_index(allow_duplicates=False), eager_only=True)
    except (TypeError, ValueError) as error:
        remedy = "Give a path, or a pandas or polars frame whose columns have different names."
        raise InputError(f"cannot read a {type(native).__name__} as a table", remedy) from error
    return frame


def _two_levels(levels: Sequence[object]) -> str:
    """The column `("Board", "Ash")` is headed `Board [Ash]`."""
    *upper, label = [text for text in map(_heading, levels) if text] or [""]
    return f"{' '.join(upper)} [{label}]" if upper else label


def _heading(name: object) -> str:
    return "" if str(name).startswith("Unnamed: ") else cell_text(name)


def rows_of(frame: Any, batch: int) -> Iterator[Sequence[object]]:
    """The header, and then each row."""
    yield list(map(_heading, frame.columns))
    for start in range(0, len(frame), batch):
        yield from zip(*map(_values, frame[start : start + batch].iter_columns()), strict=True)


def _values(series: Any) -> list[object]:
    import narwhals

    if series.dtype == narwhals.Float32:  # as a wider float, 0.1 would be 0.10000000149
        return list(map(float, series.to_numpy().astype(str)))
    return list(series.to_list())


def coded(series: Any) -> tuple[list[str], Ints]:
    """A column's texts, and which of them each row has. The frame's library finds the equal ones."""
    import narwhals

    native = series.to_native()
    if series.dtype == narwhals.Object or series.dtype.is_nested():
        numbers: dict[str, int] = {}
        codes = np.array([numbers.setdefault(cell_text(value), len(numbers)) for value in _values(series)])
        return list(numbers), codes
    if hasattr(native, "factorize"):
        codes = native.factorize()[0] + 1  # a null has -1
    else:
        is_coded = series.dtype in (narwhals.Categorical, narwhals.Enum, narwhals.Boolean, narwhals.Unknown)
        ranks = (series.cast(narwhals.String) if is_coded else series).rank("dense")
        codes = ranks.fill_null(0).cast(narwhals.Int64).to_numpy()
    rows = np.zeros(int(codes.max(initial=0)) + 1, np.int64)
    rows[codes] = np.arange(len(codes))
    values = _values(series[rows[1:]])
    return ["", *(value if type(value) is str else cell_text(value) for value in values)], codes


def cell_text(value: Any) -> str:
    """A typed cell as a person would have written it.

    >>> [cell_text(value) for value in (2.0, None, b"Ash", ["Ash", None, "Elm"])]
    ['2', '', 'Ash', 'Ash;Elm;']
    """
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dict):
        return str(value)
    if hasattr(value, "__len__"):  # a list of names
        return "".join(f"{text};" for text in map(cell_text, value) if text)
    text = str(value)
    return "" if text in ("None", "nan", "<NA>", "NaT") else text
