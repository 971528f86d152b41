"""The audit's best policy, around any estimator."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from consensus.auditing.policy import best_mixtures
from consensus.auditing.spread import Spread
from consensus.core.numbers import Floats
from consensus.core.partition import members_of
from consensus.learn.base import Array, Data, Groups, Wrapper, both_classes, scores_of
from consensus.request.audit import Equalise, Pair, PolicyRequest


class Thresholds(Wrapper):
    """For each group, a random mixture of cut-offs on an estimator's scores (Hardt, Price and Srebro).

    Cut-offs by protected group can be unlawful. `predict_proba` gives each row's chance of being selected,
    and `predict` draws by those chances.

    Args:
        estimator: Any that has `decision_function`, `predict_proba` or a numeric `predict`. To keep one that
            is already fitted, wrap it in `sklearn.frozen.FrozenEstimator`.
        equalise: What must be equal across the groups: "none", "selection", "tpr" or "odds".
        utility: The gain and the loss from selecting someone who succeeds or fails. By default, the errors
            are fewest.
        random_state: The seed of the draws. With a number, each call of `predict` repeats them.

    >>> X, y, sex = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1], list("FFFMMM")
    >>> model = Thresholds(equalise="tpr").fit(X, y, sensitive_features=sex)
    >>> model.predict(X, sensitive_features=sex).tolist()
    [0, 0, 1, 0, 1, 1]
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        equalise: Equalise = "odds",
        utility: Pair | None = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.equalise = equalise
        self.utility = utility
        self.random_state = random_state

    def fit(self, X: Data, y: Data, sensitive_features: Data = None) -> Self:
        asked, positive = PolicyRequest.of(self.equalise, self.utility), self._begin(X, y)
        groups = Groups.of(sensitive_features, len(positive))
        self.estimator_ = self._fresh().fit(X, self.classes_.take(positive))
        scores = scores_of(self.estimator_, X)
        spreads = {
            name: Spread.of(scores[rows], None, positive[rows])
            for name, rows in zip(groups.names, members_of(groups.labels), strict=True)
        }
        mixtures = best_mixtures(spreads, asked.equalise, asked.utility)
        self.mixtures_ = {name: mixture.for_new_scores(spreads[name]) for name, mixture in mixtures.items()}
        return self

    def predict_proba(self, X: Data, sensitive_features: Data = None) -> Floats:
        check_is_fitted(self)
        scores = scores_of(self.estimator_, X)
        labels = Groups.of(sensitive_features, len(scores)).among(list(self.mixtures_))
        chances = np.empty(len(scores))
        for rows, mixture in zip(members_of(labels), self.mixtures_.values(), strict=False):
            chances[rows] = mixture.chance_at(scores[rows])
        return both_classes(chances)

    def predict(self, X: Data, sensitive_features: Data = None) -> Array:
        return self._drawn(self.predict_proba(X, sensitive_features)[:, 1], self.random_state)

    def score(self, X: Data, y: Data, sample_weight: Data = None, sensitive_features: Data = None) -> float:
        """The expected accuracy."""
        chances = self.predict_proba(X, sensitive_features)
        right = np.where(np.ravel(y) == self.classes_[1], chances[:, 1], chances[:, 0])
        return float(np.average(right, weights=sample_weight))
