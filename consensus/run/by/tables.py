"""From files or a frame to runs, or else to a table for each value of a column."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from consensus.core.errors import InputError
from consensus.core.names import Roster, many
from consensus.core.notes import listed
from consensus.core.options import option
from consensus.core.partition import Coded
from consensus.formats import runs, trec
from consensus.formats.candidates import CandidatesTable
from consensus.formats.columns import Columns
from consensus.formats.parts import split
from consensus.formats.reading import check_inputs
from consensus.formats.source import Source, blamed
from consensus.formats.table.sheets import Batch, Sheet, opened
from consensus.profile import Provenance
from consensus.profile.runs import Runs

_OF_THE_FILE = {"sheet", "encoding", "delimiter"}
_OF_ANY_RUNS = {"candidates", "unranked", *_OF_THE_FILE}
_OF_A_LONG_TABLE = {"columns", "best", "ignore", *_OF_ANY_RUNS}


class Parts(NamedTuple):
    """Each value's rows, and the options by which to read them."""

    column: str
    sheets: Mapping[str, Sheet]
    reading: Mapping[str, Any]
    provenance: Provenance


def opened_all(given: Any, encoding: str | None, sheet: str | None) -> list[Any]:
    """Each file as text or rows. A frame or a dict of columns stays as it is."""
    inputs = list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    check_inputs(inputs, None)
    is_held = [isinstance(each, Mapping) or hasattr(each, "columns") for each in inputs]
    return [
        each if held else opened(each, encoding, sheet) for each, held in zip(inputs, is_held, strict=True)
    ]


def are_trec(inputs: Sequence[object]) -> bool:
    """Whether the inputs are TREC runs. If not, there must be only one."""
    found = [isinstance(each, Source) and trec.recognises(each.head) for each in inputs]
    if len(inputs) > 1 and not all(found):
        name = getattr(inputs[found.index(False)], "name", None)
        remedy = f"{option('by')} takes one table, or any number of TREC runs."
        raise InputError("this is not a TREC run", remedy, name if isinstance(name, str) else None)
    return found[0]


def read_split(given: Any, by: str, reading: Mapping[str, Any]) -> Runs | Parts:
    """`reading` has the options of `consensus.read` that were given."""
    inputs = opened_all(given, reading.get("encoding"), reading.get("sheet"))
    if are_trec(inputs):
        if needless := [option(key) for key in reading if key not in _OF_ANY_RUNS]:
            raise InputError("a TREC run is not a table", f"Leave out {listed(needless)}.")
        return _described(runs.from_trec(inputs, by), reading)
    (table,) = inputs
    found = _long(table, by, reading) if reading.keys() <= _OF_A_LONG_TABLE else None
    if found is not None:
        return _described(found, reading)
    sheet = _as_sheet(table, reading.get("delimiter"))
    with blamed(sheet.name):
        column, sheets, notes = split(sheet, by)
    provenance = Provenance(checksums=(sheet.sha256,) if sheet.sha256 else (), notes=sheet.notes + notes)
    return Parts(column, sheets, {key: reading[key] for key in reading if key != "sheet"}, provenance)


def _long(table: Any, by: str, reading: Mapping[str, Any]) -> Runs | None:
    try:
        columns = Columns.of(table, delimiter=reading.get("delimiter"))
        column = columns.find(by)
    except InputError:  # the reader of ballots takes more kinds of header
        return None
    with blamed(columns.file):
        ignore = [
            name for value in many(reading.get("ignore")) for name in Roster(columns.names).split(value)
        ]
        return runs.from_table(columns, column, reading.get("columns", ()), reading.get("best"), ignore)


def _described(found: Runs, reading: Mapping[str, Any]) -> Runs:
    found = dataclasses.replace(found, unranked=reading.get("unranked", found.unranked))
    if "candidates" not in reading:
        return found
    people = CandidatesTable(reading["candidates"], found, reading.get("encoding"), reading.get("delimiter"))
    return people.describing(found)


def _as_sheet(table: Any, delimiter: str | None) -> Sheet:
    if isinstance(table, Mapping):
        columns = Columns.of(table)
        cells = [[name, *Coded(*columns.texts(name))] for name in columns.names]
        rows = list(map(list, zip(*cells, strict=True)))
        return Sheet("the columns", lambda: iter([Batch(range(1, len(rows) + 1), rows)]))
    return Sheet.of(opened(table, None, None), delimiter)
