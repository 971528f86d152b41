import json

import pandas as pd
import pytest

import consensus as cs
from consensus import report, study
from tests.cli import ROOT, as_json, run
from tests.report.test_views import Page
from tests.scores.sheets import as_long_table, panel, written

BOARD = (
    "shortlist elections/reviews.csv --criteria merit=2,impact=1 -k 8 --candidates elections/fellows.csv "
    "--quota 'gender=F >= 50%' --stability --samples 100 --workers 1"
)


def test_a_sheet_is_known_from_a_list_and_gives_its_real_scores(tmp_path):
    sheet = panel()[1]
    path, wanted = as_long_table(tmp_path, sheet), cs.adjusted_mean(cs.ScoreSheet.from_scores(sheet))
    for given in (path, pd.read_csv(path), cs.read(path), wanted):
        result = cs.shortlist(given, 5)
        assert (result.rule, result.basis.rule, result.ranking) == (
            "plain",
            "adjusted-mean",
            wanted.ranking[:5],
        )
        assert result.scores == pytest.approx([wanted.scores[name] for name in result.ranking])
    assert as_json(f"shortlist {path} -k 5 --withdraw {wanted.ranking[0]}")["ranking"][0] != wanted.ranking[0]
    listing = written(tmp_path, "list.csv", "reviewer,applicant,score", [("J", "Ash", 1), ("J", "Elm", 2)])
    assert cs.shortlist(listing, 1, rule="plain").basis is None


def test_a_bad_score_is_refused_with_its_line(tmp_path):
    path = as_long_table(tmp_path, [{"Ash": 1, "Elm": 2}, {"Ash": 3, "Elm": "seven"}])
    result = run(f"shortlist {path} -k 1")
    assert (result.exit_code, "line 5" in result.output) == (2, True)


def test_the_unrated_get_no_place():
    sheet = cs.ScoreSheet.from_scores([[None, 1, 2], [None, 2, 3]], candidates="ABC")
    result = cs.shortlist(sheet, 2, tie_break="A")
    assert (result.ranking, result.order.tolist(), result.to_dict()["unrated"]) == (("C", "B"), [2, 1], ["A"])
    with pytest.raises(cs.InputError, match="have A judged"):
        cs.shortlist(sheet, 3)
    assert cs.elect(sheet, "k-borda", seats=2).committee == ("B", "C")


@pytest.mark.parametrize("rule", ["detconstsort", "calibrated"])
def test_a_blank_attribute_neither_lifts_nor_lowers(rule):
    genders = ["M", "", "M", "M", "F", "F", "F", ""]
    result = cs.shortlist(range(8, 0, -1), 5, attributes={"gender": genders}, rule=rule)
    assert (result.order[1], sorted(result.order.tolist())) == (1, [0, 1, 2, 4, 5])
    assert result.fairness.audit.attributes["gender"].impact_ratio == 1


def test_the_boards_page_is_plain_and_names_no_judge(tmp_path):
    text = run(f"{BOARD} --report {tmp_path / 'board.html'}").output
    page = " ".join(Page((tmp_path / "board.html").read_text("utf-8")).texts)
    body, appendix = page.split("Appendix")
    for part in ("9.25", "Likely range", "Chance", "borderline", "harshest", "in place of Sam", "Lior"):
        assert part in body
        assert part in text
    assert all(word in appendix and word not in body + text for word in ("NDKL", "IGF"))
    assert "South" not in text.split("\n\n")[1]  # no quota is on the region
    assert "R01" in (ROOT / "elections/reviews.csv").read_text()
    assert "R01" not in page + text + json.dumps(as_json(BOARD))


def test_places_are_never_shown_as_scores():
    sheet = cs.ScoreSheet.from_scores([[7, 9, 2], [6, 8, 3]]).with_attributes({"team": "XXY"})
    result = cs.shortlist(sheet, 2, quotas="team=Y >= 1")
    text = report.as_text(result, studies=[study.stability(result, samples=5)])
    assert (result.basis.rule, "Mean score" in text, "8.50" in text) == ("kemeny", True, True)
    assert "Score" not in text
    assert "total" not in text


def test_a_cell_of_one_raises_no_alarm():
    groups = {"sex": list("FMFMFMFMF"), "area": list("NNSSNNSSW")}
    text = report.as_text(cs.shortlist(range(9, 0, -1), 4, attributes=groups, rule="plain"))
    assert "meet the four-fifths rule" in text
    assert "F & W" in text.split("Too small to compare: area=W,")[1]


def test_a_leaderboard_shows_its_coverage():
    text = run("rank elections/benchmark.csv --best high --lower-is-better 'Error rate'").output
    assert "epsilon      2 of 7" in text
    assert text.index("under half that: epsilon (2)") < text.index("36 scores")


def test_a_tie_at_the_cut_is_found_behind_many_ties_below_it():
    sheet = cs.ScoreSheet.from_scores([[20, 19, 18, *range(10, 0, -1)], [20, 18, 19, *range(1, 11)]])
    result = cs.shortlist(sheet, 2)
    assert (result.basis.rule, result.tied) == ("kemeny", True)
    assert "a list with 2 in place of 1 is as good" in report.as_text(result)


def test_an_attribute_that_no_one_has_stops_nothing():
    sheet = cs.ScoreSheet.from_scores([[4, 3, 2, 1]] * 2).with_attributes({"notes": [""] * 4})
    assert cs.shortlist(sheet, 2).rule == "plain"
    sheet = sheet.with_attributes({"side": "XXYY"})
    assert cs.shortlist(sheet, 2).ranking == ("0", "2")
    assert list(cs.rank(sheet, parity=0).fairness.fpr) == ["side"]


def test_a_column_that_is_mostly_blank_does_not_undo_the_balance_of_another():
    attributes = {"gender": list("MMMMMMFFFFFF"), "needs": ["", "", "", "", "", "yes"] * 2}
    result = cs.shortlist(range(12, 0, -1), 4, attributes=attributes)
    assert result.fairness.audit.attributes["gender"].selected == {"F": 2, "M": 2}


@pytest.mark.parametrize("size", [4, 12])
@pytest.mark.parametrize(
    "command",
    [
        "shortlist {sheet} -k 2",
        "shortlist {sheet} -k 2 --quota 'gender=F >= 1' --stability --samples 3",
        "shortlist {listing} -k 2",
        "rank {sheet} --frontier",
        "rank {sheet} --parity 0.5",
    ],
)
def test_personal_columns_are_never_shown_unasked(tmp_path, command, size):
    people = [
        (f"c{n}", "FM"[n % 2], f"{n} Secret Street", "SECRET-1990", f"Secret plea {n}") for n in range(size)
    ]
    table = written(tmp_path, "people.csv", "name,gender,Anschrift,Date of birth,plea", people)
    sheet = as_long_table(tmp_path, [{f"c{n}": n for n in range(size)}] * 2)
    listing = written(tmp_path, "list.csv", "name,score", [(f"c{n}", n) for n in range(size)])
    command = f"{command.format(sheet=sheet, listing=listing)} --candidates {table}"
    result = run(f"{command} --report {tmp_path / 'page.html'}")
    shown = result.output + (tmp_path / "page.html").read_text("utf-8") + json.dumps(as_json(command))
    assert (result.exit_code, "gender" in result.output, "Not taken as groups" in result.output) == (
        0,
        True,
        True,
    )
    assert "secret" not in shown.casefold()


def test_a_column_that_hardly_repeats_counts_once_it_is_named():
    votes = cs.RankedProfile.from_orders([range(6)]).with_attributes({"employer": "AABCDE"})
    assert cs.rank(votes).fairness is None
    with pytest.raises(cs.InputError, match="hardly repeats: 'employer'"):
        cs.rank(votes, parity=1)
    assert (
        cs.rank(votes, protect="employer").fairness.fpr == cs.rank(votes, parity={"employer": 1}).fairness.fpr
    )
