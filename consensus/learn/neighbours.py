"""Neighbours who are balanced between two groups (after Burke, Sonboli and Ordoñez-Gauger)."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import ElasticNet
from sklearn.utils.validation import check_is_fitted, validate_data

from consensus.core.errors import InputError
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
        # The balance is one more item, which each user should be predicted to rate 0.
        design = vstack([self.ratings_.T, np.sqrt(self.balance) * signs[None]], format="csc")
        design.indices, design.indptr = design.indices.astype(np.int32), design.indptr.astype(np.int32)
        net = ElasticNet(
            alpha=(self.l1 + self.l2) / design.shape[0],
            l1_ratio=self.l1 / (self.l1 + self.l2),
            fit_intercept=False,
            positive=True,
            max_iter=self.max_iter,
            tol=self.tol,
        )
        rows, self.n_iter_ = [], 1
        for user in range(users):
            own = slice(*design.indptr[user : user + 2])
            target, kept = np.append(self.ratings_[[user]].toarray(), 0), design.data[own].copy()
            design.data[own] = 0  # no one is their own neighbour
            rows.append(csr_array(net.fit(design, target).coef_[None]))
            design.data[own] = kept
            self.n_iter_ = max(self.n_iter_, net.n_iter_)
        self.weights_ = vstack(rows, format="csr")
        self.imbalance_ = self.weights_ @ signs
        return self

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
