"""The ready checks pass what is right and catch what is wrong."""

import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus import testing
from consensus.testing import ApprovalElection, RankedElection

TWO_CAMPS = ApprovalElection(3, [(2, {0, 1}), (2, {2}), (1, {0})], seats=1)


def least_approved(profile):
    return {profile.candidates[profile.support.argmin()]}


@pytest.mark.parametrize(
    ("check", "rule"),
    [
        (testing.assert_anonymous, lambda profile: {str(profile.counts[0])}),
        (testing.assert_neutral, lambda profile: {"0"}),
        (testing.assert_monotone, least_approved),
    ],
)
def test_a_faulty_rule_is_caught_and_a_sound_one_passes(check, rule):
    check(cs.av, TWO_CAMPS)
    with pytest.raises(AssertionError, match=r"In ApprovalElection\(size=3"):
        check(rule, TWO_CAMPS)


def test_stv_is_not_monotone():
    election = RankedElection(
        3, [(8, [[0], [1], [2]]), (2, [[1], [0], [2]]), (5, [[1], [2], [0]]), (6, [[2], [0], [1]])], seats=1
    )
    with pytest.raises(AssertionError, match="0 wins, but not in"):
        testing.assert_monotone(cs.droop_stv, election)


def test_a_plain_function_may_return_a_ranking_or_tied_outcomes():
    election = RankedElection(3, [(2, [[0], [1], [2]]), (1, [[1], [2], [0]])], seats=1)
    testing.assert_satisfies(lambda profile: ["0", "2", "1"], "condorcet", election)
    with pytest.raises(AssertionError, match="0 beats all"):
        testing.assert_satisfies(lambda profile: [{"0"}, {"1"}], "condorcet", election)


def test_a_counter_example_is_small_and_can_be_pasted():
    found = testing.counter_example(cs.av, "jr")
    assert found.size <= 4
    assert len(found.ballots) <= 3
    assert not cs.check_jr(found.profile, cs.av(eval(repr(found)).profile).committee)
    assert testing.counter_example(cs.pav, "jr", attempts=50) is None


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rule", [cs.seq_phragmen, cs.seq_pav])
def test_rare_small_failures_are_found_by_default(rule, seed):
    found = testing.counter_example(rule, "pareto", seed=seed)
    assert found.size <= 5
    assert not cs.check_pareto(found.profile, rule(found.profile).committee)


@pytest.mark.parametrize("elections", [None, testing.approval_elections(candidates=(3, 4))])
def test_a_predicate_stands_for_an_axiom(elections):
    found = testing.counter_example(cs.av, cs.check_jr, elections)
    with pytest.raises(AssertionError, match="fails check_jr"):
        testing.assert_satisfies(cs.av, cs.check_jr, found)
    assert testing.counter_example(cs.pav, cs.check_jr, elections, attempts=50) is None


def test_a_predicate_sees_a_ranking_in_order():
    def starts_with_a_top_scorer(profile, ranking):
        return ranking[0] in cs.borda(profile).tiers[0]

    assert testing.counter_example(cs.borda, starts_with_a_top_scorer, ballots="ranked", attempts=50) is None
    assert testing.counter_example(cs.plurality, starts_with_a_top_scorer, ballots="ranked").size <= 3


@given(st.one_of(map(testing.with_quotas, [testing.approval_elections(), testing.ranked_elections()])))
def test_drawn_quotas_can_be_met(election):
    assert cs.elect(election.profile, quotas=election.quotas).quotas.holds


@given(testing.approval_elections(candidates=(2, 5)))
def test_a_rule_that_lists_its_ties_is_neutral(election):
    testing.assert_neutral(lambda profile: cs.seq_phragmen(profile, all_tied=True), election)


@pytest.mark.parametrize("outcome", [[], ["2"], ["1", "1"], ["0", "7"], {"0", "1", "2"}])
def test_an_outcome_must_fill_the_seats(outcome):
    with pytest.raises(AssertionError, match=r"no outcome|fills the seats"):
        testing.assert_satisfies(lambda _: outcome, "jr", TWO_CAMPS._replace(seats=2))
