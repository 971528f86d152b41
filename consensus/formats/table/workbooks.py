"""The sheet of a workbook that holds the table, as it looks on the screen."""

import io
import re
from typing import Any, NamedTuple

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.notes import Note, listed
from consensus.core.options import option
from consensus.formats.table.extent import check_workbook

ZIP_MARK, XLS_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # xlsx and ods are zip files
_ODS_MERGED = re.compile(rb'<table:table-cell (?=[^>]*value-type="float")[^>]*-spanned="(?!1")')
# A formula whose result is an empty text is saved with t="str".
_UNSAVED = re.compile(
    rb'<c r="([A-Z]+[0-9]+)"(?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


class Worksheet(NamedTuple):
    rows: list[list[Any]]
    first_line: int
    notes: tuple[Note, ...]


def worksheet(data: bytes, wanted: str | None) -> Worksheet:
    import zipfile
    import zlib
    from xml.etree.ElementTree import ParseError

    import python_calamine as calamine

    damaged = (calamine.CalamineError, zipfile.BadZipFile, zlib.error, ParseError)
    try:
        if data.startswith(ZIP_MARK):
            check_workbook(data)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = calamine.SheetVisibleEnum.Visible
        titles = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == visible]
        if wanted is not None:
            titles = [workbook.sheet_names[Roster(workbook.sheet_names, "sheet").number(wanted)]]
        is_ods = data.startswith(ZIP_MARK) and "content.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()
        sheets = [workbook.get_sheet_by_name(title, load_merged_cells=not is_ods) for title in titles]
        filled = [sheet for sheet in sheets if sheet.height]
        sheet = _only_table(filled)
        if is_ods:
            _check_ods(data)
        elif data.startswith(ZIP_MARK):
            _check_formulas(data, sheet.name)
        rows = _with_merged_cells_filled(sheet, [] if is_ods else sheet.merged_cell_ranges or [])
    except (*damaged, EOFError, RuntimeError, OSError, KeyError) as error:
        remedy = "Save it again as .xlsx, .ods or CSV, without a password."
        raise InputError(f"cannot be read as a workbook ({error})", remedy) from None
    others = [f"'{other.name}'" for other in filled if other is not sheet]
    if wanted is None:
        others += [f"the hidden '{name}'" for name in workbook.sheet_names if name not in titles]
    notes = (Note("sheet", f"Read the sheet '{sheet.name}', not {listed(others)}."),) if others else ()
    return Worksheet(rows, (sheet.start or (0, 0))[0] + 1, notes)


def _only_table(filled: list[Any]) -> Any:
    tables = [sheet for sheet in filled if sheet.width > 1 and sheet.height > 1] or filled
    if not tables:
        remedy = f"Check that it was saved whole. To read a hidden one, name it with {option('sheet')}."
        raise InputError("the sheet is empty", remedy)
    if len(tables) > 1:
        each = listed([f"'{sheet.name}'" for sheet in tables])
        remedy = f"Choose the ballots with {option('sheet')}. A table of candidates needs a file of its own."
        raise InputError(f"the workbook has tables in the sheets {each}", remedy)
    return tables[0]


def _with_merged_cells_filled(sheet: Any, ranges: list[Any]) -> list[list[Any]]:
    """Titles, headings and footnotes are merged only to make room for them, and are left as they are."""
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
    top, left = sheet.start or (0, 0)
    header = next((number for number, row in enumerate(rows) if len(row) - row.count("") > 1), 0)
    room = len(rows) * len(rows[0])  # only ranges that overlap could fill more
    for (first, start), (last, end) in ranges:
        first, start, last, end = first - top, start - left, last - top, end - left
        if not (header < first < len(rows) and 0 <= start < len(rows[first])) or room < 0:
            continue
        value = rows[first][start]
        if start < end and isinstance(value, str) and len(rows[first]) - rows[first].count("") < 2:
            continue
        for row in rows[first : last + 1]:
            width = len(row[start : end + 1])
            row[start : end + 1] = [value] * width
            room -= width
    return rows


def _check_ods(data: bytes) -> None:
    """calamine does not say which cells of an .ods file are merged, and all but one would pass for gaps."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _ODS_MERGED.search(archive.read("content.xml")):
            raise InputError(
                "a number is merged over several cells", "Unmerge it, or save the file as .xlsx."
            )


def _check_formulas(data: bytes, title: str) -> None:
    """A program that writes a workbook may leave its formulas uncalculated, and they would pass for gaps."""
    import zipfile
    from xml.etree.ElementTree import fromstring

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return
        sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        ids = {value for sheet in sheets if sheet.get("name") == title for value in sheet.attrib.values()}
        for link in fromstring(archive.read("xl/_rels/workbook.xml.rels")):
            target = link.get("Target", "")
            part = target[1:] if target.startswith("/") else f"xl/{target}"
            text = archive.read(part) if link.get("Id") in ids else b""
            if b"<f" in text and (cell := _UNSAVED.search(text)):
                problem = f"the formula in cell {cell[1].decode()} has no saved value"
                raise InputError(problem, "Open the workbook in a spreadsheet program, and save it again.")
