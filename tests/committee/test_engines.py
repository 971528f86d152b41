"""The parts of the searches that only long runs reach, brought forward to run on small elections."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.committee.assignment.supports import supports
from consensus.committee.search import tree
from tests import elections
from tests.committee.test_optimal import assert_optimal, drawn, strategy


@pytest.fixture
def enumerating(searching, monkeypatch):
    """Let the passes decide all that the root's first bound does not."""
    monkeypatch.setattr(tree, "_HEAD_START", -(10**18))
    monkeypatch.setattr("consensus.committee.search.passes._SLICE", 200)


@pytest.mark.parametrize("rule", ["pav", "cc", "lex-cc", "minimax-av"])
@settings(max_examples=40)
@given(data=st.data())
def test_enumeration_finds_every_optimum(both_forms, enumerating, rule, data):
    assert_optimal(rule, *data.draw(strategy(rule)))


@pytest.mark.parametrize("rule", ["pav", "cc", "minimax-av"])
@pytest.mark.parametrize("seed", range(3))
def test_enumeration_agrees_with_the_tree_with_and_without_quotas(request, searching, rule, seed):
    profile = drawn(rule, 60, 18, seed).profile.with_attributes({"side": "LLR" * 6})

    def optima():
        results = [
            cs.elect(profile, rule, seats=5, quotas=quotas, all_tied=True) for quotas in ((), "side=R >= 4")
        ]
        return [(result.status, result.score, result.committees) for result in results]

    by_tree = optima()
    request.getfixturevalue("enumerating")
    assert optima() == by_tree


def test_a_pass_that_finds_nothing_gives_a_true_bound(request, monkeypatch):
    profile = drawn("cc", 200, 24, 0).profile
    optimum = cs.cc(profile, seats=5).score
    request.getfixturevalue("enumerating")
    progress = []
    with cs.watch(progress.append):
        cs.cc(profile, seats=5)
    bounds = [each.bound for each in progress if each.bound is not None]
    assert bounds == sorted(bounds, reverse=True)
    assert len(set(bounds)) > 2
    assert bounds[-1] >= optimum


@pytest.mark.parametrize("rule", ["pav", "monroe", "borda-cc"])
def test_with_memory_full_and_polishing_at_once(searching, monkeypatch, rule):
    monkeypatch.setattr("consensus.committee.search.branching._MOST_BYTES", 1000)
    if rule != "pav":
        monkeypatch.setattr(tree, "_HEAD_START", 0)
    assert_optimal(rule, drawn(rule, *((7, 7) if "borda" in rule else (16, 10)), 5), 4)


@pytest.mark.parametrize("rule", ["pav", "minimax-av", "monroe", "max-phragmen", "var-phragmen"])
def test_from_a_greedy_start(searching, monkeypatch, rule):
    monkeypatch.setattr("consensus.committee.search.objective._MANY_SEATS", 0)
    assert_optimal(rule, drawn(rule, 14, 8, 7), 4)


def least_support(election, committee):
    subsets = (
        set(some) for size in range(len(committee)) for some in itertools.combinations(committee, size + 1)
    )
    return min(
        Fraction(sum(weight for weight, approved in election.ballots if approved & some), len(some))
        for some in subsets
    )


@pytest.mark.parametrize("bits", [0, 54, 70])
@pytest.mark.parametrize("seed", range(8))
def test_maximin_support_settles_stakes_that_differ_in_their_last_digit(bits, seed):
    random = np.random.default_rng(seed)
    ballots = [
        ((1 << bits) + int(random.integers(3)), set(random.choice(9, 2, replace=False).tolist()))
        for _ in range(14)
    ]
    election = elections.Approval(9, ballots)
    expected = []
    for _ in range(5):
        others = [candidate for candidate in range(9) if candidate not in expected]
        expected.append(max(others, key=lambda other: least_support(election, [*expected, other])))
    assert list(map(int, cs.maximin_support(election.profile, seats=5).order_elected)) == expected


@pytest.mark.parametrize("winners", [6, 70])
def test_supports_are_the_same_from_a_rough_start_and_from_merged_ballots(monkeypatch, winners):
    random = np.random.default_rng(0)
    approvers = [np.flatnonzero(random.random(300) < share) for share in random.random(winners) ** 3 / 3]
    counts = np.array([(int(high) << 70) + int(low) for high, low in random.integers(1, 9, (300, 2))], object)
    plain = sorted(supports(approvers, counts))
    monkeypatch.setattr("consensus.committee.assignment.flow._WORTH_ROUNDING", 0)
    assert sorted(supports(approvers, counts)) == plain
    monkeypatch.setattr("consensus.committee.assignment.flow._WORTH_MERGING", 0)
    assert sorted(supports(approvers, counts)) == plain
