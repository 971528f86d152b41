"""Each query's ranking is the one that its rows give alone, from a table or from TREC runs."""

import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.formats import trec
from consensus.formats.source import Source
from tests.cli import ROOT, as_json, run

RUNS = "elections/bm25.run elections/dense.run"


@st.composite
def tables(draw):
    """Three queries with items of their own, and many equal scores."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = [
        (f"q{query}", f"s{judge}", "aBcDeFg"[item], int(random.integers(11, 16)))
        for query in range(3)
        for judge in range(int(random.integers(2, 5)))
        for item in random.permutation(7)[: random.integers(2, 6)]
    ]
    table = pd.DataFrame(rows, columns=["query", "voter", "item", "score"])
    return table.sample(frac=1, random_state=0) if draw(st.booleans()) else table


def assert_as_alone(table, function, rule, reading=None, **options):
    reading = reading or {}
    outcomes = function(table, rule, by="query", **reading, **options)
    assert list(outcomes) == list(table["query"].unique())
    for query, rows in table.groupby("query"):
        profile = cs.read(rows.drop(columns="query"), **reading)
        alone, found = function(profile, rule, **options), outcomes[query]
        names = alone.ranking if function is cs.rank else alone.committee
        assert (found.names, found.status, found.tied) == (names, alone.status, bool(alone.tied))
        wanted = {name: float(score) for name, score in (alone.scores or {}).items()}
        assert {name: found.scores[name] for name in wanted} == pytest.approx(wanted)


@pytest.mark.parametrize("rule", ["rrf", "rrf:0", "borda", "combsum", "combmnz", "schulze", "mean", None])
@settings(max_examples=settings().max_examples // 12)
@given(tables(), st.sampled_from([{}, {"unranked": "last"}, {"best": "low"}]))
def test_each_query_is_ranked_as_if_alone(rule, table, reading):
    if "best" in reading:
        table = table.assign(score=table["score"] + 0.5)
    assert_as_alone(table, cs.rank, rule, reading)
    assert_as_alone(table, cs.elect, rule, reading, seats=2)


@settings(max_examples=5)
@given(tables())
def test_options_and_columns_that_only_the_full_reader_knows(table):
    assert_as_alone(table, cs.rank, "rrf", tie_break="random:1")
    assert_as_alone(table.assign(weight=table["voter"].str[1].astype(int) + 1), cs.rank, "borda")


def test_a_frame_of_attributes_lets_each_query_meet_a_quota():
    people = pd.read_csv(ROOT / "elections/documents.csv")
    runs = [ROOT / path for path in RUNS.split()]
    found = cs.elect(runs, by="query", seats=1, candidates=people, quotas="source=news >= 1")
    assert [found[query].committee for query in found] == [("news-flood",), ("news-bakery",)]


def test_a_table_of_runs_may_have_gaps_and_other_columns():
    table = {"qid": list("pppqq"), "run": list("xxyxy"), "docno": list("abbcc"), "title": list("ABBCC")}
    found = cs.rank(table | {"score": [2, 1, None, None, 5]}, by="qid")
    assert (found["p"].scores, found["q"].scores) == ({"a": 1 / 61, "b": 1 / 62}, {"c": 1 / 61})


@given(st.lists(st.text("aAbZ0-é", min_size=1, max_size=4), min_size=1, unique=True))
def test_ties_go_by_the_alphabet(names):
    table = {
        "query": ["q"] * len(names),
        "system": ["s"] * len(names),
        "doc": names,
        "score": [1] * len(names),
    }
    assert list(cs.rank(table, by="query")["q"].ranking) == sorted(sorted(names), key=str.casefold)


def test_unlike_ranks_with_equal_sums_are_a_tie():
    """With no offset, 1/2 + 1/3 + 1/6 is 1, though not in floats."""
    lists = {"s1": "ab", "s2": "cdb", "s3": "cdefgb"}
    rows = [("q", name, item, -place) for name, items in lists.items() for place, item in enumerate(items)]
    table = dict(zip(("query", "system", "doc", "score"), zip(*rows, strict=True), strict=True))
    found = cs.rank(table, "rrf:0", by="query")["q"]
    assert (found.ranking[:4], found.tied) == (("c", "a", "b", "d"), True)
    assert found.scores["a"] == found.scores["b"] == found.scores["d"]


def test_each_ward_of_a_table_of_ballots(tmp_path):
    path = tmp_path / "wards.csv"
    rows = ["North,Ash,Elm", "South,Fir,Oak", "North,Ash,Elm", "South,Oak,Fir", "north,Elm,", "South,Oak,"]
    path.write_text("\n".join(["Council election", "Ward,1st choice,2nd choice", *rows]))
    results = as_json(f"elect {path} --by ward -k 1")["results"]
    assert {ward: result["committee"] for ward, result in results.items()} == {
        "North": ["Ash"],
        "South": ["Oak"],
    }


def test_no_voter_is_shown_and_one_who_votes_in_two_wards_is_noted(tmp_path):
    path = tmp_path / "wards.csv"
    rows = [
        "a@x.org,1,North,Ash,Elm",
        "b@x.org,2,North,Ash,Elm",
        "A@x.org,3,South,Elm,Ash",
        "c@x.org,4,,Elm,Ash",
    ]
    path.write_text("\n".join(["Voter email,Seat,Ward,1st choice,2nd choice", *rows]))
    printed = run(f"elect {path} --by ward -k 1 --ignore seat").output
    assert "1 voter under more than one 'Ward'" in printed
    assert "Ward (blank):" in printed
    for column in ("'voter email'", "seat"):
        refused = run(f"elect {path} --by {column} -k 1")
        assert (refused.exit_code, "tells the voters apart" in refused.output) == (2, True)
        assert "x.org" not in printed + refused.output


def test_one_bad_part_has_its_line_and_stops_no_other(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("panel,judge,item,score,weight\nA,j,x,7,1\nA,j,y,8,1\nB,j,x,5,1\nB,j,y,7,1\nB,j,x,6,1\n")
    results = as_json(f"rank {path} --by panel --rule mean")["results"]
    assert (results["A"]["ranking"], results["B"]["status"]) == (["y", "x"], "error")
    assert "line 6" in results["B"]["problem"]


def test_a_run_as_people_save_it(tmp_path):
    wanted = as_json(f"rank {RUNS}")["results"]
    text = (ROOT / "elections/dense.run").read_text().replace("dense", "bm25")  # the other file's tag
    lines = ["# by hand", *reversed(text.replace(" ", "\t").splitlines()), "", ""]
    (tmp_path / "typed.txt").write_text("\ufeff" + "\r\n".join(lines), "utf-8", newline="")
    (tmp_path / "packed.run.gz").write_bytes(gzip.compress(text.encode()))
    for name in ("typed.txt", "packed.run.gz"):
        assert as_json(f"rank {tmp_path / name} elections/bm25.run")["results"] == wanted


@pytest.mark.parametrize(("line", "message"), [("q Q0 d 2 1.5", "5 fields"), ("q Q0 d 2 nan s", "score is")])
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "a.run").write_text(f"q Q0 c 1 2 s\n\n{line}\n")
    with pytest.raises(cs.InputError, match=f"a.run, line 3: .*{message}"):
        cs.rank(tmp_path / "a.run", by="query")


@given(st.lists(st.sampled_from(["q Q0 d 1 2.5 s\n", "q", " ", "\n", "#", "\0", "1e999", "7", "\x85", "\r"])))
def test_splitting_at_once_agrees_with_reading_line_by_line(pieces):
    text = "".join(["q Q0 c 1 2 s\n", *pieces])

    def outcome():
        try:
            return repr(trec.read([Source.of_text(text)]))
        except cs.InputError as error:
            return str(error)

    at_once = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trec, "_plain", lambda _: None)
        assert outcome() == at_once


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.run"])
def test_what_is_written_is_the_outcome_and_can_be_read(tmp_path, name):
    out, fused = tmp_path / name, as_json(f"rank {RUNS}")["results"]
    for _ in range(2):  # it may replace its own file
        assert run(f"rank {RUNS} --out {out}").exit_code == 0
    again = as_json(f"shortlist {out} --by query -k 9 --rule plain")["results"]
    for query, result in fused.items():
        assert (again[query]["ranking"], again[query]["scores"]) == (result["ranking"], result["scores"])


def test_a_run_s_scores_fall_even_if_the_list_s_do_not(tmp_path):
    out = tmp_path / "page.run"
    quota = "--candidates elections/documents.csv --quota 'source=blog >= 1 in top 1'"
    assert run(f"shortlist elections/bm25.run -k 3 {quota} --out {out}").exit_code == 0
    assert [line.split()[2:5] for line in out.read_text().splitlines()[:2]] == [
        ["blog-surfing", "1", "3.0"],
        ["wiki-tides", "2", "2.0"],
    ]


def test_no_input_and_no_other_file_is_replaced(tmp_path):
    for name, message in (("own.run", "already uses"), ("other.run", "--force")):
        (tmp_path / name).write_text("q Q0 d 1 2 s\n")
        result = run(f"rank {tmp_path / 'own.run'} --out {tmp_path / name}")
        assert (result.exit_code, message in result.output) == (2, True)
        assert (tmp_path / name).read_text() == "q Q0 d 1 2 s\n"


def test_a_page_and_a_spreadsheet_even_if_no_one_has_a_list(tmp_path):
    files = f"--csv {tmp_path / 'a.csv'} --report {tmp_path / 'a.html'} --out {tmp_path / 'b.csv'}"
    assert (
        run(f"shortlist elections/feed.csv --by user -k 2 --quota 'seller=small >= 3' {files}").exit_code == 0
    )
    assert (tmp_path / "a.csv").read_text().count("infeasible") == 3
    assert (tmp_path / "b.csv").read_text().splitlines() == ["user,item,rank,score"]


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    (tmp_path / "a.csv").write_text('user,item,score\n=u,"@a,b",1\n')
    run(f"shortlist {tmp_path / 'a.csv'} --by user -k 1 --rule plain --out {tmp_path / 'out.csv'}")
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "'=u,\"'@a,b\",1,1.0"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"rank {RUNS} --out fused.txt", ".parquet"),
        (f"rank {RUNS} --stability", "does not go with --by"),
        (f"rank {RUNS} --publish results", "--publish does not go with --by"),
        (f"rank {RUNS} --rule pav", "no ranking"),
        (f"rank {RUNS} elections/panel.soc", "not a TREC run"),
        (f"shortlist {RUNS} -k 2 --rule plain", "Fuse them first"),
        ("rank elections/panel.soc --out fused.csv", "goes with --by"),
        ("shortlist elections/feed.csv --by usr -k 1", "Did you mean 'user'"),
        ("shortlist elections/applicants.csv -k 1 --rule amortised", "--by"),
    ],
)
def test_what_cannot_be_done_is_one_error(command, message):
    result = run(command)
    assert (result.exit_code, message in result.output) == (2, True), result.output


def test_names_that_start_with_random_are_no_lot():
    table = {"user": ["u", "u"], "item": ["svm", "random forest"], "score": [1, 1], "kind": ["a", "a"]}
    lists = cs.shortlist(table, 1, by="user", protect="kind", tie_break="random forest,svm")
    assert "random forest" in lists.to_frame().iloc[0].tolist()
