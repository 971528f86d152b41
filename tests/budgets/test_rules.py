"""Each rule for budgets against its naive version, and what theory promises."""

import dataclasses
import itertools
import pickle
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.profile.sheet import ScoreSheet
from tests.cli import ROOT
from tests.reference import budgets as naive

THEMES = "XYZ"
NAIVE = {
    "greedy": naive.greedy,
    "greedy-no-skip": partial(naive.greedy, skip=False),
    "equal-shares": lambda town: naive.equal_shares(town)[0],
    "phragmen": naive.phragmen,
    "max-welfare": naive.max_welfare,
}


@st.composite
def towns(draw, most_projects=6, points=True, limits=True):
    """A town, and the options for its limits. Small round costs make ties and exact fits common."""
    size = draw(st.integers(2, most_projects))
    given_points = st.integers(1, draw(st.sampled_from([1, 3])) if points else 1)
    ballots = draw(st.lists(st.dictionaries(st.integers(0, size - 1), given_points), min_size=1, max_size=7))
    unit = draw(st.sampled_from([Fraction(3), Fraction(7, 10)]))
    costs = [unit * cost for cost in draw(st.lists(st.integers(0, 4), min_size=size, max_size=size))]
    town = naive.Town(ballots, costs, unit * draw(st.integers(0, 9)), draw(st.permutations(range(size))))
    groups = [set(range(first, size, len(THEMES))) for first in range(len(THEMES))]
    limit = draw(st.sampled_from(["none", "none", "cap", "quota"])) if limits else "none"
    if limit == "cap":
        town.limits = ((groups[0], town.budget * 2 / 5, True),)
        return town, {"caps": "theme=X <= 40%"}
    if limit == "quota":
        town.limits = tuple((group, 1, False) for group in groups)
        return town, {"quotas": "theme <= 1"}
    return town, {}


def profile_of(town, weight=1):
    size, weights = len(town.costs), [weight] * len(town.ballots)
    if all(points == 1 for ballot in town.ballots for points in ballot.values()):
        profile = cs.ApprovalProfile.from_sets(map(list, town.ballots), candidates=size, weights=weights)
    else:
        table = [[ballot.get(project, 0) for project in range(size)] for ballot in town.ballots]
        profile = ScoreSheet.from_scores(table, candidates=size, weights=weights)
    return profile.with_attributes({"cost": town.costs, "theme": (THEMES * size)[:size]})


def fund(town, rule, weight=1, **options):
    order = list(map(str, town.order))
    return cs.fund(profile_of(town, weight), rule, budget=town.budget, tie_break=order, **options)


def numbers(names):
    return list(map(int, names))


@pytest.mark.parametrize("rule", NAIVE)
@given(towns())
@settings(max_examples=60)
def test_a_rule_is_its_naive_version(rule, drawn):
    town, options = drawn
    result = fund(town, rule, **options)
    assert numbers(result.funded) == NAIVE[rule](town)
    assert result.holds
    assert set(result.reasons) == set(result.unfunded)


@given(
    towns(), st.sampled_from(["none", "greedy", "add1", "add1-greedy"]), st.sampled_from(["cost", "approval"])
)
def test_equal_shares_pays_exactly(both_forms, drawn, completion, utility):
    town, options = drawn
    result = fund(town, "equal-shares", completion=completion, utility=utility, **options)
    funded, share, prices = naive.equal_shares(town, completion, utility)
    assert (numbers(result.funded), result.endowment) == (funded, share)
    assert {int(name): price for name, price in result.payments.items()} == prices


@pytest.mark.parametrize("rule", NAIVE)
@given(towns(most_projects=4))
@settings(max_examples=40)
def test_the_tied_outcomes_are_those_of_all_tie_breaks(rule, drawn):
    town, options = drawn
    orders = itertools.permutations(town.order)
    wanted = {frozenset(NAIVE[rule](dataclasses.replace(town, order=order))) for order in orders}
    result = fund(town, rule, all_tied=True, **options)
    assert {frozenset(numbers(outcome)) for outcome in result.outcomes} == wanted
    assert fund(town, rule, **options).tied == (len(wanted) > 1)


@pytest.mark.parametrize("rule", NAIVE)
@pytest.mark.parametrize("weight", [Fraction(1, 3), 10**20 + 1])
@given(towns(limits=False))
@settings(max_examples=25)
def test_any_common_weight_changes_nothing(rule, weight, drawn):
    """Floats can prove no tie among weights so large, so the exact ledgers decide."""
    town, _ = drawn
    options = {"step": 1 / Fraction(weight)} if rule == "equal-shares" else {}
    assert numbers(fund(town, rule, weight, **options).funded) == NAIVE[rule](town)


@pytest.mark.parametrize("rule", ["equal-shares", "phragmen"])
@pytest.mark.parametrize("seed", range(3))
def test_long_counts_in_which_floats_decide(rule, seed):
    random = np.random.default_rng(seed)
    ballots = [dict.fromkeys(random.choice(16, 4).tolist(), 1) for _ in range(60)]
    costs = list(map(Fraction, random.integers(10, 90, 16).tolist()))
    town = naive.Town(ballots, costs, Fraction(420), list(range(16)))
    assert numbers(fund(town, rule).funded) == NAIVE[rule](town)


@pytest.mark.parametrize(("short", "funded"), [(0, ["0"]), (1, [])])
def test_a_shortfall_that_floats_cannot_see(short, funded):
    town = naive.Town([{0: 1}, {}, {}], [Fraction(10**20 + short)], Fraction(3 * 10**20), [0])
    assert list(fund(town, "equal-shares", completion="none").funded) == funded


@given(towns(points=False, limits=False), st.data())
def test_the_tester_of_ejr_plus(drawn, data):
    town, _ = drawn
    funded = data.draw(st.lists(st.sampled_from(town.order), unique=True))
    verdict = cs.check_funding(profile_of(town), map(str, funded), budget=town.budget).axioms["ejr+"]
    assert verdict.holds == naive.ejr_plus(town, funded)
    if not verdict.holds:
        (project,) = numbers(verdict.witness.candidates)
        share = verdict.witness.voters * town.budget / len(town.ballots)
        for _, ballot in verdict.witness.ballots:
            assert town.cost({project, *funded}.intersection(numbers(ballot))) <= share


@given(towns(points=False, limits=False), st.sampled_from(["none", "greedy", "add1", "add1-greedy"]))
def test_equal_shares_satisfies_ejr_plus(drawn, completion):
    assert fund(drawn[0], "equal-shares", completion=completion, axioms="ejr+").axioms["ejr+"]


@given(towns())
@settings(max_examples=60)
def test_the_supporters_of_a_loser_have_too_little_left(drawn):
    town, options = drawn
    for rule in ("equal-shares", "phragmen"):
        result = fund(town, rule, **options)
        for name, reason in result.reasons.items():
            if reason.purse is not None:
                had, left, spent_on = reason.purse
                assert left <= result.costs[name] + 1e-6
                assert had == pytest.approx(left + sum(spent_on.values()))
                assert set(spent_on) <= set(result.funded)


@given(towns(limits=False))
@settings(max_examples=20)
def test_the_program_takes_over_from_long_lists(monkeypatch, drawn):
    monkeypatch.setattr("consensus.budgeting.knapsack.MOST_SETS", 0)
    result = fund(drawn[0], "max-welfare", utility="approval")
    assert (numbers(result.funded), result.status) == (naive.max_welfare(drawn[0], "approval"), "optimal")


def test_more_prices_rise_in_a_round_than_are_scanned_for():
    ballots = [dict.fromkeys([0, *range(1 + voter % 2, 150, 2)], 1) for voter in range(4)] + [{150: 1}] * 4
    costs = [Fraction(cost) for cost in [39, *range(40, 189), 100]]
    town = naive.Town(ballots, costs, Fraction(400), list(range(151)))
    result = fund(town, "equal-shares", completion="none", utility="approval")
    assert numbers(result.funded) == naive.equal_shares(town, "none", "approval")[0]


def test_welfare_too_fine_for_the_solver_is_not_called_optimal():
    votes = cs.ApprovalProfile.from_sets({("A",): 10**20 + 1, ("B",): 10**20})
    votes = votes.with_attributes({"cost": [1, 1], "site": ["X", "X"]})
    assert cs.fund(votes, "max-welfare", budget=1).funded == ("A",)
    result = cs.fund(votes, "max-welfare", budget=2, quotas="site <= 1")
    assert (result.status, result.bound > 10**20) == ("bounded", True)


def test_a_result_can_come_back_from_a_worker():
    result = cs.fund(ROOT / "elections/town.pb", "equal-shares", axioms="ejr+")
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
