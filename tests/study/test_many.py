import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus import report, study
from consensus.formats.csv_cells import as_cell, text_in
from consensus.study import many
from tests.cli import as_json, run
from tests.study import settled

BOTH = pytest.mark.parametrize("out", ["rows.csv", "rows.jsonl"])


@BOTH
def test_rows_hold_what_each_rule_gives_and_read_back_the_same(wards, out):
    in_memory = list(study.compare_files("wards", "stv,ear,kemeny").rows)
    assert len(in_memory) == 18
    for row in in_memory:
        result = cs.elect(cs.read(row["file"]), row["rule"])
        assert (row["committee"], row["tied"], row["error"]) == (list(result.committee), result.tied, None)
        assert row["sha256"] == result.profile.sha256
    assert settled(study.compare_files("wards", "stv,ear,kemeny", out=out).rows) == settled(in_memory)


def test_a_bad_file_a_wrong_rule_and_a_missing_file_are_rows(wards):
    (wards / "bad.blt").write_text("3 1\n1 9 0\n0\nA\nB\nC\nTitle\n")
    assert run("compare wards absent.blt --rule stv --rule pav --out rows.csv --workers 1").exit_code == 0
    with open("rows.csv", newline="") as file:
        errors = {(Path(row["file"]).name, row["rule"]): row["error"] for row in csv.DictReader(file)}
    assert len(errors) == 16
    assert errors["0.blt", "scottish-stv"] == ""
    assert "needs approval ballots" in errors["0.blt", "pav"]
    assert errors["bad.blt", "pav"].startswith(f"{Path('wards/bad.blt')}, line 2:")
    assert "cannot be read" in errors["absent.blt", "pav"]


@BOTH
def test_a_rerun_mends_a_file_cut_anywhere(wards, out):
    expected = settled(study.compare_files("wards/0.blt", "stv,ear", out=out).rows)
    whole = Path(out).read_bytes()
    for length in [*range(0, len(whole), 23), len(whole) - 1]:
        Path(out).write_bytes(whole[:length])
        result = study.compare_files("wards/0.blt", "stv,ear", out=out)
        assert settled(result.rows) == expected
        assert result.kept == max(0, whole[:length].count(b"\n") - out.endswith("csv"))


@BOTH
def test_a_rerun_counts_only_what_is_new_or_changed(wards, out):
    study.compare_files("wards", "stv", out=out)
    (wards / "1.blt").write_bytes((wards / "2.blt").read_bytes())
    result = study.compare_files(wards, "stv,ear", out=out)
    assert result.kept == 5
    assert sorted(row["sha256"] for row in result.rows) == sorted(
        2 * [cs.read(path).sha256 for path in wards.iterdir()]
    )
    before = Path(out).read_bytes()
    (wards / "3.blt").unlink()
    assert len(list(study.compare_files(["wards/3.blt", "./wards/0.blt"], "stv", out=out).rows)) == 2
    assert Path(out).read_bytes() == before


def test_more_time_recounts_only_the_unsettled(wards):
    cs.write(study.generate(voters=5, candidates=40), "hard.soc")
    first = study.compare_files("hard.soc", "kemeny,borda", out="rows.csv", time_limit=0)
    assert [row["status"] for row in first.rows] == ["bounded", "counted"]
    assert study.compare_files("hard.soc", "kemeny,borda", out="rows.csv", time_limit=0).kept == 2
    again = study.compare_files("hard.soc", "kemeny,borda", out="rows.csv", time_limit=None)
    assert (again.kept, [row["status"] for row in again.rows]) == (1, ["counted", "optimal"])


def test_a_crash_is_a_row_that_a_rerun_replaces(wards, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(many, "unpacked", lambda *_: 1 / 0)
        [row] = study.compare_files("wards/0.blt", "stv", out="rows.csv").rows
    assert (row["status"], row["error"]) == ("crashed", "ZeroDivisionError: division by zero")
    [row] = study.compare_files("wards/0.blt", "stv", out="rows.csv").rows
    assert row["status"] == "counted"


@BOTH
@pytest.mark.parametrize(
    "changed", [{"seats": 1}, {"tie_break": "random:1"}, {"reading": {"withdraw": "C1"}}]
)
def test_rows_from_other_options_are_never_mixed(wards, out, changed):
    study.compare_files("wards", "stv", out=out)
    before = Path(out).read_bytes()
    with pytest.raises(cs.InputError, match="its rows were made with"):
        study.compare_files("wards", "stv", out=out, **changed)
    assert Path(out).read_bytes() == before


@BOTH
@pytest.mark.parametrize("text", ["name,age\nAda,36\n", "no line end", '{"file": "mine"}', "[1]\n", "\n\nx"])
def test_someone_elses_file_is_left_alone(wards, out, text):
    Path(out).write_text(text)
    result = run(f"compare wards --rule stv --out {out} --force")
    assert (result.exit_code, Path(out).read_text()) == (2, text)


def test_a_folder_may_hold_the_outputs_and_the_candidates(wards):
    (wards / "people.csv").write_text("name,team\n" + "".join(f"C{n},{'AB'[n % 2]}\n" for n in range(1, 6)))
    (wards / "README.md").write_text("Six wards.")
    command = (
        "compare wards --rule stv --workers 1 --candidates wards/people.csv --quota 'team=A >= 2' "
        "--out wards/rows.jsonl --csv wards/table.csv --report wards/page.html"
    )
    assert [as_json(command)["summary"]["scottish-stv"]["outcomes"] for _ in range(2)] == [6, 6]
    rows = [json.loads(line) for line in (wards / "rows.jsonl").read_text().splitlines()]
    assert [row["committee"] for row in rows] == 6 * [["C2", "C4"]]


def test_odd_names_survive_and_are_no_formulas(wards):
    cs.write(cs.RankedProfile.from_orders([["=1+1", 'Lind, "Ada"', "木"]]), "=a\tb.soc")
    for kept in (0, 1):
        result = study.compare_files("=a\tb.soc", "borda", out="rows.csv")
        assert (result.kept, [row["ranking"] for row in result.rows]) == (
            kept,
            [["=1+1", 'Lind, "Ada"', "木"]],
        )
    with open("rows.csv", newline="", encoding="utf-8") as file:
        assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)


@given(st.text("'=+-@ a"))
def test_any_text_returns_from_its_cell(text):
    assert text_in(as_cell(text)) == text
    assert not as_cell(text).lstrip().startswith(tuple("=+-@"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs file locks")
def test_a_killed_run_leaves_no_workers_and_resumes(wards):
    for number in range(6, 400):
        os.link(wards / f"{number % 6}.blt", wards / f"{number}.blt")
    words = "compare wards --rule stv,ear --out rows.csv --workers 2"
    with subprocess.Popen(
        [sys.executable, "-m", "consensus", *words.split()], stderr=subprocess.PIPE
    ) as process:
        while process.poll() is None and not (
            os.path.exists("rows.csv") and os.path.getsize("rows.csv") > 2000
        ):
            time.sleep(0.005)
        with pytest.raises(cs.InputError, match="another run"):
            study.compare_files("wards", "stv", out="rows.csv")
        process.kill()
        process.communicate(timeout=60)  # the pipe closes only when every worker has ended
    resumed = study.compare_files("wards", "stv,ear", out="rows.csv")
    assert 0 < resumed.kept < 800
    assert len({(row["file"], row["rule"]) for row in resumed.rows}) == len(list(resumed.rows)) == 800


def test_the_summary_counts_agreement_and_verdicts(wards):
    result = study.compare_files("wards", "stv,sntv", axioms="psc", out="rows.csv")
    pairs = [
        [cs.elect(cs.read(path), rule, axioms="psc") for rule in ("stv", "sntv")] for path in wards.iterdir()
    ]
    assert result.summary["sntv"]["same_as_first"] == sum(a.committee == b.committee for a, b in pairs)
    assert result.summary["sntv"]["psc"] == sum(b.axioms["psc"].holds for _, b in pairs)
    assert result.sha256 in report.as_html(result)
    assert list(report.figures(result)) == ["axioms"]
