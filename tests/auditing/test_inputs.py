import contextlib
import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus import report
from tests.cli import ROOT, as_json, run

HIRING = ROOT / "elections/hiring.csv"
ROLES = {
    "selected": "shortlisted",
    "outcome": "passed",
    "score": "score",
    "protect": ["sex", "race"],
    "samples": 20,
}
AUDIT = "audit elections/hiring.csv --selected shortlisted --protect sex --protect race --samples 20"
CLEAN = "sex,hired,good,score\nF,1,1,0.5\nF,0,0.25,0.25\nM,1,0,0.75\n,0,1,0.5\n"


def tables_of(tmp_path, text, **options):
    (tmp_path / "t.csv").write_text(text, "utf-8")
    roles = {"selected": "hired", "outcome": "good", "score": "score", "protect": "sex", "samples": 20}
    return cs.audit(tmp_path / "t.csv", **roles | options).to_dict()["tables"]


def test_a_file_frames_and_arrays_give_one_audit(tmp_path):
    frame, wanted = pd.read_csv(HIRING), cs.audit(HIRING, **ROLES).to_dict()["tables"]
    frame.to_parquet(tmp_path / "hiring.parquet")
    typed = frame.astype({"sex": "category", "race": object}).assign(passed=frame["passed"] == "yes")
    polars = pl.read_csv(HIRING).with_columns(pl.col("race").cast(pl.Categorical))
    for table in (
        frame,
        typed,
        polars,
        pa.Table.from_pandas(frame),
        tmp_path / "hiring.parquet",
        dict(frame),
    ):
        assert cs.audit(table, **ROLES).to_dict()["tables"] == wanted
    arrays = {role: frame[ROLES[role]].to_numpy() for role in ("selected", "outcome", "score")}
    for audit in (
        cs.audit(frame, **ROLES | arrays),
        cs.audit(protect=dict(frame[["sex", "race"]]), samples=20, **arrays),
    ):
        assert audit.to_dict()["tables"] == wanted
        assert set(audit.options) <= {"protect", "samples"}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Hiring\n\nSEX;Hired;Good;Score\nF;Yes;1;0,5\n\nf ;no;0,25;0,25\nM;TRUE;0;0,75\n;N;1;0,5\n", {}),
        ("sex,hired,good,score\nF,1.0,100%,50%\nF,0,25%,25%\nM,yes,0%,75%\n,0,yes,50%\n", {}),
        (
            CLEAN.replace("F,1", "F,Hired").replace("M,1", "M,hired").replace(",0,1,", ",,1,"),
            {"yes": "HIRED"},
        ),
        (CLEAN.replace("\n,", "\nPrefer not to say,"), {"blank": "prefer not to say"}),
        (CLEAN.replace("F,0", "\uff26.,nein").replace("M,1", "M,Ja"), {}),
        (CLEAN.replace("hired", "x"), {"selected": "#2"}),
    ],
)
def test_a_table_as_people_save_it(tmp_path, text, options):
    assert list(tables_of(tmp_path, text, **options).values()) == list(tables_of(tmp_path, CLEAN).values())


def test_what_counts_as_no_is_noted():
    table = {"g": list("AABB"), "status": ["Hired", "Rejected", "", "Withdrew"]}
    (note, *_) = cs.audit(table, protect="g", selected="status", yes="hired").notes[1:]
    assert note.text == "In 'status', no is an empty cell, 'Rejected' and 'Withdrew'."


def test_a_group_called_average_is_no_row_of_totals(tmp_path):
    text = CLEAN.replace("F,", "Average,") + "Total,2,2.25,2\n"
    assert tables_of(tmp_path, text)["sex"]["groups"]["Average"]["size"] == 2


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ("F,perhaps,1,0.5", {}, "line 6: in the column 'hired', 'perhaps' is not yes or no"),
        ("F,0.5,1,0.5", {}, "line 6: in the column 'hired', '0.5' is not yes or no"),
        ("F,,1,0.5", {}, "line 6: in the column 'hired', an empty cell is not yes or no"),
        ("F,1,2,0.5", {}, "line 6: in the column 'good', '2' is not yes, no, or a chance"),
        ("F,1,,0.5", {}, "line 6: .* leave out outcome="),
        ("F,1,1,high", {}, "line 6: in the column 'score', 'high' is not a number"),
        ("F,1,1,1", {"scan": True}, "line 6: .* '1' is not a chance strictly between 0 and 1"),
        ("F,1,1,-1", {"weight": "score"}, "line 6: .* '-1' is not a number of people"),
        ("", {"by": "sex"}, "line 5: in the column 'sex', the cell is empty"),
        ("ann@example.org,1,1,1", {}, "would tell individuals apart"),
        ("", {"protect": "sx"}, "no column 'sx'. Did you mean 'sex'"),
        ("", {"blank": ["F", "m"]}, "no one has a value for 'sex'"),
        ("", {"protect": []}, "no protected attribute"),
        ("", {"protect": np.array(["F", "F", "M", "M"])}, "cannot take a ndarray"),
        ("", {"selected": [1, 0]}, "'selected' has 2 values, and 'sex' has 4"),
        ("", {"selected": None}, "needs the decisions"),
        ("", {"selected": "above-median", "score": None}, "needs the scores"),
        ("", {"outcome": None, "limits": "equal_opportunity <= 0.1"}, "needs the outcomes"),
        ("", {"limits": "kindness <= 0.1"}, "no measure 'kindness'"),
        ("", {"limits": "impact_ratio = 1"}, "is not a limit"),
        ("", {"exclude_under": 2}, "is not a share"),
        ("", {"samples": -1}, "whole number from 0"),
        ("", {"penalty": 1}, "penalty= goes with scan="),
        ("", {"scan": True, "penalty": -1}, "the penalty is -1"),
        ("", {"equalise": "tpr", "utility": "1,4"}, "a loss below 0"),
        ("", {"equalise": "tpr", "change": "1"}, "not two numbers"),
        ("", {"equalise": "tpr", "rounds": 2}, "rounds= goes with change="),
        ("", {"equalise": "tpr", "change": (1, -1), "range": (0, 0.5)}, "outside the range"),
        ("", {"equalize": "tpr"}, "Did you mean 'equalise'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(tmp_path, row, options, message):
    with pytest.raises(cs.InputError, match=message):
        tables_of(tmp_path, CLEAN + row, **options)


def test_a_column_of_names_is_no_attribute():
    with pytest.raises(cs.InputError, match="tell individuals apart") as error:
        cs.audit(
            {"name": [f"Person {n}" for n in range(30)], "hired": [1] * 30}, selected="hired", protect="name"
        )
    assert "Person" not in str(error.value)


def test_a_result_holds_no_rows():
    def size(times):
        frame = pd.concat([pd.read_csv(HIRING)] * times, ignore_index=True)
        return len(pickle.dumps(cs.audit(frame, equalise="odds", scan=True, **ROLES)))

    assert size(20) < 1.2 * size(1)


_CELLS = st.sampled_from(["0", "1", "1", "0", "0.5", "0.25", "1e-300", "1e300", "", "F", "nan", "-1", "5%"])
_EXTRAS = [
    {},
    {"scan": True},
    {"equalise": "odds", "change": (1, -1), "rounds": 2},
    {"by": "w"},
    {"weight": "w"},
]


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(_CELLS, *[st.sampled_from("01")] * 2, st.sampled_from(["0.5", "1e-300"]), _CELLS),
        max_size=5,
    ),
    st.lists(st.tuples(*[_CELLS] * 5), max_size=1),
    st.lists(st.sampled_from(_EXTRAS), max_size=3),
)
def test_any_table_is_audited_or_refused(rows, odd, extras):
    table = {name: [row[column] for row in rows + odd] for column, name in enumerate("gsyxw")}
    options = {key: value for extra in extras for key, value in extra.items()}
    with contextlib.suppress(cs.InputError):
        audit = cs.audit(table, protect="g", selected="s", outcome="y", score="x", samples=5, **options)
        assert json.dumps(audit.to_dict(), allow_nan=False)
        assert report.as_text(audit)
        assert report.as_csv(audit)


def test_a_broken_limit_exits_with_1_after_the_result():
    assert as_json(f"{AUDIT} --limit 'impact_ratio >= 0.1' --exclude-under 2%")["holds"] is True
    assert as_json(f"{AUDIT} --limit 'impact_ratio >= 0.8'", code=1)["tables"]["sex"]["four_fifths"] is True
    assert (
        "is broken by intersections in Q1"
        in run(f"{AUDIT} --by quarter --limit 'impact_ratio >= 0.8'").output
    )


def test_the_page_and_the_spreadsheet(tmp_path):
    every = "--outcome passed --score score --scan --equalise tpr --change 0.1,-0.1 --rounds 3"
    for _ in range(2):  # each may replace its own file
        assert run(f"{AUDIT} {every} --report {tmp_path}/a.html --csv {tmp_path}/a.csv").exit_code == 0
    page, rows = (tmp_path / "a.html").read_text("utf-8"), pd.read_csv(tmp_path / "a.csv")
    assert page.index("<h2>The groups that fared worst") == page.index("<h2>")
    assert "complian" not in page.lower()
    assert "unlawful" in page
    assert rows["policy_tpr"].dropna().round(6).value_counts().tolist() == [8]
    assert rows.groupby("table")["size"].sum()["sex"] == 900


def test_a_groups_name_stays_text():
    names = ["<script>", "=1+1", "$x^$ & </svg>", "\x1b[2J"]
    table = {"<g>": names * 20, "h": ["$a^$"] * 80, "s": [1, 0, 0] * 26 + [1, 1], "x": [1, 2, 3, 4, 5] * 16}
    options = {
        "selected": "s",
        "outcome": "s",
        "score": "x",
        "equalise": "none",
        "change": (1, -1),
        "rounds": 1,
    }
    for audit in (
        cs.audit(table, protect="<g>", **options),
        cs.audit(table, protect="h", by="<g>", **options),
    ):
        page = report.as_html(audit)
        assert "<script>" not in page
        assert "\x1b" not in page + report.as_text(audit)
        assert "'=1+1" in report.as_csv(audit)


def test_scores_that_all_differ_are_read_as_any_others(tmp_path):
    scores = np.random.default_rng(0).random(1500)
    rows = [f"{'FM'[n % 2]},{score!r},{n % 3 == 0}" for n, score in enumerate(scores.tolist())]
    path = tmp_path / "decisions.csv"

    def audited(last_row):
        path.write_text("\n".join(["sex,score,ok", *rows, "", last_row]))
        return cs.audit(path, selected="above-median", score="score", outcome="ok", protect="sex").to_dict()

    assert audited("F,0.5,True")["tables"] == audited("F,50%,True")["tables"]
    with pytest.raises(cs.InputError, match=r"line 1503: .*'high' is not a number"):
        audited("F,high,True")


def test_the_sums_of_a_table_of_counts_are_no_group():
    table = {"sex": ["F", "F", "M", "M", "Total", "Total"], "hired": [1, 0] * 3, "n": [1, 3, 2, 2, 3, 5]}
    with pytest.raises(cs.InputError, match="'Total' seems to be the sum"):
        cs.audit(table, selected="hired", protect="sex", columns="weight=n")
