"""Attention over a series of rankings, against every possible list."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs


def series(rounds, k, **options):
    rows = [(number, item, score) for number, scores in enumerate(rounds) for item, score in scores.items()]
    table = dict(zip(("round", "item", "score"), zip(*rows, strict=True), strict=True))
    return cs.shortlist(table, k, by="round", rule="amortised", **options)


ROUNDS = st.lists(
    st.dictionaries(st.sampled_from("abcdef"), st.integers(1, 9), min_size=1), min_size=1, max_size=6
)


@settings(max_examples=settings().max_examples // 3)
@given(ROUNDS, st.integers(1, 3), st.sampled_from([0, 0.7, 0.95, 1]), st.sampled_from([0, 0.3, 0.5]))
def test_each_round_is_the_fairest_list_of_its_quality(rounds, k, quality, first):
    result, owed = series(rounds, k, quality=quality, attention=first), Counter()
    for number, scores in enumerate(rounds):
        relevance = {item: score / sum(scores.values()) for item, score in scores.items()}
        owed.update(relevance)
        attention = (1 - first) ** np.arange(min(k, len(scores)))
        attention = attention / attention.sum()
        dcg, left = {}, {}
        for order in itertools.permutations(scores, len(attention)):
            dcg[order] = sum(
                (2 ** relevance[item] - 1) / np.log2(place + 2) for place, item in enumerate(order)
            )
            had = dict(zip(order, attention, strict=True))
            left[order] = sum(abs(debt - had.get(item, 0)) for item, debt in owed.items())
        good = [order for order in dcg if dcg[order] >= quality * max(dcg.values()) - 1e-9]
        order = result[number].ranking
        assert order in good
        assert left[order] == pytest.approx(min(map(left.__getitem__, good)), abs=1e-7)
        owed.subtract(dict(zip(order, attention, strict=True)))
    assert result.unfairness == pytest.approx(sum(map(abs, owed.values())))


def test_first_places_follow_relevance():
    result = series([{"a": 5, "b": 3, "c": 2}] * 10, 1)
    assert Counter(result[number].ranking[0] for number in result) == {"a": 5, "b": 3, "c": 2}
    assert result.unfairness == pytest.approx(0, abs=1e-9)


@settings(max_examples=20)
@given(ROUNDS, ROUNDS)
def test_a_series_goes_on_from_its_totals_or_their_json(earlier, later):
    whole, first = series(earlier + later, 2), series(earlier, 2)
    for totals in (first.totals, first.to_dict()["totals"]):
        assert series(later, 2, totals=totals).totals == whole.totals


def test_a_round_without_relevances_changes_nothing():
    result = series([{"a": 1, "b": -1}, {"a": 0}, {"a": 3, "b": 1}], 1)
    assert [result[number].status for number in result] == ["error", "error", "optimal"]
    assert result.totals == {"a": (1, 0.75), "b": (0, 0.25)}


@pytest.mark.parametrize(
    "options", [{"quality": 2}, {"attention": -1}, {"totals": {"a": 1}}, {"best": "low"}]
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(cs.InputError):
        series([{"a": 1}], 1, **options)
