"""Each user's shortlist is the one that their rows give alone."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus import batch

OPTIONS = [
    {"rule": "plain"},
    {"rule": "plain", "tie_break": "random:3"},
    {},
    {"targets": "equal"},
    {"targets": {"seller=small": 0.5}},
    {"targets": "seller=small", "protect": ["seller", "region"]},
    {"rule": "fair-star", "targets": {"seller=small": 0.6}, "alpha": 0.3},
    {"rule": "fair-star", "targets": "seller=small", "alpha": 0.3},
    {"quotas": "seller=small >= 50%"},
    {"quotas": "seller=small >= 40%", "every_prefix": True, "best": "low"},
    {"quotas": ["seller <= 2", "seller=small >= 1 in top 2"]},
    {"quotas": "region >= 1"},
    {"quotas": "brand <= 1"},
    {"quotas": ["seller=small >= 2", "region=north <= 1"]},
    {"rule": "calibrated"},
    {"rule": "leximin", "quotas": "seller=small >= 1"},
]
ITEMS = {
    "seller": np.array(["small", "large", "large", "small", "large", "large", "medium", "large", "small"]),
    "region": np.array(["north", "south", "north", "south", "north", "", "south", "south", "north"]),
    "brand": np.array(list("aabcdeffg")),
}


@st.composite
def users(draw):
    """Scores with NaN for what a user cannot have. Each has the first four items, and so every group."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    scores = random.integers(1, draw(st.sampled_from([4, 1000])), (6, 9)).astype(float)
    scores[:, 4:][random.random((6, 5)) < draw(st.sampled_from([0, 0.4]))] = np.nan
    return scores, draw(st.integers(2, 4))


def alone(row, k, options):
    """The items, the status, and whether it is tied."""
    own = np.flatnonzero(~np.isnan(row))
    try:
        single = cs.shortlist(row[own], k, attributes={key: ITEMS[key][own] for key in ITEMS}, **options)
    except cs.InfeasibleError:
        return [], "infeasible", False
    return own[single.order].tolist(), single.status, bool(single.tied)


def long_table(scores):
    """With the users' rows mixed together."""
    items, owners = np.nonzero(~np.isnan(scores.T))
    columns = {"user": owners, "item": items, "score": scores[owners, items]}
    return columns | {key: values[items] for key, values in ITEMS.items()}


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@settings(max_examples=settings().max_examples // 12)
@given(users())
def test_a_table_and_an_array_give_what_each_user_gets_alone(options, drawn):
    scores, k = drawn
    options = {"protect": "seller", **options}
    wanted = [alone(row, k, options) for row in scores]
    by_user = cs.shortlist(long_table(scores), k, by="user", name="item", **options)
    found = [by_user[user] for user in range(len(scores))]
    assert [(list(map(int, each.ranking)), each.status, each.tied) for each in found] == wanted
    if "tie_break" not in options:  # an array's lot is drawn among all the items
        lists = batch.shortlist(scores, k, attributes=ITEMS, **options)
        orders = [order[order >= 0].tolist() for order in lists.orders]
        assert list(zip(orders, lists.statuses.tolist(), lists.tied.tolist(), strict=True)) == wanted


@settings(max_examples=20)
@given(users())
def test_items_of_unknown_group_keep_their_places(drawn):
    scores, k = drawn
    orders = batch.shortlist(scores, k, attributes=ITEMS, protect="region").orders
    assert orders.tolist() == [alone(row, k, {"protect": "region"})[0] for row in scores]


ODD = np.array([[9, 8, 7, 1], [np.nan, 2, np.nan, 3], [1, 2, 3, np.nan], [np.nan] * 4])
SELLERS = {"seller": ["large", "large", "large", "small"]}


@pytest.mark.parametrize(
    ("options", "third"),
    [
        ({"quotas": "seller=small >= 1"}, None),
        ({"quotas": "seller=large <= 2"}, None),
        ({"quotas": ["seller=small <= 1", "seller >= 1"]}, [2, 1, 0]),
        ({"quotas": "seller=small >= 1", "rule": "leximin"}, None),
        ({"targets": {"seller=small": 0.34}}, None),
        ({"targets": {"seller=small": 0.1}}, [2, 1, 0]),
        ({"targets": "seller=small", "rule": "fair-star"}, [2, 1, 0]),
    ],
    ids=str,
)
def test_an_odd_user_stops_no_other(options, third):
    lists = batch.shortlist(ODD, 3, attributes=SELLERS, **options)
    assert lists.orders[1:].tolist() == [[3, 1, -1], third or [-1] * 3, [-1] * 3]
    assert (lists.statuses[2] == "infeasible") == (third is None) == (2 in lists.problems)
    assert lists.orders[0].min() >= 0


def test_an_item_twice_is_one_user_s_error():
    table = {"user": list("uuvv"), "item": list("aaab"), "score": [1, 2, 3, 4]}
    lists = cs.shortlist(table, 1, by="user", rule="plain")
    assert (lists["u"].status, lists["v"].ranking) == ("error", ("b",))
    assert "'a' twice" in lists["u"].problem


def test_named_items_win_ties():
    table = {"user": list("uuuvv"), "item": list("abcac"), "score": [1] * 5}
    lists = cs.shortlist(table, 2, by="user", rule="plain", tie_break=["b", "c"])
    assert [lists[user].ranking for user in lists] == [("b", "c"), ("c", "a")]


def test_parts_and_an_executor_change_nothing(monkeypatch):
    scores = np.random.default_rng(0).random((50, 9))
    wanted = batch.shortlist(scores, 3, attributes=ITEMS, quotas="brand <= 1").orders.tolist()
    monkeypatch.setattr("consensus.run.by.users._CELLS_AT_ONCE", 40)
    monkeypatch.setattr("consensus.run.sharing._TRIAL", -1)
    monkeypatch.setattr("consensus.run.sharing.WORTH_SHARING", 0)
    with ThreadPoolExecutor(2) as executor:
        shared = batch.shortlist(scores, 3, attributes=ITEMS, quotas="brand <= 1", executor=executor)
    assert shared.orders.tolist() == wanted


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        ([[1, 2], [3]], {}, "users × items"),
        ([1, 2], {}, r"shape \(2,\)"),
        ([["a"]], {}, "users × items"),
        ([[1, np.inf]], {}, "in size"),
        (ODD, {"attributes": SELLERS, "quotas": "seler=small >= 1"}, "seller"),
        (ODD, {"attributes": SELLERS, "quotas": "seller=smal >= 1"}, "small"),
        (ODD, {"attributes": SELLERS, "targets": {"seller=small": 0.6, "seller=large": 0.6}}, "120%"),
        (ODD, {"attributes": {"seller": ["large"]}}, "one for each"),
        (ODD, {"rule": "quotas"}, "no quota"),
    ],
)
def test_a_fault_for_everyone_is_one_error(scores, options, message):
    with pytest.raises(cs.InputError, match=message):
        batch.shortlist(scores, 1, **options)
