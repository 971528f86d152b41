"""The long table of outcomes as a file: CSV, parquet or a TREC run."""

import importlib.util
import io
import os
import re

import numpy as np

from consensus.core.errors import InputError
from consensus.core.notes import Note
from consensus.core.partition import compact
from consensus.core.version import __version__
from consensus.formats import trec
from consensus.report.spreadsheet import csv_bytes, csv_text
from consensus.results.by import Outcomes

_TAG = "consensus"  # starts the name of the system in a run
_OURS = re.compile(rf".*,item,rank,score\s*|\S+ Q0 \S+ 1 \S+ {_TAG}-\S+\s*")
_ROWS_AT_ONCE = 100_000


def kind_of(path: str) -> str:
    kind = os.path.splitext(path)[1].lower()
    if kind not in (".csv", ".parquet", ".run"):
        raise InputError("the name does not say what to write", "End it in .csv, .parquet or .run.", path)
    if kind == ".parquet" and importlib.util.find_spec("pyarrow") is None:
        raise InputError(
            "writing parquet needs pyarrow", "Install it with: pip install 'consensus-engine[parquet]'"
        )
    return kind


def is_long_table(path: str, first_line: str) -> bool:
    """Whether an existing file is one that `long_table` wrote."""
    if kind_of(path) != ".parquet":
        return bool(_OURS.fullmatch(first_line))
    import pyarrow.parquet

    try:
        return _TAG.encode() in (pyarrow.parquet.read_schema(path).metadata or {})
    except (pyarrow.ArrowException, OSError):
        return False


def long_table(result: Outcomes, kind: str) -> tuple[bytes, list[Note]]:
    """The file's bytes, and anything that its reader should know."""
    if kind == ".run":
        return _as_run(result)
    return _as_parquet(result) if kind == ".parquet" else _as_csv(result), []


def _as_csv(result: Outcomes) -> bytes:
    """Each name is made safe for a spreadsheet once, however many rows it has."""
    values = np.array([csv_text([[value, ""]])[:-3] for value in result.values], object)
    used, items = compact(result.listing.items) if len(result.listing.items) else (result.listing.items,) * 2
    names = np.array([csv_text([[name, ""]])[:-3] for name in result.profile.names(used.tolist())], object)
    owners, ranks, scores = result.owners, result.ranks, result.listing.scores
    parts = [csv_text([result.headings])]
    for start in range(0, len(items), _ROWS_AT_ONCE):
        span = slice(start, start + _ROWS_AT_ONCE)
        cells = (values[owners[span]], names[items[span]], ranks[span], scores[span])
        rows = zip(*(column.tolist() for column in cells), strict=True)
        parts.append("".join([f"{value},{name},{rank},{score!r}\r\n" for value, name, rank, score in rows]))
    return csv_bytes("".join(parts).replace(",nan\r\n", ",\r\n"))


def _as_parquet(result: Outcomes) -> bytes:
    import pyarrow.parquet

    columns = [
        pyarrow.array(result.values, pyarrow.string()).take(result.owners),
        pyarrow.array(result.profile.candidates, pyarrow.string()).take(result.listing.items),
        pyarrow.array(result.ranks),
        pyarrow.array(result.listing.scores, from_pandas=True),  # so that NaN is null
    ]
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns, result.headings, metadata={_TAG: __version__}), file)
    return file.getvalue()


def _as_run(result: Outcomes) -> tuple[bytes, list[Note]]:
    """Tools that judge a run sort it by score, so the scores must fall along each list."""
    if result.gives == "committee":
        raise InputError("a committee has no order, and so is no TREC run", "Write a .csv or .parquet file.")
    queries, documents, ranks, scores = result.columns().values()
    notes = []
    if np.isnan(scores).any() or (np.diff(scores, prepend=0) > 0)[ranks > 1].any():
        scores = (np.diff(result.listing.starts)[result.owners] + 1 - ranks).astype(float)
        text = "The run's scores count down each list to 1, since tools that judge a run sort it by score."
        notes.append(Note("run-scores", text))
    system = "-".join([_TAG, *("".join(rule.split()) for rule in result.rules)])
    return trec.written(queries, documents, ranks, scores, system), notes
