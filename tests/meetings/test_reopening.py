"""Re-open nominations wins vacant seats, and is never a member."""

import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus import report, study
from consensus.run.catalog import RANKING_RULES
from tests import elections
from tests.rules import ON_BALLOTS

RON = "Re-open nominations"
STATUTES = ["scottish-stv", "meek-stv", "droop-stv", "us-stv", "ers97-stv", "senate-stv", "wigm-stv"]


def ballots(orders):
    return cs.RankedProfile.from_orders(orders, candidates=["Ash", "Birch", "Cedar", RON])


@pytest.mark.parametrize("rule", STATUTES)
def test_a_fresh_copy_takes_its_surplus(rule):
    result = cs.elect(ballots({("Ash", RON): 30, (RON,): 50, ("Birch",): 8, ("Cedar",): 7}), rule, seats=3)
    assert (result.committee, result.vacant, result.seats, result.tied) == (("Ash",), 2, 3, False)
    assert result.to_dict()["candidates"] == ["Ash", "Birch", "Cedar", RON]
    assert "Nominations are re-opened for 2 seats." in report.as_text(result)
    assert report.as_csv(result).count("true") == 1


def test_a_copy_is_not_excluded_before_its_turn():
    # It reaches the threshold only at Cedar's exclusion, and its copy had no votes until then.
    votes = ballots({(RON,): 30, ("Cedar", RON): 19, ("Ash",): 21, ("Birch", RON): 20})
    result = cs.elect(votes, "stv", seats=2)
    assert [stage.candidate for stage in result.stages[1:3]] == ["Cedar", RON]
    assert result.stages[2].tallies[f"{RON} (seat 2)"] > 17


@pytest.mark.parametrize("rule", [*STATUTES, "schulze", "borda"])
def test_it_stands_for_every_seat_even_if_the_people_are_too_few(rule):
    names = ["Ash", "Birch", "RON"]
    rejected = cs.RankedProfile.from_orders({("RON",): 97, ("Ash",): 2, ("Birch",): 1}, candidates=names)
    assert cs.elect(rejected, rule, seats=3).vacant == 3
    welcome = cs.RankedProfile.from_orders({("Ash", "Birch"): 50, ("Birch", "Ash"): 45, ("RON",): 1})
    result = cs.elect(welcome, rule, seats=4)
    assert (result.committee, result.vacant) == (("Ash", "Birch"), 2)


@pytest.mark.parametrize("rule", STATUTES)
@given(elections.with_seats(elections.ranked(sizes=(2, 6))))
def test_it_changes_nothing_under_stv_unless_it_could_win_twice(rule, case):
    election, seats = case
    plain = cs.elect(election.profile, rule, seats=seats)
    result = cs.elect(election.profile, rule, seats=seats, reopen="0")
    assert len(result.committee) + result.vacant == seats
    assert "0" not in result.committee
    if "0" not in plain.committee and rule in ("scottish-stv", "wigm-stv", "senate-stv"):
        assert result.committee == plain.committee


@pytest.mark.parametrize("rule", [name for name in RANKING_RULES if name in ON_BALLOTS])
@given(elections.with_seats(elections.ranked(sizes=(2, 5))), st.data())
def test_a_ranking_rule_elects_no_one_who_comes_after_it(rule, case, data):
    election, seats = case
    name = str(data.draw(st.integers(0, election.size - 1)))
    rankings = cs.rank(election.profile, rule, all_tied=True).rankings
    wanted = [tuple(sorted(order[: min(seats, order.index(name))])) for order in rankings]
    result = cs.elect(election.profile, rule, seats=seats, reopen=name)
    assert result.committee == wanted[0]
    assert result.tied == (len(set(wanted)) > 1)


@pytest.mark.parametrize("rule", ["av", "pav", "seq-phragmen", "equal-shares"])
def test_approvals_have_a_copy_for_each_seat(rule):
    votes = cs.ApprovalProfile.from_sets({("NOTA",): 60, ("Ash",): 30, ("Ash", "NOTA"): 35, ("Elm",): 4})
    result = cs.elect(votes, rule, seats=3)
    assert (result.committee, result.vacant) == (((), 3) if rule == "av" else (("Ash",), 2))
    assert (result.tied, result.lots) == (False, ())


def test_equal_ranks_elsewhere_do_not_stop_a_paper_at_the_copies():
    votes = ballots({(RON,): 80, (("Ash", "Birch"),): 1, ("Cedar",): 9})
    assert cs.elect(votes, "stv", seats=2).vacant == 2


@pytest.mark.parametrize(
    ("name", "vacant"), [("RON", 1), ("none of the above", 1), ("Reopen Nominations", 1), ("Ron", 0)]
)
def test_it_is_known_by_name(name, vacant):
    votes = cs.RankedProfile.from_orders({(name,): 2, ("Ash",): 1})
    assert cs.elect(votes, seats=1).vacant == vacant
    assert cs.elect(votes, seats=1, reopen="none").committee == (name,)


def test_two_such_names_are_a_question():
    votes = cs.RankedProfile.from_orders([["RON", "NOTA"]])
    with pytest.raises(cs.InputError, match="could each mean"):
        cs.elect(votes, seats=1)


@pytest.mark.parametrize("rule", ["stv", "schulze"])
def test_quotas_axioms_and_studies_work_beside_it(rule):
    votes = ballots({("Ash", "Birch", RON): 60, (RON,): 30, ("Cedar",): 9})
    votes = votes.with_attributes({"firm": ["X", "X", "Y", ""]})
    result = cs.elect(votes, rule, seats=2, quotas="firm <= 1", axioms="psc")
    assert (result.committee, result.vacant, result.quotas.holds) == (("Ash",), 1, True)
    assert "no-group" not in [note.code for note in result.notes]
    assert study.stability(result, samples=5).chances[RON] == 0
