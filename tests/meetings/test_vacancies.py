"""A casual vacancy unseats no one."""

import pytest
from hypothesis import assume, given, settings, strategies as st

import consensus as cs
from consensus import report
from tests import elections
from tests.cli import as_json, run


@pytest.mark.parametrize("rule", ["stv", "meek", "ers97-stv", "senate-stv", "us-stv", "ear", "borda"])
@given(elections.with_seats(elections.ranked(sizes=(2, 7))), st.data())
def test_the_others_keep_their_seats_and_a_harmless_recount_stands(rule, case, data):
    election, seats = case
    assume(seats < election.size)
    first = cs.elect(election.profile, rule, seats=seats).committee
    leaver = data.draw(st.sampled_from(first))
    result = cs.elect(election.profile, rule, seats=seats, vacate=leaver)
    (newcomer,) = result.replacements
    assert newcomer not in first
    assert set(result.committee) == {*first, newcomer} - {leaver}
    plain = cs.elect(election.profile, rule, seats=seats, withdraw=leaver).committee
    assert result.committee == plain or not set(first) - {leaver} <= set(plain)


# Birch is the last standing. Without Ash, Cedar and Elm both overtake Birch.
UPSET = {("Ash", "Cedar"): 18, ("Ash", "Elm"): 16, ("Birch",): 24, ("Cedar",): 20, ("Elm",): 21}


def test_a_member_whom_a_plain_recount_would_unseat_is_guarded():
    votes = cs.RankedProfile.from_orders(UPSET)
    assert cs.elect(votes, seats=2).committee == ("Ash", "Birch")
    assert "Birch" not in cs.elect(votes, seats=2, withdraw="Ash").committee
    result = cs.elect(votes, seats=2, vacate="Ash")
    assert (set(result.committee), result.replacements) == ({"Birch", "Cedar"}, ("Cedar",))
    assert "A plain recount would have unseated Birch." in report.as_text(result, 200)


def test_a_replacement_can_leave_in_turn():
    result = cs.elect(cs.RankedProfile.from_orders(UPSET), seats=2, vacate=["Ash", "Cedar"])
    assert (set(result.committee), result.replacements) == ({"Birch", "Elm"}, ("Elm",))


def test_someone_no_longer_willing_still_stood_in_the_original_count():
    keys = as_json("elect elections/club.blt --vacate Cedar --withdraw Birch")
    assert {"Ash", "Fir"} < set(keys["committee"])
    assert keys["replacements"] not in (["Birch"], ["Cedar"])
    assert (keys["options"]["vacate"], keys["options"]["withdraw"], keys["options"]["quotas"]) == (
        ["Cedar"],
        ["Birch"],
        [],
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--vacate Elm", "Elm has no seat to vacate"),
        ("--vacate Ahs", "Did you mean 'Ash'"),
        ("--vacate Ash --withdraw Fir", "Fir won a seat"),
        ("--vacate Ash --withdraw Birch,Elm,Hazel", "no candidate is left"),
    ],
)
def test_a_vacancy_that_cannot_be_filled_is_bad_input(options, message):
    result = run(f"elect elections/club.blt {options}")
    assert (result.exit_code, message in result.output) == (2, True)


@pytest.mark.parametrize("rule", ["stv", "meek", "droop-stv", "ers97-stv", "senate-stv", "schulze"])
@settings(max_examples=50)
@given(elections.with_seats(elections.ranked(sizes=(3, 6))), st.data())
def test_seats_that_the_voters_left_vacant_stay_so(rule, case, data):
    election, seats = case
    first = cs.elect(election.profile, rule, seats=seats, reopen="0")
    assume(0 < len(first.committee) < election.size - 1)
    leaver = data.draw(st.sampled_from(first.committee))
    result = cs.elect(election.profile, rule, seats=seats, reopen="0", vacate=leaver)
    assert set(first.committee) - {leaver} <= set(result.committee)
    assert result.vacant + len(result.replacements) == first.vacant + 1
    assert result.vacant >= first.vacant
