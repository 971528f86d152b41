"""Made-up data with a known bias."""

from typing import NamedTuple

import numpy as np


class People(NamedTuple):
    features: np.ndarray
    outcomes: np.ndarray
    groups: np.ndarray


def people(seed, size=4000):
    """Group A is favoured in the outcomes, and the second feature stands in for the group."""
    rng = np.random.default_rng(seed)
    favoured, skill = rng.random(size) < 0.6, rng.normal(size=size)
    features = np.c_[skill + 0.6 * rng.normal(size=size), favoured + 0.3 * rng.normal(size=size)]
    outcomes = skill + 1.2 * favoured + 0.6 * rng.normal(size=size) > 0.8
    return People(features, outcomes.astype(int), np.where(favoured, "A", "B"))


def gap(chances, groups, among=True):
    return abs(chances[(groups == "A") & among].mean() - chances[(groups == "B") & among].mean())


def ratings(seed, users=200, items=40):
    """The groups like opposite halves of the catalogue, and the smaller group rates far less."""
    rng = np.random.default_rng(seed)
    user, item = np.divmod(np.arange(users * items), items)
    minority = user % 4 == 0
    stars = 3 + np.where(minority == (item % 2 == 0), 1, -1) + 0.3 * rng.normal(size=len(user))
    seen = rng.random(len(user)) < np.where(minority, 0.12, 0.5)
    rows = People(np.c_[user, item], stars, np.where(minority, "B", "A"))
    return (People(*(column[kept] for column in rows)) for kept in (seen, ~seen))


def table_t():
    """Base rates of 0.5 in A and 0.2 in B, with 100 people in each."""
    return np.repeat([1, 0, 1, 0], [50, 50, 20, 80]), np.repeat(["A", "B"], 100)
