"""What a result says about itself is true: its ties, its certainty, its firmness, and whom it names."""

import json
import shlex
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus import report, study, testing
from consensus.profile.ballots import Cast
from consensus.profile.weights import exact_weights
from tests.cli import ROOT, as_json, run
from tests.report.test_views import Page


def test_schulze_says_which_strength_it_used():
    assert "strength is its winning votes" in run("rank elections/panel.soc --rule schulze").output
    assert (
        "strength is its margin"
        in run("elect elections/panel.soc -k 1 --rule schulze --strength margin").output
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["count,rank1,rank2", "900,Ash,Elm", "100,Elm,Ash"],
        ["weight,rank1,rank2", "900.5,Ash,Elm", "100.5,Elm,Ash"],
        ["weight,rank1,rank2", *["0.9,Ash,Elm", "1.1,Ash,Elm"] * 450, *["1.1,Elm,Ash"] * 100],
        ["weight,rank1,rank2", *["0.001,Ash,Elm"] * 900, *["0.001,Elm,Ash"] * 100],
    ],
)
def test_nine_votes_in_ten_are_firm_however_they_are_weighted(tmp_path, lines):
    (tmp_path / "votes.csv").write_text("\n".join(lines))
    result = as_json(f"elect {tmp_path / 'votes.csv'} -k 1 --stability --samples 100 --workers 1")
    assert result["stability"]["chances"]["Ash"] == 1


def staked(sets, stakes):
    plain = cs.ApprovalProfile.from_sets([[name] for name in "ABC"])
    entries = [plain.roster.number(name) for ballot in sets for name in ballot]
    cast = Cast(np.cumsum([0, *map(len, sets)]), np.array(entries))
    return cs.ApprovalProfile.from_cast(list("ABC"), cast, exact_weights(stakes, len(sets)), are_stakes=True)


def test_one_large_stake_is_not_firm():
    votes = staked(["A", *"B" * 100], [900, *[1] * 100]).without("C")
    chance = study.stability(cs.av(votes, seats=1), samples=300).chances["A"]
    assert Fraction(1, 2) < chance < Fraction(3, 4)  # one voter is drawn with a chance near 1 - 1/e


def test_a_voters_exact_stake_is_in_no_witness_or_district():
    votes = staked(["A", "BC"], [7_654_321, 1_234_567])
    for result in (cs.check_committee(votes, ["B", "C"]), cs.monroe(votes, seats=1)):
        shown = json.dumps(result.to_dict()) + report.as_html(result)
        assert "1234567" not in shown.replace(",", "")
    witness = cs.check_committee(votes, ["B", "C"]).to_dict()["axioms"]["jr"]["witness"]
    assert "7654321" not in json.dumps(witness).replace(",", "")
    assert witness["ballots"] == [[7_700_000, ["A"]]]


@pytest.mark.parametrize("rule", ["kemeny", "schulze", "ranked-pairs", "borda"])
@given(testing.ranked_elections(candidates=(2, 4)), st.booleans())
def test_a_shortlist_is_tied_if_tied_rankings_give_different_lists(rule, election, all_tied):
    rankings = cs.rank(election.profile, rule, all_tied=True).rankings
    lists = {ranking[: election.seats] for ranking in rankings}
    result = cs.shortlist(cs.rank(election.profile, rule, all_tied=all_tied), election.seats, rule="plain")
    assert result.tied == (len(lists) > 1) or (result.tied is None and not all_tied)


def test_a_shortlist_is_not_proven_on_top_of_an_unproven_ranking():
    votes = study.generate(voters=9, candidates=60, attributes={"team": ["X", "Y"]})
    rough = cs.kemeny(votes, time_limit=0)
    result = cs.shortlist(rough, 4, quotas="team <= 2")
    assert (rough.status, result.status, result.tied) == ("bounded", "bounded", None)
    assert "Not proven optimal" in report.as_text(result)


@pytest.mark.parametrize("name", ["a\tb.soc", "two  spaces.soc", "it's\n.soc"])
def test_the_repeat_command_names_the_same_file(tmp_path, name):
    (tmp_path / name).write_bytes((ROOT / "elections/panel.soc").read_bytes())
    run(shlex.join(["rank", str(tmp_path / name), "--report", str(tmp_path / "page.html")]))
    texts = Page((tmp_path / "page.html").read_text("utf-8")).texts
    typed = next(text for text in texts if text.startswith("consensus rank")).removeprefix("consensus rank")
    echoed = subprocess.run(["bash", "-c", f"printf %s {typed}"], capture_output=True, text=True, check=True)
    assert echoed.stdout == str(tmp_path / name)


@pytest.mark.parametrize("command", ["rank", "compare --rule borda --workers 1 --out rows.csv"])
def test_a_judge_whom_an_option_names_is_in_no_output(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [
        "candidate,oak@example.org,yew@example.org,pine@example.org",
        "Ash,1,2,1",
        "Birch,2,1,3",
        "Cedar,3,3,2",
    ]
    (tmp_path / "judges.txt").write_text("\n".join(lines))
    printed = as_json(f"{command} judges.txt --ignore yew@example.org --report page.html")
    assert printed["options"]["ignore"] == ["#3"]
    written = [path.read_text("utf-8") for path in tmp_path.iterdir() if path.suffix != ".txt"]
    assert "@example" not in json.dumps([printed, written])


def test_no_note_quotes_a_candidates_address(tmp_path):
    rows = ["A,1 Mill Lane", "B,1 Mill Lane.", "C,2 Mill Lane", "D,3 Mill Lane"]
    (tmp_path / "people.csv").write_text("\n".join(["name,home address", *rows]))
    (tmp_path / "votes.csv").write_text("rank1,rank2,rank3,rank4\nA,B,C,D")
    assert "Mill" not in json.dumps(
        as_json(f"rank {tmp_path / 'votes.csv'} --candidates {tmp_path / 'people.csv'}")
    )


def test_two_files_of_one_budget_must_agree_on_it(tmp_path):
    town = (ROOT / "elections/town.pb").read_text("utf-8")
    (tmp_path / "richer.pb").write_text(town.replace("budget;", "budget;1", 1), "utf-8")
    with pytest.raises(cs.InputError, match="different budgets"):
        cs.read([ROOT / "elections/town.pb", tmp_path / "richer.pb"])
