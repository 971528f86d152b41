import itertools
import pickle
from collections import Counter
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.core.deadline import Deadline
from tests import elections
from tests.elections import numbers
from tests.reference.optimal import SCORES, half_points, shown
from tests.reference.ranking import best
from tests.rules import entry

SEARCHES = [rule for rule in SCORES if entry(rule).cost.startswith("NP-hard")]


def strategy(rule):
    return elections.with_seats(
        (elections.ranked if entry(rule).ballots == "ranked" else elections.approval)()
    )


def drawn(rule, voters, size, seed):
    rng = np.random.default_rng(seed)
    if entry(rule).ballots == "ranked":
        return elections.Ranked(
            size, [(int(rng.integers(1, 4)), rng.permutation(size)[:, None].tolist()) for _ in range(voters)]
        )
    marks = rng.random((voters, size)) < 0.25
    return elections.Approval(
        size, [(int(rng.integers(1, 4)), set(np.flatnonzero(row).tolist())) for row in marks]
    )


def assert_optimal(rule, election, seats):
    score = partial(SCORES[rule], election)
    optima = best(itertools.combinations(range(election.size), seats), score)
    result, value = cs.elect(election.profile, rule, seats=seats), shown(rule, score(optima[0]))
    assert (numbers(result.committee), result.tied) == (optima[0], len(optima) > 1)
    assert (result.status, result.score, result.bound) == ("optimal", value, value)
    assert (
        list(map(numbers, cs.elect(election.profile, rule, seats=seats, all_tied=True).committees)) == optima
    )


@pytest.mark.parametrize("rule", SCORES)
@settings(max_examples=60)
@given(data=st.data())
def test_every_optimum_in_tie_break_order(both_forms, rule, data):
    assert_optimal(rule, *data.draw(strategy(rule)))


@pytest.mark.parametrize("rule", ["pav", "lex-cc", "minimax-av"])
@given(data=st.data())
def test_scoring_all_of_a_few_committees(rule, data):
    assert_optimal(rule, *data.draw(strategy(rule)))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("rule", SEARCHES)
def test_elections_that_need_branching(searching, monkeypatch, rule, seed):
    monkeypatch.setattr("consensus.committee.assignment.flow._WORTH_MERGING", 0)
    assert_optimal(rule, drawn(rule, *((7, 7) if "borda" in rule else (16, 10)), seed), 4)


@pytest.mark.parametrize("checks", [0, 8])
@pytest.mark.parametrize("rule", SEARCHES)
def test_stopping_early_leaves_a_true_bound(searching, monkeypatch, rule, checks):
    profile = drawn(rule, 40, 14, 0).profile
    optimum, calls = cs.elect(profile, rule, seats=5), itertools.count()
    monkeypatch.setattr(Deadline, "passed", property(lambda _: next(calls) >= checks))
    result = cs.elect(profile, rule, seats=5)
    low, high = (result.bound, result.score) if result.proof.lower_is_better else (result.score, result.bound)
    assert low <= optimum.score <= high
    assert result.status == "bounded" or result.score == optimum.score


@pytest.mark.parametrize("rule", ["monroe", "borda-monroe", "borda-cc"])
@given(data=st.data())
def test_the_assignment_seats_every_voter_and_earns_the_score(rule, data):
    election, seats = data.draw(strategy(rule))
    result = cs.elect(election.profile, rule, seats=seats)
    seated, earned = Counter(), 0
    for name, ballots in result.assignment.items():
        for weight, ballot in ballots:
            seated[str(ballot)] += weight
            if rule == "monroe":
                earned += weight * (name in ballot)
            else:
                alone = election._replace(ballots=[(1, list(map(numbers, ballot)))])
                earned += weight * Fraction(half_points(alone)[0][int(name)], 2)
        assert rule == "borda-cc" or abs(sum(w for w, _ in ballots) * seats - election.profile.voters) < seats
    assert (seated, earned) == ({str(ballot): w for w, ballot in election.profile.listed()}, result.score)


@pytest.mark.parametrize("rule", ["seq-phragmen", "maximin-support", "var-phragmen"])
@given(elections.with_seats(elections.approval()))
def test_the_voters_loads_add_up_to_the_approved_winners(rule, case):
    election, seats = case
    loads = {int(name): load for name, load in cs.elect(election.profile, rule, seats=seats).loads.items()}
    assert sum(
        w * max((loads.get(c, 0) for c in approved), default=0) for w, approved in election.ballots
    ) == len(loads)


def test_rules_and_their_results_can_go_to_another_process():
    result = pickle.loads(pickle.dumps(cs.monroe))(cs.ApprovalProfile.from_sets([{"A"}, {"B"}]), seats=2)
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_own_weights_follow_a_colon():
    votes = cs.ApprovalProfile.from_sets({("A", "B"): 5, ("C",): 2})
    assert [cs.elect(votes, rule, seats=2).committee[1] for rule in ("thiele:1,1/2", "thiele:1,1/4")] == [
        "B",
        "C",
    ]
    with pytest.raises(cs.InputError, match="thiele needs its weights"):
        cs.elect(votes, "thiele", seats=2)
    with pytest.raises(cs.InputError, match="nothing after a colon"):
        cs.elect(votes, "pav:2", seats=2)
