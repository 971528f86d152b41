"""Neighbours who are balanced between two groups (after Burke, Sonboli and Ordoñez-Gauger)."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import enet_path
from sklearn.utils.validation import check_is_fitted, validate_data

from consensus.core.errors import InputError
from consensus.core.limits import MOST_CELLS
from consensus.core.numbers import Floats, Ints
from consensus.learn.base import Data, Estimator, Groups


class BalancedNeighbours(Estimator):
    """Scores each user's items by a weighted sum of other users', in which two groups weigh about the same.

    Over weights W ≥ 0 with a zero diagonal, it minimises ½‖R − WR‖² + λ₁ΣW + ½λ₂‖W‖² + ½λ₃‖Wg‖², where R is
    users × items and g is +1 for one group and −1 for the other. Each row of W is an elastic net.

    Args:
        l1, l2, balance: λ₁, λ₂ and λ₃.
        max_iter, tol: As for `ElasticNet`.

    >>> likes = [[1, 1, 0, 0], [1, 1, 1, 0], [1, 1, 1, 0], [0, 0, 0, 1]]
    >>> model = BalancedNeighbours(l1=0.1).fit(likes, sensitive_features=list("FFMM"))
    >>> model.recommend(0, 1).tolist()
    [2]
    """

    def __init__(
        self,
        *,
        l1: float = 0.5,
        l2: float = 5.0,
        balance: float = 50.0,
        max_iter: int = 5000,
        tol: float = 1e-4,
    ) -> None:
        self.l1 = l1
        self.l2 = l2
        self.balance = balance
        self.max_iter = max_iter
        self.tol = tol

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Data, y: Data = None, sensitive_features: Data = None) -> Self:
        """`X` has a row for each user and a column for each item, with 0 where there is no rating."""
        if not (self.l1 > 0 and self.l2 >= 0 and self.balance >= 0):
            raise InputError("l1 must be above 0, and l2 and balance 0 or more", "Give such weights.")
        self.ratings_ = csr_array(validate_data(self, X, accept_sparse="csr", dtype=np.float64))
        users = self.ratings_.shape[0]
        groups = Groups.of(sensitive_features, users)
        signs = 2.0 * groups.sides("BalancedNeighbours") - 1 if groups.names[1:] else np.zeros(users)
        if users * max(self.ratings_.shape) > MOST_CELLS:
            problem = f"{users:,} users by {self.ratings_.shape[1]:,} items are too many to compare"
            raise InputError(problem, "Fit a sample of the users, or use FairFactorisation.")
        # The balance is one more item, which each user should be predicted to rate 0.
        design = np.c_[self.ratings_.toarray(), np.sqrt(self.balance) * signs].T
        products = design.T @ design
        rows, steps = zip(*(self._neighbours(design, products, user) for user in range(users)), strict=True)
        self.weights_, self.n_iter_ = vstack(rows, format="csr"), max(1, *steps)
        self.imbalance_ = self.weights_ @ signs
        return self

    def _neighbours(self, design: Floats, products: Floats, user: int) -> tuple[Any, int]:
        """One row of W, and the steps that it took. `products` is the design's Gram matrix."""
        target, own = np.append(design[:-1, user], 0), products[user].copy()
        overlaps = own - design[-1] * design[-1, user]
        overlaps[user] = products[user] = products[:, user] = 0  # no one is their own neighbour
        _, weights, _, (steps,) = enet_path(
            design,
            target,
            alphas=[(self.l1 + self.l2) / len(target)],
            l1_ratio=self.l1 / (self.l1 + self.l2),
            precompute=products,
            Xy=overlaps,
            positive=True,
            return_n_iter=True,
            check_input=False,
            max_iter=self.max_iter,
            tol=self.tol,
        )
        products[user] = products[:, user] = own
        return csr_array(weights.T), steps

    def scores(self, users: Data) -> Floats:
        """For these users, by their rows in the fitted matrix: a score for each item."""
        check_is_fitted(self)
        scores: Floats = (self.weights_[np.atleast_1d(users)] @ self.ratings_).toarray()
        return scores

    def recommend(self, user: int, k: int) -> Ints:
        """The columns of the k best items that this user has not rated."""
        (scores,) = self.scores(user)
        unrated = np.flatnonzero(self.ratings_[[user]].toarray()[0] == 0)
        return unrated[np.argsort(-scores[unrated], kind="stable")[:k]]
