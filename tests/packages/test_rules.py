"""The rules that recommend to a group, against their definitions by brute force."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.report import as_text

GROUP = cs.ScoreSheet.from_scores([[5, 4, 1, 3], [5, 4, 1, 2], [1, 2, 5, 3]], candidates="abcd")
PACKAGES = [
    *(f"{rule}-package:{liked}" for rule in ("proportional", "envy-free") for liked in (1, 2)),
    *(f"fair-welfare:{weight}" for weight in ("0", "1/3", "1")),
]


@st.composite
def groups(draw):
    """Scores, whole weights and seats. Few different scores make ties and clones common."""
    items, members = draw(st.integers(2, 8)), draw(st.integers(1, 5))
    score = st.sampled_from(draw(st.sampled_from([[0, 1], [0, 1, 2, 3, 4, 5], [0.1, 0.2, 0.3, 7.25, 1e20]])))
    scores = draw(
        st.lists(st.lists(score, min_size=items, max_size=items), min_size=members, max_size=members)
    )
    weights = draw(st.lists(st.integers(1, 3), min_size=members, max_size=members))
    return scores, weights, draw(st.integers(2, min(4, items)))


def exactly(scores, weights):
    """A member of weight 2 is two members."""
    return [
        [Fraction(str(s)) for s in row]
        for row, weight in zip(scores, weights, strict=True)
        for _ in range(weight)
    ]


def satisfactions(members, package, among):
    bests = [sum(sorted(member[item] for item in among)[-len(package) :]) for member in members]
    totals = [sum(member[item] for item in package) for member in members]
    return [total / best if best else 1 for total, best in zip(totals, bests, strict=True)]


def objective(members, rule, package):
    name, setting = rule.split(":")
    if name == "fair-welfare":
        each = satisfactions(members, package, range(len(members[0])))
        return Fraction(setting) * sum(each) / len(each) + (1 - Fraction(setting)) * min(each)

    def likes(member, item):
        rivals = member if name == "proportional-package" else [other[item] for other in members]
        return sum(rival > member[item] for rival in rivals) < math.ceil(Fraction(3, 10) * len(rivals))

    return sum(sum(likes(member, item) for item in package) >= int(setting) for member in members)


@pytest.mark.parametrize("rule", PACKAGES)
@settings(max_examples=settings().max_examples // 3)
@given(groups(), st.booleans())
def test_a_package_is_the_best_of_all_that_are_lawful(rule, group, has_quota):
    scores, weights, seats = group
    size, members = len(scores[0]), exactly(scores, weights)
    sheet = cs.ScoreSheet.from_scores(scores, weights=weights)
    sheet = sheet.with_attributes({"shop": ["x" if item % 2 else "y" for item in range(size)]})
    options = {"top_share": "30%"} if "package" in rule else {}
    lawful = list(itertools.combinations(range(size), seats))
    if has_quota:
        options["quotas"] = f"shop=x >= {seats // 2}"
        lawful = [package for package in lawful if sum(item % 2 for item in package) >= seats // 2]
    values = {package: objective(members, rule, package) for package in lawful}
    best = [tuple(map(str, package)) for package in lawful if values[package] == max(values.values())]
    result = cs.elect(sheet, rule, seats=seats, all_tied=True, **options)
    assert (result.committee, sorted(result.committees)) == (best[0], best)
    assert (result.score, result.status) == (max(values.values()), "optimal")


@given(groups())
def test_each_round_leans_to_whoever_the_last_one_left_behind(group):
    scores, weights, seats = group
    seats, members = seats // 2, exactly(scores, weights)
    unused, alpha = list(range(len(scores[0]))), 0
    sheet = cs.ScoreSheet.from_scores(scores, weights=weights)
    rounds = cs.sequential(sheet, seats=seats, rounds=len(unused) // seats).evidence.rounds
    assert len(rounds) == len(unused) // seats
    for each in rounds:
        worths = [
            (1 - alpha) * sum(column) / len(column) + alpha * min(column)
            for column in zip(*members, strict=True)
        ]
        package = sorted(sorted(unused, key=worths.__getitem__, reverse=True)[:seats])
        assert (each.committee, each.alpha) == (tuple(map(str, package)), alpha)
        shares = satisfactions(members, package, unused)
        unused, alpha = [item for item in unused if item not in package], max(shares) - min(shares)


@given(groups())
def test_least_misery_is_each_item_s_lowest_score(group):
    scores, weights, _ = group
    result = cs.least_misery(cs.ScoreSheet.from_scores(scores, weights=weights))
    assert list(result.scores.values()) == list(map(min, zip(*exactly(scores, weights), strict=True)))


def test_a_large_catalogue_is_proven():
    scores = np.round(np.random.default_rng(0).uniform(1, 5, (5, 300)), 2)
    assert cs.fair_welfare(cs.ScoreSheet.from_scores(scores), seats=4, time_limit=None).status == "optimal"


def test_a_gap_needs_a_score():
    gapped = cs.ScoreSheet.from_scores([[5, None], [1, 2]], candidates="ab")
    with pytest.raises(cs.InputError, match=r"score for b.*fill="):
        cs.least_misery(gapped)
    assert cs.least_misery(gapped, fill=0).ranking == ("a", "b")
    assert cs.least_misery(gapped, fill="2.5").ranking == ("b", "a")


@pytest.mark.parametrize(
    ("sheet", "rule", "options", "message"),
    [
        (cs.ScoreSheet.from_scores([[1, -2]]), "fair-welfare", {}, "-2 is negative"),
        (GROUP, "fair-welfare:2", {}, "up to 1"),
        (GROUP, "proportional-package:3", {}, "3 of 2"),
        (GROUP, "proportional-package:0", {}, "1 or more"),
        (GROUP, "sequential", {"rounds": 3}, "more than the 4 items"),
        (GROUP.with_attributes({"shop": "xxyy"}), "sequential", {"quotas": "shop <= 2"}, "no use for quotas"),
    ],
)
def test_what_cannot_be_done_is_refused(sheet, rule, options, message):
    with pytest.raises(cs.InputError, match=message):
        cs.elect(sheet, rule, seats=2, **options)


def test_the_satisfactions_are_shown_in_order_and_without_names():
    result = cs.sequential(GROUP, seats=1, rounds=2)
    assert result.to_dict()["satisfaction"] == [0.2, 1, 1]
    assert "from 20.0% to 100%" in as_text(result)
