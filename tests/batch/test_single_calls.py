"""What keeps a single call quick, and within its time limit, changes no outcome."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

import consensus as cs


@given(st.lists(st.lists(st.integers(0, 4), max_size=5), max_size=8))
def test_a_few_numbered_sets_give_the_profile_that_any_others_would(ballots):
    quick = cs.ApprovalProfile.from_sets(ballots, candidates=5)
    usual = cs.ApprovalProfile.from_sets(ballots, candidates=list("01234"))
    assert (quick.candidates, quick.notes) == (usual.candidates, usual.notes)
    for ours, theirs in zip([*quick.ballots, quick.counts], [*usual.ballots, usual.counts], strict=True):
        assert (ours.tolist(), ours.dtype, ours.flags.writeable) == (theirs.tolist(), theirs.dtype, False)


def test_a_request_that_is_kept_is_not_taken_for_another():
    votes = cs.ApprovalProfile.from_sets([[0], [1]], candidates=2)
    order = ["1", "0"]
    assert cs.av(votes, seats=1).committee == ("0",)
    assert cs.av(votes, seats=1, tie_break=order).committee == ("1",)
    order.reverse()
    assert cs.av(votes, seats=1, tie_break=order).committee == ("0",)
    with pytest.raises(cs.InputError):
        cs.av(votes, seats=1.0)


@pytest.mark.parametrize("rule", [cs.schulze, cs.ranked_pairs])
def test_only_a_large_count_of_majorities_runs_out_of_time(rule):
    orders = np.argsort(np.random.default_rng(0).random((5, 600)))
    with pytest.raises(cs.OutOfTimeError, match="time_limit"):
        rule(cs.RankedProfile.from_orders(orders), time_limit=0)
    few = cs.RankedProfile.from_orders(np.argsort(orders[:, :30]))
    assert rule(few, time_limit=0).ranking == rule(few).ranking


@pytest.mark.parametrize("rule", [cs.schulze, cs.ranked_pairs])
def test_majorities_may_be_added_a_few_at_a_time(rule, monkeypatch):
    votes = cs.RankedProfile.from_orders(np.argsort(np.random.default_rng(1).random((6, 70))))
    wanted = rule(votes).tiers
    monkeypatch.setattr("consensus.ranking.paths._SLICE", 7)
    assert rule(votes).tiers == wanted
