from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import consensus as cs
from tests import elections

Ranked, Approval = cs.RankedProfile, cs.ApprovalProfile


@given(elections.ranked())
def test_ranked_ballots_are_merged_and_nothing_is_lost(both_forms, election):
    wanted = Counter()
    for weight, tiers in election.ballots:
        wanted[tuple(tuple(sorted(tier)) for tier in tiers)] += weight
    got = [(tuple(map(elections.numbers, tiers)), weight) for weight, tiers in election.profile.listed()]
    assert sorted(got) == sorted(wanted.items())


@given(elections.approval())
def test_approval_ballots_are_merged_and_nothing_is_lost(both_forms, election):
    wanted = Counter()
    for weight, approved in election.ballots:
        wanted[tuple(sorted(approved))] += weight
    got = [(elections.numbers(names), weight) for weight, names in election.profile.listed()]
    assert sorted(got) == sorted(wanted.items())


@given(elections.ranked(sizes=(2, 6)))
def test_withdrawing_equals_never_standing(both_forms, election):
    last = election.size - 1
    ballots = [
        (w, [[c for c in tier if c != last] for tier in tiers if tier != [last]])
        for w, tiers in election.ballots
    ]
    assert election.profile.without([last]).listed() == elections.Ranked(last, ballots).profile.listed()


@pytest.mark.parametrize(
    "profile",
    [
        Ranked.from_orders([["B", "A", "C"], ["B", "A", "C"], ["C", "B", "A"]]),
        Ranked.from_orders({("B", "A", "C"): 2, ("C", "B", "A"): 1, ("A",): 0}),
        Ranked.from_orders(np.array([[1, 0, 2], [2, 1, 0]]), weights=np.array([2, 1]), candidates="ABC"),
        Ranked.from_orders(np.array([["B", "A", "C"], ["C", "B", "A"]]), weights=[2.0, "1"]),
        Ranked.from_orders([[1, 0, 2], [2, 1, 0]], weights=[2, 1], candidates="ABC"),
        Ranked.from_ranks([[2, 1, 3], [30, 20, 10]], weights=[2, 1], candidates="ABC"),
        Ranked.from_scores([{"A": 0, "B": 1.5, "C": -1}, {"C": 9, "B": 2, "A": 1}], weights=[2, 1]),
        Ranked.from_scores(np.array([[5, 9, 0], [0, 1, 2]], np.uint8), weights=[2, 1], candidates="ABC"),
    ],
)
def test_every_way_to_give_rankings(profile):
    assert profile.candidates == ("A", "B", "C")
    assert profile.listed() == [(2, [["B"], ["A"], ["C"]]), (1, [["C"], ["B"], ["A"]])]


def test_gaps_and_equal_ranks_in_a_table():
    profile = Ranked.from_ranks([[1, None, 1], [np.nan, 2, 1]], candidates="ABC")
    assert profile.listed() == [(1, [["A", "C"]]), (1, [["C"], ["B"]])]


def test_an_approval_matrix():
    assert Approval.from_matrix([[1, 0, 1], [0, 0, 0]], candidates="ABC").listed() == [
        (1, []),
        (1, ["A", "C"]),
    ]


def test_weights_are_exact():
    assert Approval.from_sets([{"A"}] * 3, weights=[0.1, Decimal("0.2"), "1/3"]).voters == Fraction(19, 30)
    assert Approval.from_sets([{"A"}] * 4, weights=np.full(4, 2**62 + 1)).voters == 2**64 + 4


def test_a_repeated_name_keeps_its_first_place_and_is_noted():
    profile = Ranked.from_orders([["A", "B", "A", "C"], ["B", ["B", "C"]]])
    assert profile.listed() == [(1, [["A"], ["B"], ["C"]]), (1, [["B"], ["C"]])]
    assert not profile.has_ties
    assert [note.code for note in profile.notes] == ["repeats"]


def test_attribute_values_forgive_case_and_spaces():
    profile = Approval.from_sets([{"A", "B", "C"}]).with_attributes({"gender": {"A": "F", "b": " f "}})
    assert profile.attributes == {"gender": ("F", "F", "")}


def test_a_profile_cannot_be_changed():
    profile = Ranked.from_orders([[0, 1]])
    for array in (*profile.ballots, profile.counts, profile.pairwise):
        assert not array.flags.writeable


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Ranked.from_orders([["A"]], weights=[-1]), "negative"),
        (lambda: Ranked.from_orders([["A"]], weights=[float("nan")]), "not a weight"),
        (lambda: Ranked.from_orders([["A"]], weights=["1e500"]), "digits"),
        (lambda: Ranked.from_orders([["A"]], weights=[1, 2]), "1 ballots and 2 weights"),
        (lambda: Ranked.from_orders([["Ahs"]], candidates=["Ash", "Elm"]), "Did you mean 'Ash'"),
        (lambda: Ranked.from_orders(np.array([[0, -1]])), "no candidate -1"),
        (lambda: Ranked.from_orders([{"A", "B"}]), "no order"),
        (lambda: Ranked.from_orders([["A"]], candidates="AA"), "two candidates"),
        (lambda: Ranked.from_orders([]), "0 candidates"),
        (lambda: Ranked.from_ranks([[1, 2], [1]]), "not a table"),
        (lambda: Approval.from_sets(["Ash", "Elm"]), "collection"),
        (lambda: Approval.from_matrix([[2, 0]]), "more than 0 and 1"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(cs.InputError, match=message):
        build()
