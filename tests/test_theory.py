"""What theory promises of every rule in the catalog."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import consensus as cs
from consensus.catalog import RANKING_RULES, RULES
from tests import elections
from tests.elections import all_numbers, numbers
from tests.reference import axioms
from tests.reference.ranking import pairwise

every_rule = pytest.mark.parametrize("rule", RULES)
fewer = settings(max_examples=40)


def draw_case(data, rule, **options):
    strategy = elections.ranked if RULES[rule].ballots == "ranked" else elections.approval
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
    shuffled = election._replace(ballots=data.draw(st.permutations(election.ballots)))
    assert outcome(shuffled, rule, seats) == outcome(election, rule, seats)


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
    assert all_numbers(after.committees) == sorted(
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


@pytest.mark.parametrize(
    ("rule", "promise"), [(name, p) for name, rule in RULES.items() for p in rule.guarantees]
)
@given(data=st.data())
def test_each_guarantee_in_the_catalog(rule, promise, data):
    options = {"ties": False, "weights": st.just(elections.small_weights)} if promise == "psc" else {}
    election, seats = draw_case(data, rule, **options)
    result = outcome(election, rule, seats)
    if promise == "condorcet":
        pairs = pairwise(election)
        winners = [a for a in result if all(pairs[a][b] > pairs[b][a] for b in result if b != a)]
        assert winners in ([], [result[0]])
    elif promise == "psc":
        assert axioms.satisfies_psc(election, result)
    else:
        assert axioms.represents(election, result, promise)


@every_rule
@pytest.mark.parametrize("ballots", [[], [[]]], ids=["no ballots", "a blank one"])
def test_without_preferences_everything_is_tied(rule, ballots):
    build = cs.RankedProfile.from_orders if RULES[rule].ballots == "ranked" else cs.ApprovalProfile.from_sets
    result = cs.elect(build(ballots, candidates="ABC"), rule, seats=2, all_tied=True)
    assert (result.committee, len(result.committees)) == (("A", "B"), 3)
