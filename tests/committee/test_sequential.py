import itertools
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from tests import elections
from tests.elections import all_numbers, numbers
from tests.reference import committee as reference, optimal, sequential

RULES = {
    "seq-phragmen": (elections.approval, reference.seq_phragmen),
    "ear": (elections.ranked, reference.ear),
    "scottish-stv": (elections.ranked, lambda *arguments: reference.scottish_stv(*arguments)[0]),
    "droop-stv": (elections.ranked, reference.droop_stv),
    "hare-stv": (elections.ranked, partial(reference.droop_stv, hare=True)),
    "meek-stv": (elections.ranked, reference.meek_stv),
    "seq-pav": (elections.approval, partial(sequential.seq_thiele, reference.harmonic)),
    "seq-slav": (elections.approval, partial(sequential.seq_thiele, optimal.odd_harmonic)),
    "seq-cc": (elections.approval, partial(sequential.seq_thiele, lambda _: [1])),
    "revseq-pav": (elections.approval, sequential.revseq_pav),
    "ls-pav": (elections.approval, sequential.ls_pav),
    "equal-shares": (elections.approval, sequential.equal_shares),
    "maximin-support": (elections.approval, sequential.maximin_support),
}


@pytest.mark.parametrize("rule", RULES)
@given(data=st.data())
def test_the_winners_equal_the_definition(both_forms, rule, data):
    strategy, count = RULES[rule]
    election, seats = data.draw(elections.with_seats(strategy(sizes=(1, 8))))
    favoured = data.draw(st.permutations(range(election.size)))
    result = cs.elect(election.profile, rule, seats=seats, tie_break=favoured)
    arrange = sorted if rule in ("meek-stv", "revseq-pav", "ls-pav") else list
    assert arrange(numbers(result.order_elected or result.committee)) == arrange(
        count(election, seats, favoured)
    )


@pytest.mark.parametrize("rule", RULES)
@settings(max_examples=40)
@given(data=st.data())
def test_the_tied_committees_are_those_of_all_tie_break_orders(rule, data):
    strategy, count = RULES[rule]
    election, seats = data.draw(
        elections.with_seats(strategy(sizes=(3, 5), weights=st.just(st.integers(1, 2))))
    )
    wanted = {
        tuple(sorted(count(election, seats, order))) for order in itertools.permutations(range(election.size))
    }
    assert all_numbers(cs.elect(election.profile, rule, seats=seats, all_tied=True).committees) == sorted(
        wanted
    )
    assert cs.elect(election.profile, rule, seats=seats).tied == (len(wanted) > 1)


@given(elections.with_seats(elections.ranked(sizes=(2, 8))))
def test_every_scottish_stage_equals_the_definition_and_adds_up(both_forms, case):
    election, seats = case
    stages = cs.scottish_stv(election.profile, seats=seats).stages
    _, history = reference.scottish_stv(election, seats, range(election.size))
    assert [list(stage.tallies.values()) for stage in stages] == [
        list(tallies.values()) for tallies in history
    ]
    assert len({sum(stage.tallies.values()) + stage.exhausted for stage in stages}) == 1


@given(elections.with_seats(elections.ranked(sizes=(2, 8), ties=False)))
def test_textbook_stages_add_up_on_strict_ballots(case):
    election, seats = case
    valid = sum(weight for weight, tiers in election.ballots if tiers)
    for stage in cs.droop_stv(election.profile, seats=seats).stages:
        assert sum(stage.tallies.values()) + stage.exhausted == valid


def test_papers_that_stop_at_equal_ranks_and_blank_ones_are_counted():
    profile = cs.RankedProfile.from_orders({("A", ("B", "C")): 5, (("B", "C"),): 2, ("C", "D"): 1, (): 4})
    result = cs.scottish_stv(profile, seats=2)
    assert result.threshold == 3
    assert [note.text.split(": ")[1][:8] for note in result.notes] == ["4 ballot", "7 papers"]
    assert cs.elect(profile, seats=2).rule == "droop-stv"


def test_phragmen_sees_one_vote_in_2_to_the_53():
    votes = cs.ApprovalProfile.from_sets({("A",): 2**55, ("B",): 2**53, ("C",): 2**53 + 1})
    result = cs.seq_phragmen(votes, seats=2)
    assert (result.committee, result.tied) == (("A", "C"), False)


@pytest.mark.parametrize(("extra", "second"), [(-1, "B"), (1, "C")])
def test_ear_sees_one_vote_at_a_huge_threshold(extra, second):
    third = 2**58
    votes = {("A", "C", "B"): 2 * third + extra, ("B", "A", "C"): third - extra}
    assert cs.ear(cs.RankedProfile.from_orders(votes), seats=2).order_elected == ("A", second)


def test_many_harmless_ties_are_settled():
    parties = cs.ApprovalProfile.from_sets([range(3 * party, 3 * party + 3) for party in range(12)])
    assert cs.seq_phragmen(parties, seats=36).tied is False
    unknowns = cs.RankedProfile.from_orders({(0,): 5, (1,): 2, (2,): 1}, candidates=40)
    assert cs.scottish_stv(unknowns, seats=2).tied is False


def test_a_search_for_ties_that_runs_out_says_unknown():
    votes = cs.RankedProfile.from_orders({(0,): 30, (1,): 29, **{(c,): 1 for c in range(2, 30)}})
    assert cs.scottish_stv(votes, seats=1).tied is None


def test_textbook_stv_honours_the_time_limit():
    votes = cs.RankedProfile.from_orders({("A", "B"): Fraction(7), ("C",): 2})
    with pytest.raises(cs.OutOfTimeError):
        cs.droop_stv(votes, seats=2, time_limit=0)


@given(elections.with_seats(elections.approval(sizes=(2, 8))))
def test_payments_and_loads_buy_each_approved_winner_exactly(case):
    election, seats = case
    result = cs.equal_shares(election.profile, seats=seats)
    loads = [-Fraction(seats) / election.profile.voters] * len(election.ballots)
    for name in result.order_elected:
        before = list(loads)
        for voter, (_, approved) in enumerate(election.ballots):
            if int(name) in approved:
                loads[voter] = (
                    result.loads[name]
                    if name in result.loads
                    else min(0, loads[voter] + result.payments[name])
                )
        paid = sum(w * (new - old) for (w, _), new, old in zip(election.ballots, loads, before, strict=True))
        assert paid == any(int(name) in approved for _, approved in election.ballots)


def test_equal_shares_sees_one_vote_at_the_edge_of_affording():
    for extra, bought in [(0, ["A", "B"]), (1, ["A"])]:
        votes = cs.ApprovalProfile.from_sets({("A",): 2**60 + extra, ("B",): 2**60})
        assert list(cs.equal_shares(votes, seats=2).payments) == bought


@given(elections.with_seats(elections.ranked(sizes=(2, 7), ties=False)))
def test_meek_stages_add_up_and_the_threshold_falls(case):
    election, seats = case
    stages = cs.meek_stv(election.profile, seats=seats).stages
    valid = sum(weight for weight, tiers in election.ballots if tiers)
    assert {sum(stage.tallies.values()) + stage.exhausted for stage in stages} == {valid}
    assert stages[-1].threshold <= stages[0].threshold


def test_ear_takes_any_threshold_up_to_hare():
    votes = cs.RankedProfile.from_orders({tuple("ABC"): 8, tuple("CAB"): 3, tuple("BAC"): 1})
    assert cs.elect(votes, "ear:6", seats=2).threshold == 6
    for threshold in (4, 6.5):
        with pytest.raises(cs.InputError, match="over 4 and up to 6"):
            cs.ear(votes, seats=2, threshold=threshold)


@pytest.mark.parametrize("rule", ["droop-stv", "hare-stv"])
@given(elections.with_seats(elections.ranked(sizes=(4, 9))))
def test_cutting_long_fractions_changes_no_decision(monkeypatch, rule, case):
    monkeypatch.setattr("consensus.committee.stv.textbook._LONGEST_EXACT", 0)
    election, seats = case
    result = cs.elect(election.profile, rule, seats=seats)
    assert list(numbers(result.order_elected)) == RULES[rule][1](election, seats, range(election.size))


def test_textbook_stv_fills_many_seats():
    votes = cs.RankedProfile.from_orders(np.argsort(np.random.default_rng(0).random((2000, 60)), axis=1))
    result = cs.elect(votes, "droop-stv", seats=40, axioms="psc", time_limit=None)
    assert ([note.code for note in result.notes], result.axioms["psc"].holds) == (["cut"], True)
    assert abs(sum(result.stages[-1].tallies.values()) + result.stages[-1].exhausted - 2000) < Fraction(
        1, 10**40
    )
