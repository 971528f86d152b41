"""A repair of many candidates works in slices, and is fair wherever it stops."""

import itertools
from fractions import Fraction

import pytest

import consensus as cs
from consensus.core.deadline import Deadline
from consensus.parity import annealing, offsets, ranking
from consensus.ranking.kemeny import pace
from tests.parity.test_parity import biased


@pytest.mark.parametrize("looks", [0, 30, 10**6])
def test_a_repair_is_fair_whenever_time_runs_out(monkeypatch, looks):
    profile, calls = biased(1200, 3), itertools.count()
    monkeypatch.setattr(annealing, "_MOVES_AT_A_TIME", 100)
    monkeypatch.setattr(offsets, "_FREE_MOVES", 0)
    monkeypatch.setattr(Deadline, "passed", property(lambda _: next(calls) >= looks))
    fairness = cs.fair_borda(profile, parity=0.05).fairness
    assert fairness.irp <= Fraction(1, 20) < fairness.before.irp
    assert next(calls) <= min(looks, 200) + 3


def test_with_one_group_kemeny_is_solved_once(monkeypatch):
    profile, solved = cs.RankedProfile.from_orders([[2, 0, 1]]).with_attributes({"team": "XXX"}), []
    monkeypatch.setattr(ranking, "kemeny", lambda p, _: solved.append(p) or cs.kemeny(p))
    assert (cs.fair_kemeny(profile, parity=0.1).ranking, solved) == (("2", "0", "1"), [profile])


def test_fair_kemeny_with_no_time_for_a_matrix_is_fair(monkeypatch):
    monkeypatch.setattr(pace, "_PACE", 1.0)
    result = cs.fair_kemeny(biased(30, 3), parity=0.2, time_limit=60)
    assert (result.status, result.bound, result.fairness.holds) == ("bounded", 0, True)
