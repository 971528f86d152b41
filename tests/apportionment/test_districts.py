"""Biproportional seats against every table, and their divisors."""

import random
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from tests.reference import seats as naive


def frame(votes, sizes):
    rows = [
        (f"d{d}", size, f"p{p}", cell)
        for d, (line, size) in enumerate(zip(votes, sizes, strict=True))
        for p, cell in enumerate(line)
    ]
    return pd.DataFrame(rows, columns=["district", "district_seats", "party", "votes"])


def table_of(result):
    return tuple(tuple(row.values()) for row in result.seats_by_district.values())


def assert_divisors_give_the_seats(result, votes):
    districts = result.districts
    for (district, row), line in zip(districts.seats.items(), votes, strict=True):
        for party, divisor in districts.party_divisors.items():
            quotient = line[int(party[1:])] / divisor / districts.district_divisors[district]
            off = abs(quotient - row[party])
            assert off == naive.HALF if (district, party) in districts.tied else off < naive.HALF


@st.composite
def elections(draw):
    cells = draw(st.sampled_from([st.integers(0, 3), st.integers(0, 500)]))
    sizes = draw(st.lists(st.integers(1, 4), min_size=1, max_size=3))
    return [draw(st.lists(cells, min_size=3, max_size=3)) for _ in sizes], sizes


@settings(max_examples=200)
@given(elections(), st.booleans(), st.permutations(range(3)))
def test_the_table_is_the_cheapest_and_ties_go_to_the_favoured(election, one_vote, order):
    votes, sizes = election
    voters = [
        sum(Fraction(line[p], 1 if one_vote else size) for line, size in zip(votes, sizes, strict=True))
        for p in range(3)
    ]
    totals = naive.apportion("sainte-lague", voters, sum(sizes), order=order)
    best = naive.best_tables(votes, sizes, totals)
    options = {"one_vote": one_vote, "tie_break": [f"p{p}" for p in order]}
    if not best:
        with pytest.raises(cs.InfeasibleError):
            cs.apportion(frame(votes, sizes), "biproportional", **options)
        return
    result = cs.apportion(frame(votes, sizes), "biproportional", **options)
    assert table_of(result) == max(best, key=lambda table: [row[p] for p in order for row in table])
    assert bool(result.districts.tied) == (len(best) > 1)
    assert_divisors_give_the_seats(result, votes)


@pytest.mark.parametrize("scale", [3, 10**9])
def test_large_tables_meet_both_sets_of_totals(scale):
    rng = random.Random(scale)
    sizes = [rng.randint(scale, 4 * scale) for _ in range(25)]
    votes = [[int(rng.lognormvariate(8, 1.5)) for _ in range(12)] for _ in sizes]
    result = cs.apportion(frame(votes, sizes), "biproportional")
    assert list(map(sum, table_of(result))) == sizes
    assert list(map(sum, zip(*table_of(result), strict=True))) == list(result.seats_by_party.values())
    assert_divisors_give_the_seats(result, votes)


def test_a_difference_too_small_for_floats_decides():
    big = 10**18
    for extra, wanted in [(1, ((1, 0), (0, 1))), (-1, ((0, 1), (1, 0)))]:
        result = cs.apportion(frame([[big + extra, big], [big, big]], [1, 1]), "biproportional")
        assert (table_of(result), result.tied) == (wanted, False)


def test_either_hurdle_qualifies_a_party():
    table = frame([[900, 80, 20], [10, 0, 10]], [20, 20])

    def under(**hurdles):
        return cs.apportion(table, "biproportional", **hurdles).under_hurdle

    assert under(hurdle="5%") == ("p2",)
    assert under(district_hurdle="50%") == ("p1",)
    assert under(hurdle="5%", district_hurdle="50%") == ()


def test_an_impossible_table_names_the_party_and_its_districts():
    with pytest.raises(cs.InfeasibleError, match="p0 should have 3 seats, but votes in d0 alone") as error:
        cs.apportion(frame([[900, 10], [0, 290]], [1, 3]), "biproportional", one_vote=True)
    assert error.value.conflict == ("p0",)


def test_districts_are_added_up_only_when_a_rule_is_named():
    table = frame([[50, 10], [3, 37]], [2, 2])
    with pytest.raises(cs.InputError, match="by district"):
        cs.apportion(table)
    result = cs.apportion(table, "dhondt")
    assert (result.seats_by_party, result.notes[0].code) == ({"p0": 2, "p1": 2}, "districts-added")
