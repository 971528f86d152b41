import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

from consensus import InfeasibleError, InputError, OutOfTimeError
from consensus.run.shortlists import shortlist
from consensus.shortlisting import contenders, quotas, search
from tests.shortlist import naive
from tests.shortlist.pools import Case, Rule, cases, column, rules


def check_against_brute_force(case, given_rules, every_prefix=False, outward=False, **options):
    by_place = any(rule.top < case.k for rule in given_rules) or (every_prefix and case.k > 1)
    lists = list(
        (itertools.permutations if by_place else itertools.combinations)(naive.by_merit(case.scores), case.k)
    )

    def lawful(some):
        return [order for order in lists if all(rule.met_by(order, every_prefix, outward) for rule in some)]

    def value(order):
        return naive.dcg(case.scores, order) if by_place else sum(case.scores[c] for c in order)

    options |= {"every_prefix": every_prefix, "rounding": "outward" if outward else "inward"}
    options["quotas"] = [rule.text for rule in given_rules]
    if not (allowed := lawful(given_rules)):
        with pytest.raises(InfeasibleError) as refusal:
            case.shortlist(**options)
        conflict = [rule for rule in given_rules if rule.text in refusal.value.conflict]
        assert not lawful(conflict)
        assert all(lawful(fewer) for fewer in itertools.combinations(conflict, len(conflict) - 1))
        return
    result, most = case.shortlist(**options), max(map(value, allowed))
    best = [order for order in allowed if value(order) > most - 1e-9]
    assert tuple(result.order.tolist()) in best
    assert (result.status, result.utility, result.holds) == ("optimal", pytest.approx(most), True)
    listed = [case.scores[c] for c in best[0]]
    assert result.tied == (len(best) > 1 or (not by_place and len(set(listed)) < len(listed)))


def some_rules(case, prefixes=False):
    return st.lists(rules(case, prefixes), min_size=1, max_size=3, unique_by=lambda rule: rule.text)


@given(cases(most=9, places=5, lowest=-2), st.data())
def test_quotas_on_the_top_k_give_the_best_total(both_forms, case, data):
    check_against_brute_force(case, data.draw(some_rules(case)))


@given(cases(lowest=-2), st.booleans(), st.booleans(), st.data())
def test_quotas_on_prefixes_give_the_best_dcg(both_forms, case, every_prefix, outward, data):
    check_against_brute_force(case, data.draw(some_rules(case, True)), every_prefix, outward)


@given(cases(), st.booleans(), st.booleans(), st.data())
def test_the_program_alone_finds_the_optimum_from_far_away(monkeypatch, case, every_prefix, outward, data):
    monkeypatch.setattr(quotas, "scheduled", lambda *_: None)
    monkeypatch.setattr(search, "beam_search", lambda *_: None)
    monkeypatch.setattr(search, "_RADIUS", 1)
    check_against_brute_force(case, data.draw(some_rules(case, True)), every_prefix, outward)


@given(cases(most=8, places=3), st.booleans(), st.booleans(), st.data())
def test_quotas_on_expected_counts(monkeypatch, case, every_prefix, outward, data):
    monkeypatch.setattr(contenders, "_BLOCK", 2)
    tenths = data.draw(column(st.integers(0, 10), len(case.scores)))
    sign, share = data.draw(st.sampled_from([">=", "<="])), data.draw(st.sampled_from([30, 50, 65]))
    expected = Rule(
        f"p {sign} {share}%", [[Fraction(t, 10) for t in tenths]], sign, Fraction(share, 100), case.k
    )
    others = data.draw(st.lists(rules(case), max_size=1))
    probabilities = {"p": [tenth / 10 for tenth in tenths]}
    check_against_brute_force(case, [expected, *others], every_prefix, outward, probabilities=probabilities)


def biased(size, k, seed=0):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(0, 2, size), rng.integers(0, 3, size)
    return Case(rng.normal(a + b / 2).round(3).tolist(), {"a": a.tolist(), "b": b.tolist()}, k)


OVERLAPPING = {"quotas": ["a=0 >= 40%", "b >= 25%"], "every_prefix": True, "rounding": "outward"}


def test_a_small_program_proves_what_the_whole_one_does(monkeypatch):
    case = biased(300, 24)
    small = case.shortlist(**OVERLAPPING)
    monkeypatch.setattr(search, "_RADIUS", case.k)
    assert (small.status, small.utility) == ("optimal", pytest.approx(case.shortlist(**OVERLAPPING).utility))


def test_a_search_that_is_cut_short_gives_a_lawful_list_and_a_bound(monkeypatch):
    def no_time(*_, **__):
        raise OutOfTimeError

    case = biased(300, 24)
    best = case.shortlist(**OVERLAPPING).utility
    monkeypatch.setattr(search, "solve", no_time)
    result = case.shortlist(**OVERLAPPING)
    assert (result.status, result.holds) == ("bounded", True)
    assert result.utility <= best < result.bound


def test_no_time_and_no_list():
    with pytest.raises(OutOfTimeError):
        biased(300, 24).shortlist(**OVERLAPPING, time_limit=0)


@pytest.mark.parametrize(("tie_break", "chosen"), [("order", ("0", "2", "4")), ("3", ("0", "3", "4"))])
def test_the_tie_break_decides_between_kinds(tie_break, chosen):
    attributes = {"a": list("xxyyxx"), "b": list("ppprqq"), "c": list("uuuvuu")}
    rules = ["a=y >= 1", "b=q >= 1", "c=v <= 1", "b=p <= 2"]
    result = shortlist([9, 8, 5, 5, 4, 1], 3, attributes=attributes, quotas=rules, tie_break=tie_break)
    assert (result.ranking, result.tied, set(result.tied_at_cut)) == (chosen, True, {"2", "3"})


@pytest.mark.parametrize(
    ("quota", "options", "message"),
    [
        ("a=y >= 3", {}, "a=y has 2 candidates, and needs 3"),
        ("a <= 60%", {"every_prefix": True}, "of the top 1, that is at most 0 for each of 2 groups.*outward"),
        ("a=y == 30%", {}, "of the top 4, that is at least 2 and at most 1"),
    ],
)
def test_an_impossible_quota_says_why(quota, options, message):
    with pytest.raises(InfeasibleError, match=message):
        shortlist([5, 4, 3, 2, 1], 4, attributes={"a": list("xxxyy")}, quotas=quota, **options)


@pytest.mark.parametrize(
    ("quota", "message"),
    [("a=y >= 1 in top 3", "not within the shortlist"), ("p=y >= 1", "holds probabilities")],
)
def test_a_quota_that_makes_no_sense(quota, message):
    with pytest.raises(InputError, match=message):
        shortlist([3, 2, 1], 2, attributes={"a": list("xxy")}, probabilities={"p": [0, 1, 1]}, quotas=quota)
