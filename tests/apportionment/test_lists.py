"""Members from the parties' lists, against every way to fill the seats."""

from itertools import combinations, product

import pandas as pd
import pytest
from hypothesis import given, strategies as st

import consensus as cs


def women(team):
    return sum(gender == "F" for _, _, gender in team)


QUOTAS = {
    "gender=F >= 2": lambda teams: women(sum(teams, ())) >= 2,
    "gender <= 60%": lambda teams: (
        2 * len(sum(teams, ())) <= 5 * women(sum(teams, ())) <= 3 * len(sum(teams, ()))
    ),
    "gender=F >= 40% per party": lambda teams: all(5 * women(team) >= 2 * len(team) for team in teams),
    "gender=F <= 1 per party": lambda teams: all(women(team) <= 1 for team in teams),
}


@given(
    st.lists(st.integers(20, 60), min_size=3, max_size=3),
    st.integers(2, 5),
    st.lists(st.sampled_from("FMM"), min_size=13, max_size=13),
    st.lists(st.sampled_from(list(QUOTAS)), max_size=2, unique=True),
)
def test_the_members_have_the_least_sum_of_positions(votes, seats, genders, quotas):
    people = [(n % 3, n // 3 + 1, gender) for n, gender in enumerate([*genders, "F", "M"])]
    rows = [(f"n{party}{position}", f"p{party}", gender) for party, position, gender in people]
    totals = {f"p{party}": count for party, count in enumerate(votes)}
    held = cs.apportion(totals, seats=seats).seats_by_party
    choices = [combinations(people[party::3], own) for party, own in enumerate(held.values())]
    sums = {
        tuple(f"n{party}{position}" for party, position, _ in sum(teams, ())): sum(
            x[1] for x in sum(teams, ())
        )
        for teams in product(*choices)
        if all(QUOTAS[quota](teams) for quota in quotas)
    }
    options = {
        "seats": seats,
        "quotas": quotas,
        "candidates": pd.DataFrame(rows, columns=["name", "party", "gender"]),
    }
    if not sums:
        with pytest.raises(cs.InfeasibleError) as error:
            cs.apportion(totals, **options)
        assert error.value.conflict
        return
    result = cs.apportion(totals, **options)
    best = [names for names, total in sums.items() if total == min(sums.values())]
    assert result.seats_by_party == held
    assert result.committee in best
    assert result.ties.verdict == (len(best) > 1)


def test_a_column_of_positions_outweighs_the_order_of_the_rows():
    lists = pd.DataFrame({"party": ["a", "A", "a"], "position": [3, 1, 2], "name": ["Ash", "Elm", "Fir"]})
    assert cs.apportion({"a": 1}, seats=2, candidates=lists).committee == ("Elm", "Fir")
    with pytest.raises(cs.InfeasibleError, match="a has won 4 seats, and its list has 3 names"):
        cs.apportion({"a": 1}, seats=4, candidates=lists)
    with pytest.raises(cs.InputError, match=r"line 2.*there is no party 'a'"):
        cs.apportion({"b": 1}, seats=1, candidates=lists)
