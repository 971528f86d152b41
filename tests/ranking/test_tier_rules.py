import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import consensus as cs
from tests import elections
from tests.elections import all_numbers, numbers
from tests.reference import ranking as reference


def tiers_of(result):
    return [list(numbers(tier)) for tier in result.tiers]


@pytest.mark.parametrize("rule", ["borda", "copeland", "minimax", "plurality", "rrf"])
@given(elections.with_seats(elections.ranked()))
def test_tiers_rankings_and_top_k_equal_the_definition(both_forms, rule, case):
    election, seats = case
    tiers, result = getattr(reference, rule)(election), cs.rank(election.profile, rule, all_tied=True)
    orders = sorted(sum(parts, ()) for parts in itertools.product(*map(itertools.permutations, tiers)))
    assert tiers_of(result) == tiers
    assert (list(map(numbers, result.rankings)), result.tied) == (orders, len(orders) > 1)
    top = cs.elect(election.profile, rule, seats=seats, all_tied=True)
    assert all_numbers(top.committees) == sorted({tuple(sorted(order[:seats])) for order in orders})
    assert top.order_elected == result.ranking[:seats]


@given(elections.ranked())
def test_points(election):
    assert list(cs.plurality(election.profile).scores.values()) == reference.first_places(election)
    assert list(cs.rrf(election.profile).scores.values()) == reference.rrf_scores(election)
    assert list(cs.borda(election.profile).scores.values()) == reference.borda_scores(election)


@pytest.mark.parametrize("strength", ["votes", "margin"])
@given(elections.ranked(sizes=(3, 7)))
def test_schulze_tiers(strength, election):
    assert tiers_of(cs.schulze(election.profile, strength=strength)) == reference.schulze(election, strength)


@given(elections.with_seats(elections.ranked()))
def test_schulze_ties_are_all_the_orders_that_agree_with_beats(both_forms, case):
    election, seats = case
    orders = reference.schulze_orders(election)
    assert list(map(numbers, cs.schulze(election.profile, all_tied=True).rankings)) == orders
    top = cs.elect(election.profile, "schulze", seats=seats, all_tied=True)
    assert all_numbers(top.committees) == sorted({tuple(sorted(order[:seats])) for order in orders})
    assert numbers(top.order_elected) == orders[0][:seats]


def test_schulze_past_one_word_of_candidates(both_forms):
    orders = np.argsort(np.random.default_rng(1).random((8, 70)), axis=1).tolist()
    election = elections.Ranked(70, [(1, [[c] for c in order]) for order in orders])
    assert tiers_of(cs.schulze(election.profile)) == reference.schulze(election)


def test_the_list_of_tied_rankings_is_capped_and_says_so():
    result = cs.borda(cs.RankedProfile.from_orders([[]], candidates=200), all_tied=True)
    assert (len(set(result.rankings)), result.truncated) == (1000, True)


def test_rrf_takes_its_offset_after_a_colon():
    votes = cs.RankedProfile.from_orders([["A", "B"], ["C", "B"], ["D", "A"]])
    assert [cs.rank(votes, rule).scores["C"] for rule in ("rrf", "rrf:0")] == [Fraction(1, 61), 1]
