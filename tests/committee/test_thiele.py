import itertools
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus.core.deadline import Deadline
from tests import elections
from tests.elections import numbers
from tests.reference import committee as reference, programs


def uniform(voters, size, seed, weight=lambda _: 1):
    marks = np.random.default_rng(seed).random((voters, size)) < 0.25
    return elections.Approval(
        size, [(weight(i), set(np.flatnonzero(row).tolist())) for i, row in enumerate(marks)]
    )


@given(elections.with_seats(elections.approval(sizes=(1, 9))))
def test_pav_gives_every_optimum_in_tie_break_order(both_forms, case):
    election, seats = case
    optima, result = (
        reference.thiele(election, seats, reference.harmonic(seats)),
        cs.pav(election.profile, seats=seats),
    )
    score = reference.thiele_score(election, optima[0], reference.harmonic(seats))
    assert (numbers(result.committee), result.tied) == (optima[0], len(optima) > 1)
    assert (result.status, result.score, result.bound) == ("optimal", score, score)
    assert list(map(numbers, cs.pav(election.profile, seats=seats, all_tied=True).committees)) == optima


@given(
    elections.with_seats(elections.approval(sizes=(3, 8))),
    st.lists(st.fractions(0, 1, max_denominator=9), max_size=4),
)
def test_any_falling_weights(both_forms, case, later):
    (election, seats), worths = case, [1, *sorted(later, reverse=True)]
    result = cs.thiele(election.profile, weights=worths, seats=seats, all_tied=True)
    assert list(map(numbers, result.committees)) == reference.thiele(election, seats, worths)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "weight", [lambda _: 1, lambda voter: 2**60 + voter % 3], ids=["equal", "nearly equal"]
)
def test_elections_that_need_branching(searching, seed, weight):
    election = uniform(30, 14, seed, weight)
    result = cs.pav(election.profile, seats=5, all_tied=True)
    assert list(map(numbers, result.committees)) == reference.thiele(election, 5, reference.harmonic(5))


@pytest.mark.parametrize("seed", range(3))
def test_the_optimum_equals_the_plain_program(seed):
    election = uniform(80, 28, seed)
    other = programs.best_pav_committee(28, Counter(frozenset(ballot) for _, ballot in election.ballots), 7)
    assert cs.pav(election.profile, seats=7).score == reference.thiele_score(
        election, other, reference.harmonic(7)
    )


@pytest.mark.parametrize("weight", [1, 2**70 + 1])
def test_party_lists_are_proven_despite_countless_ties(weight):
    lists = {
        tuple(range(50 * party, 50 * party + 50)): votes * weight for party, votes in enumerate([50, 30, 21])
    }
    result = cs.pav(cs.ApprovalProfile.from_sets(lists), seats=48)
    assert numbers(result.committee) == (*range(24), *range(50, 64), *range(100, 110))
    assert (result.status, result.tied) == ("optimal", True)


@pytest.mark.parametrize("checks", [0, 10, 60])
def test_stopping_early_leaves_a_true_bound(monkeypatch, checks):
    profile = uniform(200, 30, 0).profile
    best, calls = cs.pav(profile, seats=8).score, itertools.count()
    monkeypatch.setattr(Deadline, "passed", property(lambda _: next(calls) >= checks))
    result = cs.pav(profile, seats=8)
    assert (result.status, result.tied) == ("bounded", None)
    assert result.score <= best <= result.bound


def test_a_gap_ends_the_search():
    result = cs.pav(uniform(1000, 60, 0).profile, seats=10, gap=0.2, time_limit=None)
    assert result.score < result.bound <= result.score * Fraction(6, 5)


def test_rising_weights_are_refused():
    with pytest.raises(cs.InputError, match="never rise"):
        cs.thiele(uniform(3, 3, 0).profile, weights=[1, 2], seats=2)
