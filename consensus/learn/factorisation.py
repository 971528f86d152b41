"""Matrix factorisation that errs alike for two groups of users (Yao and Huang)."""

from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array
from scipy.special import huber
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from consensus.auditing.recommenders import FORMS, ItemErrors
from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.numbers import Floats, Ints
from consensus.learn.base import Array, Data, Estimator, Groups, RegressorMixin
from consensus.learn.descent import minimised

_SMOOTHING = 0.1  # in ratings: below this, a difference is penalised by its square
_START = 0.1  # the deviation of the first factors
_SETTLED = 1e-6


class _Factors(NamedTuple):
    """A row for each user and for each item: its bias, and then its factors."""

    users: Floats
    items: Floats

    def ratings(self, users: Ints, items: Ints) -> Floats:
        mine, its = self.users[users], self.items[items]
        ratings: Floats = mine[:, 0] + its[:, 0] + np.einsum("ij,ij->i", mine[:, 1:], its[:, 1:])
        return ratings

    def gradient(self, pulls: Any) -> Floats:
        """From a sparse matrix, users × items, of the objective's slope in each predicted rating."""
        users, items = (np.c_[np.ones(len(each)), each[:, 1:]] for each in self)
        return np.vstack([pulls @ items, pulls.T @ users]).ravel()


class FairFactorisation(RegressorMixin, Estimator):
    """Predicts a rating as the mean + pᵤ·qᵢ + bᵤ + bᵢ, with a penalty on one measure of rating parity.

    The first two columns of `X` are the user and the item, and any others are ignored. An unknown user or
    item has no bias and no factors.

    Args:
        n_components: The number of factors.
        parity: The measure: "value", "absolute", "under" or "over".
        alpha: Its weight, against the mean squared error.
        ridge: The weight of the squared factors and biases, against the sum of the squared errors.
        max_iter: The most steps of L-BFGS.
        random_state: The seed of the first factors.

    >>> X, sex = [["ann", "tea"], ["ann", "jam"], ["bob", "tea"], ["bob", "jam"]], list("FFMM")
    >>> model = FairFactorisation(ridge=0.01).fit(X, [5, 1, 2, 4], sensitive_features=sex)
    >>> model.predict(X).round().tolist()
    [5.0, 1.0, 2.0, 4.0]
    """

    def __init__(
        self,
        n_components: int = 8,
        *,
        parity: Literal["value", "absolute", "under", "over"] = "value",
        alpha: float = 1.0,
        ridge: float = 5.0,
        max_iter: int = 1000,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.parity = parity
        self.alpha = alpha
        self.ridge = ridge
        self.max_iter = max_iter
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = True
        tags.regressor_tags.poor_score = True  # on features that are not a user and an item
        return tags

    def fit(self, X: Data, y: Data, sensitive_features: Data = None) -> Self:
        if min(self.n_components, self.alpha, self.ridge) < 0:
            raise InputError("n_components, alpha and ridge cannot be negative", "Give 0 or more.")
        form = list(FORMS.values())[Roster(list(FORMS), "parity").number(self.parity)]
        X, y = validate_data(self, X, y, dtype=None, y_numeric=True, ensure_min_features=2)
        self.users_, users = np.unique(_names(X[:, 0]), return_inverse=True)
        self.items_, items = np.unique(_names(X[:, 1]), return_inverse=True)
        by_item = ItemErrors(items, Groups.of(sensitive_features, len(X)).sides("FairFactorisation"))
        self.mean_ = float(y.mean())

        def objective(point: Floats) -> tuple[float, Floats]:
            """Times the number of ratings, which keeps the gradient of a factor near 1."""
            factors = self._unpacked(point)
            errors = self.mean_ + factors.ratings(users, items) - y
            means = by_item.means(errors)
            gaps = form(means) @ [1, -1]
            weight = self.alpha * len(y) / (_SMOOTHING * max(1, len(gaps)))
            # Each form is linear on either side of 0, so its slope is its value at ±1.
            slopes = (
                np.outer(np.clip(gaps, -_SMOOTHING, _SMOOTHING), [1, -1])
                * form(np.sign(means))
                * np.sign(means)
            )
            pulls = coo_array((2 * errors + weight * by_item.by_rating(slopes), (users, items)))
            value = errors @ errors + self.ridge * (point @ point) + weight * huber(_SMOOTHING, gaps).sum()
            return value, factors.gradient(pulls) + 2 * self.ridge * point

        size = (len(self.users_) + len(self.items_)) * (self.n_components + 1)
        start = check_random_state(self.random_state).normal(0, _START, size)
        point, self.n_iter_ = minimised(objective, start, self.max_iter, _SETTLED)
        self.user_factors_, self.item_factors_ = self._unpacked(point)
        return self

    def predict(self, X: Data) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=None, reset=False)
        with_unknown = (np.pad(each, [(0, 1), (0, 0)]) for each in (self.user_factors_, self.item_factors_))
        users, items = _positions(X[:, 0], self.users_), _positions(X[:, 1], self.items_)
        return self.mean_ + _Factors(*with_unknown).ratings(users, items)

    def _unpacked(self, point: Floats) -> _Factors:
        return _Factors(*np.split(point.reshape(-1, self.n_components + 1), [len(self.users_)]))


def _names(column: Array) -> Array:
    """Numbers stay numbers, so that 7 and 7.0 are one user."""
    return column if column.dtype.kind in "biuf" else column.astype(str)


def _positions(column: Array, known: Array) -> Ints:
    """Each name's position, or -1 if it is unknown."""
    position_of = {name: position for position, name in enumerate(known.tolist())}
    return np.array([position_of.get(name, -1) for name in _names(column).tolist()], np.int64)
