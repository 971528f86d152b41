"""What theory promises of every rule in the catalog."""

import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus import testing
from consensus.run.catalog import RANKING_RULES
from tests import elections
from tests.elections import all_numbers, numbers
from tests.rules import RULE_NAMES, by_name, entry

MONOTONE = [
    "av",
    "sav",
    "pav",
    "slav",
    "cc",
    "geometric",
    "kemeny",
    "borda",
    "copeland",
    "schulze",
    "ranked-pairs",
    "minimax",
    "plurality",
    "rrf",
    "k-borda",
    "bloc",
    "sntv",
    "borda-cc",
]
every_rule = pytest.mark.parametrize("rule", RULE_NAMES)
fewer = settings(max_examples=40)


def draw_case(data, rule, **options):
    strategy = elections.ranked if entry(rule).ballots == "ranked" else elections.approval
    return data.draw(elections.with_seats(strategy(**options)))


def outcome(election, rule, seats, **options):
    if rule in RANKING_RULES:
        return numbers(cs.rank(election.profile, rule, **options).ranking)
    return numbers(cs.elect(election.profile, rule, seats=seats, **options).committee)


@every_rule
@fewer
@given(data=st.data())
def test_the_order_of_the_voters_does_not_matter(rule, data):
    election, seats = draw_case(data, rule)
    testing.assert_anonymous(by_name(rule), election._replace(seats=seats))


@every_rule
@fewer
@given(data=st.data())
def test_the_names_of_the_candidates_do_not_matter(rule, data):
    election, seats = draw_case(data, rule)
    new, arrange = data.draw(st.permutations(range(election.size))), list if rule in RANKING_RULES else sorted
    wanted = arrange(new[c] for c in outcome(election, rule, seats))
    assert list(outcome(election.renamed(new), rule, seats, tie_break=new)) == wanted
    before, after = (
        cs.elect(e.profile, rule, seats=seats, all_tied=True) for e in (election, election.renamed(new))
    )
    assert before.truncated or all_numbers(after.committees) == sorted(
        tuple(sorted(new[c] for c in numbers(s))) for s in before.committees
    )


@every_rule
@fewer
@given(data=st.data())
def test_a_weight_equals_that_many_copies(rule, data):
    election, seats = draw_case(data, rule, weights=st.just(elections.small_weights))
    copies = election._replace(
        ballots=[(1, ballot) for weight, ballot in election.ballots for _ in range(weight)]
    )
    assert outcome(copies, rule, seats) == outcome(election, rule, seats)


@pytest.mark.parametrize("rule", MONOTONE)
@fewer
@given(data=st.data())
def test_more_support_never_hurts(rule, data):
    election, seats = draw_case(data, rule, sizes=(2, 5))
    testing.assert_monotone(by_name(rule, all_tied=True), election._replace(seats=seats))
