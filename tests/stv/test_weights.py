"""Thresholds and precision at any scale of weights."""

from fractions import Fraction

import pytest

import consensus as cs

PSC = ["psc", "weak-psc", "hare-psc", "weak-hare-psc", "strict-psc"]
RULES = ["scottish-stv", "droop-stv", "meek-stv", "ear"]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("one", [1, Fraction(1, 5), Fraction(1, 10**12)])
def test_shares_elect_whom_whole_numbers_do(rule, one):
    votes = cs.RankedProfile.from_orders({("Ash", "Elm"): 4 * one, ("Fir",): one})
    assert cs.elect(votes, rule, seats=2).committee == ("Ash", "Elm")


def test_psc_scales_shares_to_whole_numbers():
    votes = cs.RankedProfile.from_orders({("Ash", "Elm"): 0.8, ("Fir",): 0.2})
    assert cs.elect(votes, "stv", seats=2).threshold == Fraction(2, 5)
    assert cs.check_psc(votes, ["Ash", "Fir"]).holds is False
    assert cs.check_weak_psc(votes, ["Ash", "Fir"]).holds is False


@pytest.mark.parametrize("rule", RULES)
def test_splitting_a_ballot_leaves_the_threshold(rule):
    split = cs.RankedProfile.from_orders([["Ash"], ["Ash"], ["Elm"]], weights=[4.5, 2.5, 2])
    whole = cs.RankedProfile.from_orders({("Ash",): 7, ("Elm",): 2})
    assert cs.elect(split, rule, seats=1).threshold == cs.elect(whole, rule, seats=1).threshold


@pytest.mark.parametrize("weight", [2**62 + 1, 5 * 10**18, 2**63 - 1, 2**63])
@pytest.mark.parametrize("axiom", PSC)
def test_psc_does_not_overflow(both_forms, axiom, weight):
    tester = getattr(cs, f"check_{axiom.replace('-', '_')}")
    for size in range(3, 9):  # in some of these, two of the ballot's sets share a bucket
        votes = cs.RankedProfile.from_orders({tuple(range(size - 1)): weight}, candidates=size)
        assert tester(votes, [str(size - 1)]).holds is False


@pytest.mark.parametrize("heavy", [10**8, 10**15, 10**30])
def test_meek_sees_small_votes_beside_a_huge_one(both_forms, heavy):
    votes = cs.RankedProfile.from_orders({("Ash",): heavy, ("Birch",): 1, ("Cedar",): 2})
    assert cs.elect(votes, "meek-stv", seats=2).committee == ("Ash", "Cedar")
