"""Whether a recommender amplifies its users' groups' tastes, and whether it errs alike for each group."""

from collections.abc import Callable, Mapping
from fractions import Fraction

import numpy as np

from consensus.core.numbers import Floats, Ints
from consensus.core.partition import Coded
from consensus.formats.recommendations import categories
from consensus.profile.recommendations import Pairs
from consensus.results.recommenders import Bias, RatingParity

# What each form of rating parity compares, from a group's mean error on an item.
FORMS: dict[str, Callable[[Floats], Floats]] = {
    "value": lambda errors: errors,
    "absolute": np.abs,
    "under": lambda errors: np.maximum(0, -errors),
    "over": lambda errors: np.maximum(0, errors),
}


def biases(
    history: Pairs, recommended: Pairs, users: Mapping[str, Coded], items: Mapping[str, Coded]
) -> dict[str, dict[str, Bias]]:
    """By group and category, in the history and in the recommendations (Tsintzou, Pitoura and Tsaparas)."""
    found: dict[str, dict[str, Bias]] = {}
    for attribute, groups in users.items():
        for feature, kinds in items.items():
            before, after = (_biases(pairs, groups, kinds) for pairs in (history, recommended))
            for (group, category), bias in before.items():
                row = found.setdefault(f"{attribute}={group}", {})
                row[f"{feature}={category}"] = Bias(bias, after[group, category])
    return found


def rating_parity(items: Ints, sides: Ints, errors: Floats) -> RatingParity | None:
    """Between the ratings on side 0 and those on side 1 (Yao and Huang)."""
    means = ItemErrors(items, sides).means(errors)
    if not len(means):
        return None
    value, absolute, under, over = (float(np.ptp(form(means), axis=1).mean()) for form in FORMS.values())
    return RatingParity(value, absolute, under, over, len(means))


class ItemErrors:
    """Two groups' ratings, sorted into the items that both rated."""

    def __init__(self, items: Ints, sides: Ints) -> None:
        self._slots = 2 * items.astype(np.int64) + sides
        self._ratings = np.bincount(self._slots, minlength=2 * int(items.max(initial=0)) + 2).reshape(-1, 2)
        self._shared = self._ratings.all(axis=1)

    def means(self, errors: Floats) -> Floats:
        """Shared items × 2: each group's mean error."""
        totals = np.bincount(self._slots, errors, self._ratings.size).reshape(-1, 2)
        means: Floats = totals[self._shared] / self._ratings[self._shared]
        return means

    def by_rating(self, slopes: Floats) -> Floats:
        """From a function's slopes in the `means`, its slope in each error."""
        shares = np.zeros(self._ratings.shape)
        shares[self._shared] = slopes / self._ratings[self._shared]
        by_rating: Floats = shares.ravel()[self._slots]
        return by_rating


def _biases(pairs: Pairs, groups: Coded, kinds: Coded) -> dict[tuple[str, str], Fraction | None]:
    width = len(kinds.values)
    chosen = np.bincount(
        groups.labels.astype(np.int64)[pairs.users] * width + kinds.labels[pairs.items],
        minlength=len(groups.values) * width,
    ).reshape(-1, width)
    stocked, totals = np.bincount(kinds.labels), chosen.sum(axis=1).tolist()
    found: dict[tuple[str, str], Fraction | None] = {}
    for category, members in categories(kinds.values).items():
        of_catalogue = Fraction(int(stocked[members].sum()), len(kinds))
        counts = chosen[:, members].sum(axis=1).tolist()
        for group, count, total in sorted(zip(groups.values, counts, totals, strict=True)):
            if group:
                found[group, category] = Fraction(count, total) / of_catalogue if total else None
    return found
