"""A long count of the pairs goes in slices, between which it can be stopped."""

import numpy as np
import pytest

import consensus as cs
from consensus.core.deadline import Deadline
from consensus.profile import pairwise


@pytest.mark.parametrize("vector_gain", [1, 1000], ids=["walk", "blocks"])
def test_slices_give_the_same_matrix_and_stop_at_the_deadline(monkeypatch, vector_gain):
    random = np.random.default_rng(0)
    profile = cs.RankedProfile.from_orders([random.permutation(12)[:9].tolist() for _ in range(3000)])
    problem = profile.ballots, profile.counts, 12, True
    whole = pairwise.count_pairs(*problem, Deadline(0))
    for name, value in [("_FEW_STEPS", 0), ("_SLICE", 100), ("_VECTOR_GAIN", vector_gain)]:
        monkeypatch.setattr(pairwise, name, value)
    assert np.array_equal(pairwise.count_pairs(*problem, Deadline(None)), whole)
    with pytest.raises(cs.OutOfTimeError):
        pairwise.count_pairs(*problem, Deadline(0))
