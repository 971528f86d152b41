"""Features repaired so that they no longer tell the groups apart (after Feldman and others)."""

from typing import Self

import numpy as np
from sklearn.utils.validation import check_is_fitted, validate_data

from consensus.core.errors import InputError
from consensus.core.numbers import Floats
from consensus.core.partition import members_of
from consensus.learn.base import Data, Estimator, Groups, OneToOneFeatureMixin, TransformerMixin

_MOST_QUANTILES = 1001


class Repair(OneToOneFeatureMixin, TransformerMixin, Estimator):
    """Each value becomes the median, across the groups, of the values at its own quantile within its group.

    The order within a group is kept. Equal values share their middle quantile.

    Args:
        amount: How far each value moves toward that median, from 0 to 1.

    >>> fitted = Repair().fit([[1], [3], [3], [9]], sensitive_features=list("AABB"))
    >>> fitted.transform([[2], [6]], sensitive_features=list("AB")).tolist()
    [[4.0], [4.0]]
    """

    def __init__(self, amount: float = 1.0) -> None:
        self.amount = amount

    def fit(self, X: Data, y: Data = None, sensitive_features: Data = None) -> Self:
        if not 0 <= self.amount <= 1:
            raise InputError(f"the amount is {self.amount}", "Give a number from 0 to 1.")
        X = validate_data(self, X, dtype=np.float64)
        groups = Groups.of(sensitive_features, len(X))
        self.groups_ = groups.names
        self.sorted_ = [_thinned(np.sort(X[rows], axis=0)) for rows in members_of(groups.labels)]
        return self

    def transform(self, X: Data, sensitive_features: Data = None) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        labels = Groups.of(sensitive_features, len(X)).among(self.groups_)
        repaired = np.empty_like(X)
        for feature in range(X.shape[1]):
            quantiles = np.empty(len(X))
            for rows, own in zip(members_of(labels), self.sorted_, strict=False):
                quantiles[rows] = _quantiles_of(X[rows, feature], own[:, feature])
            values = [np.interp(quantiles, _levels(len(each)), each[:, feature]) for each in self.sorted_]
            repaired[:, feature] = np.median(values, axis=0)
        moved: Floats = (1 - self.amount) * X + self.amount * repaired
        return moved

    def fit_transform(self, X: Data, y: Data = None, sensitive_features: Data = None) -> Floats:
        return self.fit(X, y, sensitive_features).transform(X, sensitive_features)


def repair(X: Data, sensitive_features: Data, *, amount: float = 1.0) -> Floats:
    """One feature or several, repaired. To repair new rows in the same way, use `Repair`.

    Args:
        X: A column of numbers, or a table of them.
        sensitive_features: Each row's protected values.
        amount: How far each value moves, from 0 to 1.

    >>> repair([1, 2, 3, 3, 6, 9], list("AAABBB")).tolist()
    [2.0, 4.0, 6.0, 2.0, 4.0, 6.0]
    """
    values = np.asarray(X)
    table = values.reshape(len(values), -1)
    return np.reshape(Repair(amount).fit_transform(table, None, sensitive_features), values.shape)


def _levels(count: int) -> Floats:
    """The quantile of each of so many sorted values."""
    return np.linspace(0, 1, count) if count > 1 else np.array([0.5])


def _thinned(ordered: Floats) -> Floats:
    if len(ordered) <= _MOST_QUANTILES:
        return ordered
    thinned: Floats = np.quantile(ordered, _levels(_MOST_QUANTILES), axis=0)
    return thinned


def _quantiles_of(values: Floats, ordered: Floats) -> Floats:
    distinct, kinds, counts = np.unique(ordered, return_inverse=True, return_counts=True)
    quantiles: Floats = np.interp(values, distinct, np.bincount(kinds, _levels(len(ordered))) / counts)
    return quantiles
