"""The methods against a count seat by seat, and what theory promises of them."""

from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from tests.reference import seats as naive

rules = st.sampled_from(naive.RULES)
divisor_rules = st.sampled_from(list(naive.SQUARED))
tallies = st.lists(st.integers(0, 12) | st.integers(0, 10**6), min_size=1, max_size=6).filter(any)
bound_pairs = st.tuples(st.sampled_from([0, 0, 1, 3]), st.sampled_from([0, 1, 3, 50, 50])).map(sorted)


def held(votes, rule, seats, **options):
    result = cs.apportion({f"p{p}": v for p, v in enumerate(votes)}, rule, seats=seats, **options)
    return list(result.seats_by_party.values())


@settings(max_examples=250)
@given(rules, tallies, st.integers(1, 20), st.sampled_from([0, 0, 10, 25]), st.data())
def test_seats_ties_and_margins_are_those_of_a_count_seat_by_seat(rule, votes, seats, percent, data):
    bounds = data.draw(st.none() | st.lists(bound_pairs, min_size=len(votes), max_size=len(votes)))
    order = data.draw(st.permutations(range(len(votes))))
    table = pd.DataFrame({"party": [f"p{p}" for p in range(len(votes))], "votes": votes})
    if bounds:
        table[["least", "most"]] = bounds
    options = {"seats": seats, "hurdle": f"{percent}%", "tie_break": [f"p{p}" for p in order]}

    def count(votes, order=order):
        return naive.apportion(rule, votes, seats, Fraction(percent, 100), bounds, order)

    wanted = count(votes)
    if wanted is None:
        with pytest.raises(cs.InfeasibleError):
            cs.apportion(table, rule, **options)
        return
    result = cs.apportion(table, rule, **options)
    assert list(result.seats_by_party.values()) == wanted
    assert result.tied == (count(votes, order[::-1]) != wanted)
    for party, more in enumerate(result.votes_for_next_seat.values()):

        def gains(extra, party=party):
            again = count([v + extra * (p == party) for p, v in enumerate(votes)])
            return again is not None and again[party] > wanted[party]

        if more is None:
            assert not any(map(gains, [1, 2, 5, 10, 30, 100, 10**4, 10**6, 10**12]))
        else:
            assert gains(more)
            assert not any(map(gains, {*range(min(more, 30)), more // 2, more - 1}))


@given(divisor_rules, tallies, st.integers(1, 60) | st.integers(1, 10**30))
def test_a_divisor_method_never_takes_a_seat_away_as_the_house_grows(rule, votes, seats):
    changes = [b - a for a, b in zip(held(votes, rule, seats), held(votes, rule, seats + 1), strict=True)]
    assert sorted(changes) == [0] * (len(votes) - 1) + [1]


def test_largest_remainders_can():
    assert [held([6, 6, 2], "hamilton", seats) for seats in (10, 11)] == [[4, 4, 2], [5, 5, 1]]


@given(tallies, st.integers(1, 10**20))
def test_the_methods_keep_to_their_sides_of_the_exact_share(votes, seats):
    shares = [Fraction(seats * v, sum(votes)) for v in votes]
    assert all(
        abs(own - share) < 1 for own, share in zip(held(votes, "hamilton", seats), shares, strict=True)
    )
    assert all(own > share - 1 for own, share in zip(held(votes, "dhondt", seats), shares, strict=True))
    assert all(own < share + 1 for own, share in zip(held(votes, "adams", seats), shares, strict=True))


@pytest.mark.parametrize("rule", naive.RULES)
def test_one_vote_decides_among_quintillions(rule):
    assert held([10**18, 10**18 + 1], rule, 3) == [1, 2]
    assert held([3, 3, 4], rule, 1) == [0, 0, 1]


def test_fractional_votes_are_exact_and_the_margin_is_in_whole_votes():
    result = cs.apportion({"a": 0.1, "b": 0.3}, seats=3)
    assert (result.seats_by_party, result.seat_tie) == ({"a": 1, "b": 2}, (("a",), ("b",)))
    assert dict(result.votes_for_next_seat) == {"a": 1, "b": 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "sainte-lague:1.4"}, "halve it: 0.7"),
        ({"hurdle": 5}, "such as 5% or 0.05"),
        ({"seats": 0}, "whole number from 1"),
        ({"seats": None}, "how many seats"),
        ({"rule": "hamilton", "one_vote": True}, "no use for one_vote="),
        ({"rule": "biproportional"}, "needs votes by district"),
        ({"quotas": "gender=F >= 1"}, "need the parties' lists"),
    ],
)
def test_what_cannot_be_meant_is_refused(options, message):
    with pytest.raises(cs.InputError, match=message):
        cs.apportion({"a": 5, "b": 3}, **{"seats": 3} | options)
