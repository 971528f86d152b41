import functools
import itertools

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

import consensus as cs
from consensus.core.deadline import Deadline
from consensus.profile.stack import TIED, UNTIED
from consensus.ranking.kemeny import pace, plain, tree, triangles
from consensus.ranking.kemeny.incumbent import Incumbent
from consensus.ranking.kemeny.ladders import Ladders
from consensus.ranking.kemeny.pairs import Pairs
from consensus.ranking.kemeny.relaxation import Relaxation
from consensus.ranking.kemeny.search import Search
from consensus.ranking.kemeny.subsets import kemeny_stacked
from consensus.ranking.kemeny.triangles import Triangles
from tests import elections
from tests.elections import all_numbers, numbers
from tests.reference import programs, ranking as reference


def tournament(size, seed, weights=(1, 1)):
    """Random pairwise weights: far harder than any real ballots."""
    rng = np.random.default_rng(seed)
    arcs = [pair if rng.random() < 0.5 else pair[::-1] for pair in itertools.combinations(range(size), 2)]
    counts = [weights[0] + int(rng.integers(0, weights[1])) for _ in arcs]
    return cs.RankedProfile.from_orders(arcs, weights=counts, unranked="ignore")


def fence(stakes):
    """The smallest margins on which the triangles alone leave a gap."""
    margins = np.zeros((2 * stakes, 2 * stakes), np.int64)
    margins[:stakes, stakes:] = 2 * np.eye(stakes, dtype=int) - 1
    return margins - margins.T


def best_bound(relaxation):
    return max(relaxation.bound for _ in range(12) if list(relaxation.tighten(10)))


@pytest.fixture(params=["by subsets", "by prefixes", "by relaxation"])
def each_method(request, monkeypatch):
    if request.param != "by subsets":
        monkeypatch.setattr("consensus.ranking.kemeny._FEW", 0)
    monkeypatch.setattr(plain, "_TINY", 12 if request.param == "by prefixes" else 0)


@given(elections.with_seats(elections.ranked(sizes=(2, 6))))
def test_every_optimum_in_tie_break_order(both_forms, each_method, case):
    election, seats = case
    optima, result = reference.kemeny(election), cs.kemeny(election.profile)
    least = reference.disagreement(reference.pairwise(election), optima[0])
    assert (numbers(result.ranking), result.tied) == (optima[0], len(optima) > 1)
    assert (result.status, result.disagreement, result.bound) == ("optimal", least, least)
    assert list(map(numbers, cs.kemeny(election.profile, all_tied=True).rankings)) == optima
    top = cs.elect(election.profile, "kemeny", seats=seats, all_tied=True)
    assert all_numbers(top.committees) == sorted({tuple(sorted(order[:seats])) for order in optima})
    assert top.order_elected == result.ranking[:seats]


@given(elections.ranked(sizes=(1, 6)))
def test_a_stack_gives_the_first_optimum_and_its_ties(both_forms, election):
    optima = reference.kemeny(election)
    margins = np.array(reference.pairwise(election), object)
    margins = (margins - margins.T) * election.profile.scale
    assume(abs(margins).sum() < 2**62)
    margins = margins.astype(np.int64)
    outcomes, ties = kemeny_stacked(np.stack([-margins, margins]))
    assert tuple(outcomes[1].tolist()) == optima[0]
    assert tuple(outcomes[0].tolist()) == min(order[::-1] for order in optima)
    assert ties.tolist() == [TIED if len(optima) > 1 else UNTIED] * 2


@pytest.mark.parametrize("seed", range(6))
def test_the_optimum_equals_the_plain_program(seed):
    profile = tournament(17 + seed % 2, seed, (1, 1 + seed))
    result = cs.kemeny(profile)
    assert result.disagreement == result.bound == programs.least_disagreement(profile.pairwise.tolist())


@pytest.mark.parametrize("seed", range(8))
def test_both_methods_list_the_same_optima(monkeypatch, seed):
    by_relaxation = cs.kemeny(tournament(16, seed), all_tied=True)
    monkeypatch.setattr(plain, "_TINY", 16)
    assert by_relaxation.rankings == cs.kemeny(tournament(16, seed), all_tied=True).rankings


@pytest.mark.parametrize("seed", range(8))
def test_branching_alone_reaches_the_optimum_from_a_poor_start(monkeypatch, seed):
    profile = tournament(22, seed)
    margins, least = profile.pairwise - profile.pairwise.T, cs.kemeny(profile).disagreement
    monkeypatch.setattr(Ladders, "renew", lambda _: ())
    monkeypatch.setattr(Search, "shake", lambda _, order, times: order)
    incumbent = Incumbent(margins, np.arange(22))
    for _ in plain.PlainTree(incumbent, Search(margins)).run():
        assert incumbent.bound <= least
    assert incumbent.cost == incumbent.bound == least


@given(st.permutations(range(6)))
def test_ladder_cuts_close_a_gap_and_hold_for_every_order(both_forms, start):
    margins = fence(3)[np.ix_(start, start)]
    pairs = Pairs(margins)
    triangles = Triangles(pairs)
    relaxation = Relaxation(pairs, Incumbent(margins, np.arange(6)).cost, [triangles])
    assert best_bound(relaxation) < 1.6
    relaxation.families.append(ladders := Ladders(pairs, triangles))
    assert 1.9 < best_bound(relaxation) < 2.001
    upper, lower = pairs.ends
    positions = np.array(list(itertools.permutations(range(6))))
    flips = positions[:, upper] > positions[:, lower]
    assert all((flips[:, cut.slots] @ cut.coefficients <= cut.limit).all() for cut in ladders.snapshot())


@pytest.mark.parametrize("base", [2**45, 2**70])
def test_weights_that_floats_cannot_tell_apart(monkeypatch, base):
    result = cs.kemeny(tournament(14, 3, (base, 3)))
    monkeypatch.setattr(plain, "_TINY", 14)
    exact = cs.kemeny(tournament(14, 3, (base, 3)))
    assert (result.status, result.ranking, result.bound) == ("optimal", exact.ranking, exact.disagreement)


@pytest.mark.parametrize("slices", [0, 2, 4])
def test_stopping_early_leaves_a_true_bound(monkeypatch, slices):
    profile = tournament(26, 1)
    least, calls = cs.kemeny(profile).disagreement, itertools.count()
    monkeypatch.setattr(Deadline, "passed", property(lambda _: next(calls) >= slices))
    result = cs.kemeny(profile)
    assert (result.status, result.tied) == ("bounded", None)
    assert result.bound <= least <= result.disagreement


def test_fine_slices_and_few_rows_a_round_reach_the_same_optimum(monkeypatch):
    expected = cs.kemeny(tournament(20, 2))
    for module, name, value in [
        (tree, "_SLICE", 0),
        (triangles, "_SLICE", 100),
        (triangles, "_MOST_NEW_ROWS", 40),
    ]:
        monkeypatch.setattr(module, name, value)
    result = cs.kemeny(tournament(20, 2))
    assert (result.status, result.ranking, result.bound) == ("optimal", expected.ranking, expected.bound)


def test_no_pass_is_begun_that_would_outlast_the_limit(monkeypatch):
    monkeypatch.setattr(pace, "_PACE", 1.0)
    profile = cs.RankedProfile.from_orders({(0, 1, 2): 3, (1, 2, 0): 2})
    hurried = cs.kemeny(profile, time_limit=5)
    assert "pair_counts" not in vars(profile)
    unhurried = cs.kemeny(profile, time_limit=500)
    assert (hurried.ranking, hurried.status, hurried.bound) == (cs.borda(profile).ranking, "bounded", 0)
    assert (unhurried.ranking, unhurried.status) == (("0", "1", "2"), "optimal")


@pytest.mark.parametrize("size", [6, 25])
@pytest.mark.parametrize("total", [2**53, 2**63 // 25**2, 2**63 // 6**2, 2**62, 2**63 - 1, 2**63, 2**64])
def test_weights_near_the_end_of_int64(both_forms, size, total):
    """Scaling the weights scales the optimum, and one more light ballot breaks only ties."""
    orders = np.argsort(np.arange(size) + size * np.random.default_rng(size).random((6, size)))
    sides, weight = {"side": ["LR"[number % 2] for number in range(size)]}, (total - 1) // 5
    small, large = (
        cs.RankedProfile.from_orders(orders, weights=[heavy] * 5 + [1]).with_attributes(sides)
        for heavy in (1000, weight)
    )
    fair = [functools.partial(cs.fair_kemeny, parity=0.2)] if size < 10 else []
    for rule in [cs.kemeny, cs.copeland, cs.schulze, *fair]:
        result, expected = rule(large), rule(small)
        heavy, light = divmod(expected.disagreement, 1000)
        assert (result.status, result.disagreement) == (expected.status, heavy * weight + light)
        assert result.bound in (None, result.disagreement)


def test_a_gap_ends_the_search():
    result = cs.kemeny(tournament(60, 0), gap=0.3, time_limit=None)
    assert 0.7 * result.disagreement <= result.bound < result.disagreement


def test_breeding_beats_descent(both_forms):
    pairs = tournament(30, 0, (1, 50)).pairwise
    search = Search(pairs - pairs.T)
    incumbent = Incumbent(pairs - pairs.T, search.descend(np.arange(30)))
    *_, bred = search.breed(incumbent.order, 10**6)
    assert sorted(bred) == list(range(30))
    assert incumbent.cost_of(bred) < incumbent.cost


def test_a_tie_is_seen_in_a_block_too_large_to_list():
    rng = np.random.default_rng(0)
    orders = np.argsort(np.arange(150) + 10 * rng.standard_normal((4, 150)), axis=1)
    result = cs.kemeny(cs.RankedProfile.from_orders(orders), all_tied=True)
    assert (result.status, result.tied, result.truncated) == ("optimal", True, True)
    assert {cs.check_ranking(result.profile, order).disagreement for order in result.rankings[::100]} == {
        result.bound
    }
