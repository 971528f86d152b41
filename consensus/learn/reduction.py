"""Fair classification, reduced to a series of weighted fits (Agarwal and others).

A classifier h is a flag for each row. Its error and its groups' rates are linear in h, so the best mixture of
classifiers is a linear program with a column for each. At that program's prices, selecting a row costs
c = (1 − 2y)/N + λM, and the cheapest classifier is the one fitted to the labels c < 0 with the weights |c|.

An estimator only comes near the cheapest. So each fit is cut at its cheapest threshold, and if that saves
nothing, it is tried at lower and at higher prices before the search ends.
"""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from consensus.auditing.policy import EQUALISED
from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.numbers import Flags, Floats, Ints
from consensus.learn.base import Array, Data, Groups, Wrapper, both_classes, scores_of
from consensus.lottery.master import Column, Master, Mixture
from consensus.request.audit import Equalise, PolicyRequest, whole

_MOST_FITS = 10_000
_PRICE_FACTORS = (1, 0.5, 1.5)


class Cut(NamedTuple):
    """A classifier that selects the rows to which a fitted estimator gives this score or more."""

    estimator: Any
    threshold: float


class Reduction(Wrapper):
    """The mixture of classifiers with least error whose rate in each group is near the overall rate.

    It needs no sensitive features to predict. `predict_proba` gives each row's chance of being selected, and
    `predict` draws by those chances.

    Args:
        estimator: A classifier whose `fit` takes `sample_weight`, or a pipeline that ends in one.
        equalise: The rate: "selection", "tpr", or both error rates for "odds".
        epsilon: How far a group's rate may be from the overall one, on the training rows.
        max_iter: The most fits of the estimator.
        tol: The search stops when a new fit could lower the error by no more than this.
        random_state: The seed of the draws. With a number, each call of `predict` repeats them.

    >>> X, y, sex = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 1, 1, 1], list("FFFMMM")
    >>> chances = Reduction(epsilon=0.1).fit(X, y, sensitive_features=sex).predict_proba(X)[:, 1]
    >>> round(float(chances[3:].mean() - chances[:3].mean()), 6)
    0.2
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        equalise: Equalise = "selection",
        epsilon: float = 0.01,
        max_iter: int = 50,
        tol: float = 1e-6,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.equalise = equalise
        self.epsilon = epsilon
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Data, y: Data, sensitive_features: Data = None) -> Self:
        if not 0 <= self.epsilon <= 1:
            raise InputError(f"epsilon is {self.epsilon}", "Give a number from 0 to 1.")
        most_fits, positive = whole(self.max_iter, "max_iter", 1, _MOST_FITS), self._begin(X, y)
        groups = Groups.of(sensitive_features, len(positive))
        program = _Program(positive, groups.labels, PolicyRequest.of(self.equalise).equalise)
        limits = np.full(len(program.effects), float(self.epsilon))
        master: Master[Cut] = Master(-limits, limits, Deadline(None))
        self.n_iter_ = 0

        def fitted(prices: Floats) -> Iterator[Column[Cut]]:
            for factor in _PRICE_FACTORS:
                costs = program.costs(factor * prices)
                if self.n_iter_ < most_fits and costs.min() < 0 < costs.max():  # or else a constant is best
                    self.n_iter_ += 1
                    estimator = self._fit_one(X, costs < 0, np.abs(costs) / np.abs(costs).mean())
                    yield program.cheapest_cut(estimator, scores_of(estimator, X), prices)

        def pricing(mixture: Mixture[Cut]) -> Iterator[Column[Cut]]:
            cheaper = (column for column in fitted(mixture.prices) if mixture.saving(column) > self.tol)
            return itertools.islice(cheaper, 1)

        unconstrained = next(fitted(np.zeros(len(limits))))
        estimator = unconstrained.outcome.estimator
        constants = [
            program.column(Cut(estimator, cut), np.zeros(len(positive))) for cut in (np.inf, -np.inf)
        ]
        master.add([*constants, unconstrained])
        *_, best = master.improving(pricing)
        self.predictors_, self.chances_, self.error_ = best.outcomes, best.chances, best.cost
        return self

    def predict_proba(self, X: Data) -> Floats:
        check_is_fitted(self)
        selected = [scores_of(estimator, X) >= threshold for estimator, threshold in self.predictors_]
        return both_classes(np.minimum(self.chances_ @ np.array(selected), 1))

    def predict(self, X: Data) -> Array:
        return self._drawn(self.predict_proba(X)[:, 1], self.random_state)

    def _fit_one(self, X: Data, labels: Flags, weights: Floats) -> Any:
        estimator = self._fresh()
        step = f"{estimator.steps[-1][0]}__" if isinstance(estimator, Pipeline) else ""
        return estimator.fit(X, labels.astype(np.int64), **{f"{step}sample_weight": weights})


class _Program:
    """The error and the rows of M. Both treat alike all the rows of one kind: one group and one outcome."""

    def __init__(self, positive: Flags, groups: Ints, equalise: Equalise) -> None:
        self._kinds = 2 * groups + positive
        counts = np.bincount(self._kinds, minlength=2 * int(groups.max()) + 2)
        group_of, is_positive = np.divmod(np.arange(len(counts)), 2)
        self._base_rate, self._errors = float(positive.mean()), (1 - 2 * is_positive) / len(positive)
        among = {
            "selection_rate": is_positive >= 0,
            "tpr": is_positive == 1,
            "false_positive_rate": is_positive == 0,
        }
        rows = []
        for rate, group in itertools.product(EQUALISED[equalise], range(len(counts) // 2)):
            everyone, own = among[rate], among[rate] & (group_of == group)
            if counts[own].any():  # or else the group has no such rate
                rows.append(own / counts[own].sum() - everyone / counts[everyone].sum())
        self.effects = np.reshape(rows, (len(rows), len(counts)))

    def column(self, cut: Cut, scores: Floats) -> Column[Cut]:
        counts = np.bincount(self._kinds[scores >= cut.threshold], minlength=len(self._errors))
        return Column(cut, self.effects @ counts, self._base_rate + float(self._errors @ counts))

    def cheapest_cut(self, estimator: Any, scores: Floats, prices: Floats) -> Column[Cut]:
        """At the threshold, halfway between two scores, whose selected rows cost least."""
        levels, level_of = np.unique(scores, return_inverse=True)
        costs_from = np.cumsum(np.bincount(level_of, self.costs(prices))[::-1])[::-1]
        thresholds = np.append(-np.inf, (levels[:-1] + levels[1:]) / 2)
        return self.column(Cut(estimator, float(thresholds[costs_from.argmin()])), scores)

    def costs(self, prices: Floats) -> Floats:
        """Of selecting each row."""
        costs: Floats = (self._errors + prices @ self.effects)[self._kinds]
        return costs
