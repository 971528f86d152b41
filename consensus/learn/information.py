"""Logistic regression whose predictions say little about the group (after Kang and others)."""

from typing import Self

import numpy as np
from scipy.special import entr, expit, logit
from sklearn.utils.validation import check_is_fitted, validate_data

from consensus.core.errors import InputError
from consensus.core.numbers import Floats, Ints
from consensus.learn.base import Array, BinaryClassifier, Data, Groups, both_classes
from consensus.learn.descent import minimised

_NEVER = 1e-12  # keeps the slope of an entropy finite


class InfoFair(BinaryClassifier):
    """Logistic regression, penalised by the mutual information of its prediction and the group.

    It needs no sensitive features to predict. The features are standardised for the fit.

    Args:
        alpha: The weight of that information, in nats, against the mean log loss.
        C: The inverse weight of the ridge term, as in `LogisticRegression`.
        max_iter: The most steps of L-BFGS.

    >>> X, y, sex = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 1, 1, 1], list("FFFMMM")
    >>> plain, fair = (InfoFair(alpha).fit(X, y, sensitive_features=sex) for alpha in (0, 10))
    >>> fair.mutual_information_ < plain.mutual_information_ / 10
    True
    """

    def __init__(self, alpha: float = 10.0, *, C: float = 1.0, max_iter: int = 1000) -> None:
        self.alpha = alpha
        self.C = C
        self.max_iter = max_iter

    def fit(self, X: Data, y: Data, sensitive_features: Data = None) -> Self:
        if not (self.alpha >= 0 and self.C > 0):
            raise InputError(f"alpha is {self.alpha} and C is {self.C}", "Give 0 or more, and more than 0.")
        X, y = validate_data(self, X, y, dtype=np.float64)
        positive, groups = self._learn_classes(y), Groups.of(sensitive_features, len(X)).labels
        centre, scale = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
        standard, ridge = (X - centre) / scale, 1 / (self.C * len(X))

        def objective(point: Floats) -> tuple[float, Floats]:
            weights = point[:-1]
            log_odds = standard @ weights + point[-1]
            chances = expit(log_odds)
            information, slopes = _information(chances, groups)
            loss = np.mean(np.logaddexp(0, log_odds) - positive * log_odds) + ridge * (weights @ weights) / 2
            pulls = (chances - positive) / len(X) + self.alpha * slopes * chances * (1 - chances)
            return loss + self.alpha * information, np.append(pulls @ standard + ridge * weights, pulls.sum())

        point, self.n_iter_ = minimised(objective, np.zeros(X.shape[1] + 1), self.max_iter)
        self.coef_ = (point[:-1] / scale)[None]
        self.intercept_ = point[-1:] - self.coef_ @ centre
        self.mutual_information_, _ = _information(expit(standard @ point[:-1] + point[-1]), groups)
        return self

    def decision_function(self, X: Data) -> Floats:
        check_is_fitted(self)
        log_odds: Floats = validate_data(self, X, reset=False) @ self.coef_[0] + self.intercept_
        return log_odds

    def predict_proba(self, X: Data) -> Floats:
        return both_classes(expit(self.decision_function(X)))

    def predict(self, X: Data) -> Array:
        selected = self.decision_function(X) > 0
        return self.classes_.take(selected)


def _information(chances: Floats, groups: Ints) -> tuple[float, Floats]:
    """H(mean p) − Σ share·H(the group's mean p), and its slope in each p."""
    sizes = np.bincount(groups)
    means = np.clip(np.append(np.bincount(groups, chances) / sizes, chances.mean()), _NEVER, 1 - _NEVER)
    entropies, log_odds = entr(means) + entr(1 - means), logit(means)
    information = entropies[-1] - np.average(entropies[:-1], weights=sizes)
    return float(information), (log_odds[groups] - log_odds[-1]) / len(groups)
