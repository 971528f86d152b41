from fractions import Fraction

import pytest

import consensus as cs
from consensus import report

USERS = {"user": ["ann", "bob"], "Full name": ["Anne", "Joanna"], "sex": ["F", "M"]}
ITEMS = {"item": [f"i{n}" for n in range(10)], "genre": ["drama"] * 5 + ["comedy"] * 5}


def chose(*numbers):
    return {"user": ["ann"] * len(numbers), "item": [f"i{n}" for n in numbers]}


def test_bias_disparity_follows_the_worked_example():
    audit = cs.audit(chose(0, 1, 2, 3, 5), history=chose(0, 1, 2, 5, 6), users=USERS, candidates=ITEMS)
    assert audit.bias_disparity == {
        "sex=F": {"genre=comedy": Fraction(-1, 2), "genre=drama": Fraction(1, 3)},
        "sex=M": {"genre=comedy": None, "genre=drama": None},
    }
    assert audit.bias["sex=F"]["genre=drama"] == (Fraction(6, 5), Fraction(8, 5))
    assert "+33.3%" in report.as_text(audit)
    assert "ann" not in report.as_html(audit) + report.as_csv(audit) + str(audit.to_dict())


def test_an_item_may_be_in_several_categories_and_titles_are_none():
    items = {"movieId": range(20), "title": [f"Film {n}" for n in range(20)]}
    items["genres"] = ["Drama|Comedy", "comedy"] * 10
    history, recommended = ({"userId": ["ANN", "ann"], "movieId": each} for each in ([0, 1], [0, 2]))
    audit = cs.audit(recommended, history=history, users=USERS, candidates=items)
    assert audit.bias_disparity["sex=F"] == {"genres=Comedy": 0, "genres=Drama": 1}


def test_rating_parity_follows_the_worked_example():
    ratings = {
        "user": ["ann", "bob", "ann", "bob", "ann"],
        "item": ["x", "x", "y", "y", "rated by one"],
        "stars": [3] * 5,
        "predicted": [3.5, 2.5, 4, 3.25, 1],
    }
    audit = cs.audit(ratings, users=USERS, columns={"rating": "stars"})
    assert audit.rating_parity == {"sex": (0.875, 0.375, 0.25, 0.625, 2)}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"users": {"user": ["bob"], "sex": ["M"]}}, "position 0, .* the user is not in the table of users"),
        ({"users": {"user": ["ann", "Ann"], "sex": ["F", "M"]}}, "position 1, .* also on an earlier row"),
        ({"users": {"user": ["ann"]}}, "no column puts the users in groups"),
        ({"history": chose(11)}, "the item is not in the table of items"),
        ({"history": {"who": ["ann"], "item": ["i0"]}}, "no column is headed 'user'"),
        ({"history": None}, "needs both"),
        ({"history": None, "candidates": None}, "nothing to measure"),
        ({"scan": True}, "Leave out scan="),
    ],
)
def test_tables_that_do_not_fit_are_refused_without_naming_a_user(changes, message):
    with pytest.raises(cs.InputError, match=message) as error:
        cs.audit(chose(0), **{"history": chose(1), "users": USERS, "candidates": ITEMS} | changes)
    assert "ann" not in str(error.value).lower()
