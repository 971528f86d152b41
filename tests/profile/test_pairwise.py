import numpy as np
import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus.profile import pairwise
from tests import elections
from tests.reference import ranking as reference


@given(elections.ranked())
def test_the_matrix_equals_the_definition(both_forms, election):
    assert election.profile.pairwise.tolist() == reference.pairwise(election)


@given(elections.ranked(weights=st.just(st.integers(1, 9))))
def test_so_does_the_vector_kernel(both_forms, election):
    profile = election.profile
    planes = [np.flatnonzero(profile.counts >> bit & 1) for bit in range(6)]
    pairs = pairwise._by_blocks(
        profile.ballots, planes, profile.total, election.size, election.unranked == "last"
    )
    assert pairs.tolist() == reference.pairwise(election)


@pytest.mark.parametrize(("voters", "size", "levels"), [(5000, 41, 10**9), (5000, 41, 9), (300, 301, 10**9)])
@pytest.mark.parametrize("unranked", ["last", "ignore"])
def test_many_blocks_on_many_threads(monkeypatch, voters, size, levels, unranked):
    monkeypatch.setattr(pairwise, "_COMPARISONS_PER_THREAD", 1)
    monkeypatch.setattr(pairwise.os, "cpu_count", lambda: 5)
    rng = np.random.default_rng(0)
    ranks, weights = rng.integers(0, levels, (voters, size)).astype(float), rng.integers(1, 4, voters)
    ranks[ranks == 3] = np.nan
    profile = cs.RankedProfile.from_ranks(ranks, weights=weights, unranked=unranked)
    ranks = np.nan_to_num(ranks, nan=np.inf) if unranked == "last" else ranks
    assert (profile.pairwise == [weights @ (own[:, None] < ranks) for own in ranks.T]).all()


@given(elections.ranked(), st.randoms())
def test_disagreement_with_and_without_the_matrix(both_forms, election, random):
    order = np.array(random.sample(range(election.size), election.size))
    wanted, with_matrix = reference.disagreement(reference.pairwise(election), order), election.profile
    assert with_matrix.pairwise is not None
    assert election.profile.disagreement(order) == with_matrix.disagreement(order) == wanted


def test_too_many_candidates_for_a_matrix_leaves_borda_working():
    profile = cs.RankedProfile.from_orders([[1, 0], [1]], candidates=70_000)
    with pytest.raises(cs.InputError, match="limit is 10,000"):
        cs.kemeny(profile)
    assert cs.borda(profile).disagreement == 0
