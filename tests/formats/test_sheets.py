"""One table, however it was saved."""

import io
import os
import subprocess
import sys

import openpyxl
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

import consensus as cs
from consensus.cli import main
from consensus.formats import source
from tests.cli import ROOT
from tests.formats import EXAMPLES, assert_refused, ballots, notes, read, refusal, saved

GRID = "voter,Zoë,Bo\nv1,1,2\nv2,,1\n"
RANKS = "id,rank1,rank2\n1,Zoë,Bo\n2,Bo,\n"
SAVED_AS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", " , "),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "separate accents": lambda text: text.replace("ë", "e\u0308"),
    "title": lambda text: f"Board election,,\n,,\n{text}",
    "title with a colon": lambda text: f"2026: Board election\n{text}",
    "export details": lambda text: f"Report,Votes\nExported,today\n\n{text}",
    "separator line": lambda text: f"sep=;\n{text.replace(',', ';')}",
    "empty rows": lambda text: text.replace("\n", "\n,,\n \t\n"),
    "empty columns": lambda text: "".join(f",{line},\n" for line in text.splitlines()),
    "reversed": lambda text: "".join(",".join(line.split(",")[::-1]) + "\n" for line in text.splitlines()),
    "code fence": lambda text: f"```csv\n{text}```\n",
    "totals": lambda text: f"{text}Total,1,3\n",
    "header again": lambda text: text + text.splitlines()[0],
}


def assert_right(profile):
    assert ballots(profile) == {"Zoë>Bo": 1, "Bo": 1}


@pytest.mark.parametrize("text", [GRID, RANKS], ids=["grid", "ranks"])
@pytest.mark.parametrize("way", SAVED_AS)
def test_text(text, way):
    assert_right(read(SAVED_AS[way](text)))


@pytest.mark.parametrize("text", [GRID, RANKS], ids=["grid", "ranks"])
def test_frames_workbooks_and_parquet(text):
    frame = pd.read_csv(io.StringIO(text))
    frame.to_excel("a.xlsx", startrow=2, startcol=1)
    frame.to_excel("a.ods", index=False)
    frame.to_parquet("a.parquet")
    for each in (frame, frame.convert_dtypes(), pl.read_csv(text.encode()), "a.xlsx", "a.ods", "a.parquet"):
        assert_right(cs.read(each))


def test_frames_with_an_index_or_lists():
    scores = pd.DataFrame({"t": [2.5, 1.0], "u": [None, 3]}, index=["Zoë", "Bo"])
    assert_right(cs.read(scores, voters="columns", best="high"))
    assert_right(cs.read(scores.rename_axis("model"), best="high"))
    assert_right(cs.read(pl.DataFrame({"order": [["Zoë", "Bo"], ["Bo"]]}), ballots="ranked"))
    with pytest.raises(cs.InputError, match="cannot read a dict"):
        cs.read({"Zoë": 1})


def test_standard_input():
    result = CliRunner().invoke(main, ["info", "-", "--list-ballots"], input=RANKS.encode())
    assert "Zoë > Bo" in result.output
    assert "standard input: the file is empty" in CliRunner().invoke(main, ["info", "-"], input="").output


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append([cell or None for cell in line.split(",")])
    book.save(file)
    return file.getvalue()


def test_choosing_a_sheet():
    profile = read(workbook(Notes="Read me\nfirst", Votes=GRID))
    assert_right(profile)
    assert notes(profile)["sheet"] == "Read the sheet 'Votes', not 'Notes'."
    both = workbook(Old="A,B\n1,2", New=GRID)
    assert_refused(both, None, "'Old' and 'New'|--sheet")
    assert_right(read(both, sheet="new"))
    assert_refused(both, None, "no sheet 'Nwe'", sheet="Nwe")
    assert_refused(workbook(Votes="\n\nA,B\n1,2\n2,l"), 5, "'B'|'l'")


def test_a_failed_formula_is_no_gap_and_no_name():
    assert_refused(workbook(Votes="A,B\n1,2\n2,#DIV/0!"), 3, "'B'|#DIV/0!")
    assert_refused(workbook(Votes="rank1,rank2\nA,B\nB,#REF!"), 3, "'rank2'|formula")


def test_lines_are_counted_across_batches():
    rows = ["A,B,Why", *["1,2,"] * 300, '1,2,"two\nlines"', *["2,1,"] * 600, "", "2,l,"]
    assert_refused("\n".join(rows), 905, "'l'")
    assert read("\n".join([*rows[:-1], ",,", *["2,1,"] * 600])).voters == 1501


def test_short_rows_are_noted():
    assert "1 row" in notes(read("rank1,rank2\nA,B\nB"))["short-rows"]


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (b"", {}, "empty"),
        (b" \n\n", {}, "empty"),
        (b",,\n,,\n", {}, "empty"),
        (bytes(range(256)) * 4, {}, "not a text file"),
        (GRID.encode("cp1252"), {"encoding": "utf-8"}, "utf-8|--encoding"),
        (GRID, {"encoding": "klingon"}, "klingon"),
        (GRID, {"delimiter": "ab"}, "one character"),
        (GRID, {"sheet": "Votes"}, "--sheet"),
        ("2: A > B", {"best": "low"}, "not a table|--best"),
        ((EXAMPLES / "msforms_ranking.xlsx").read_bytes()[:999], {}, "workbook"),
        (b"PAR1 not really PAR1", {}, "parquet"),
    ],
    ids=range(11),
)
def test_unreadable_files(content, options, words):
    assert_refused(content, None, words, **options)


@pytest.mark.parametrize("path", ["missing.csv", "."])
def test_a_missing_file(path):
    with pytest.raises(cs.InputError, match=r"cannot be read .* Check the path"):
        cs.read(path)


def test_limits_and_changes(monkeypatch):
    loaded = source.Source.load(saved(GRID))
    saved(RANKS + RANKS)
    with pytest.raises(cs.InputError, match="changed while"):
        assert loaded.text
    monkeypatch.setattr(source, "MOST_BYTES", 10)
    assert "GiB" in str(refusal(GRID))


def test_options_are_checked():
    with pytest.raises(cs.InputError, match="'low' or 'high'"):
        read(GRID, best="lowest")


@pytest.mark.parametrize(("name", "needed"), [("preflib.soc", set()), ("gforms_grid.csv", {"clevercsv"})])
def test_a_small_file_loads_no_heavy_library(name, needed):
    script = "import sys, consensus.cli; consensus.read(sys.argv[1]); print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    loaded = subprocess.check_output(
        [sys.executable, "-c", script, EXAMPLES / name], text=True, env=environment
    )
    heavy = {"numba", "clevercsv", "python_calamine", "yaml", "narwhals", "pyarrow", "pandas"}
    assert heavy & set(loaded.split()) == needed


def test_lists_that_pass_for_columns():
    names = [f"c{number}" for number in range(10)]
    lists = [";".join(names[turn:] + names[:turn]) for turn in range(10)]
    form = "ID,Email,Name,Order\n" + "".join(f"{row},anonymous,,{cell};\n" for row, cell in enumerate(lists))
    assert read(form).voters == 10
    bare = "Order\n" + "\n".join(lists)
    assert read(bare).voters == 10
    assert read(bare, delimiter=",").voters == 10
