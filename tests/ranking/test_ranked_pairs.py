import itertools

from hypothesis import given, strategies as st

import consensus as cs
from tests import elections
from tests.elections import all_numbers, numbers
from tests.reference import ranking as reference


@given(elections.ranked(sizes=(1, 9)), st.data())
def test_the_ranking_equals_the_definition(both_forms, election, data):
    favoured = data.draw(st.permutations(range(election.size)))
    result = cs.ranked_pairs(election.profile, tie_break=favoured)
    assert numbers(result.ranking) == reference.ranked_pairs(election, favoured)


@given(elections.with_seats(elections.ranked(sizes=(3, 5), weights=st.just(st.just(1)))))
def test_the_ties_are_those_of_all_tie_break_orders(case):
    election, seats = case
    wanted = {
        reference.ranked_pairs(election, order) for order in itertools.permutations(range(election.size))
    }
    result = cs.ranked_pairs(election.profile, all_tied=True)
    assert (all_numbers(result.rankings), result.truncated) == (sorted(wanted), False)
    assert cs.ranked_pairs(election.profile).tied == (len(wanted) > 1)
    tops = cs.elect(election.profile, "ranked-pairs", seats=seats, all_tied=True).committees
    assert all_numbers(tops) == sorted({tuple(sorted(order[:seats])) for order in wanted})


@given(elections.ranked())
def test_the_smith_set_and_the_majority_graph(election):
    profile, smith, pairs = election.profile, reference.smith_set(election), reference.pairwise(election)
    assert numbers(cs.smith_set(profile)) == smith
    assert cs.condorcet_winner(profile) == (None if smith[1:] else str(smith[0]))
    margins = {(a, b): pairs[a][b] - pairs[b][a] for a, b in itertools.permutations(range(election.size), 2)}
    edges = {(int(a), int(b)): margin for a, b, margin in cs.majority_graph(profile).edges(data="margin")}
    assert edges == {pair: margin for pair, margin in margins.items() if margin > 0}
