"""Several criteria, such as merit and impact, and the weights that make one score of them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Names, Roster, folded, many, tidy
from consensus.core.notes import Note, counted, listed
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.profile.weights import parse_setting

CriteriaSpec: TypeAlias = str | Iterable[str] | Mapping[str, object]

_DIGITS = 12  # of a computed score


class Criteria(NamedTuple):
    """A score is the weighted mean of the criteria, which are not rescaled."""

    names: Names
    weights: tuple[float, ...]

    @classmethod
    def parse(cls, spec: CriteriaSpec) -> "Criteria":
        """From a typed value, several of them, or a dict. A name with no weight weighs 1.

        >>> Criteria.parse("merit=2, impact, cost=50%")
        Criteria(names=('merit', 'impact', 'cost'), weights=(2.0, 1.0, 0.5))
        """
        if isinstance(spec, Mapping):
            pairs = [(tidy(name), weight) for name, weight in spec.items()]
        else:
            pairs = [_named_weight(part) for text in many(spec) for part in Roster([]).split(text)]
        names = tuple(name for name, _ in pairs)
        weights = tuple(_weight(name, weight) for name, weight in pairs)
        remedy = f"Write it like {option('criteria', 'merit=2,impact=1')}."
        if not all(names) or not any(weights):
            raise InputError("the criteria need a name each, and some weight above 0", remedy)
        if len(set(map(folded, names))) < len(names):
            raise InputError("a criterion is named twice", remedy)
        return cls(names, weights)

    def __str__(self) -> str:
        return ",".join(f"{name}={weight:.12g}" for name, weight in zip(*self, strict=True))

    def combined(self, parts: Floats) -> Floats:
        """Each row's weighted mean, over the criteria that it has. It is NaN if the row has none.

        >>> Criteria.parse("merit=2,impact").combined(np.array([[4, 7], [np.nan, 7]])).tolist()
        [5.0, 7.0]
        """
        weights, given = np.array(self.weights), ~np.isnan(parts)
        totals, weighed = np.where(given, parts, 0) @ weights, given @ weights
        means: Floats = np.divide(totals, weighed, out=np.full(len(parts), np.nan), where=weighed > 0)
        return without_noise(means)

    def gap_notes(self, parts: Floats, owners: Ints, candidates: Sequence[str]) -> list[Note]:
        """Who lacks which criterion. Row `r` of `parts` is about the candidate `owners[r]`."""
        gaps = np.isnan(parts)
        gaps &= ~gaps.all(axis=1, keepdims=True)
        notes = []
        for name, lacking in zip(self.names, gaps.T, strict=True):
            if lacking.any():
                whose = listed([candidates[number] for number in np.unique(owners[lacking]).tolist()])
                text = (
                    f"'{name}' is missing from {counted(int(lacking.sum()), 'score')}, of {whose}. "
                    "There the score is the weighted mean of the other criteria."
                )
                notes.append(Note("missing-criteria", text))
        return notes


def without_noise(scores: Floats) -> Floats:
    """Computed scores without their rounding errors, which would tell equal ones apart."""
    largest = float(np.abs(scores[~np.isnan(scores)]).max(initial=0))
    if not 1e-200 < largest < 1e200:
        return scores
    return scores.round(_DIGITS - math.ceil(math.log10(largest)))


def _named_weight(text: str) -> tuple[str, object]:
    name, sign, weight = text.rpartition("=")
    return (tidy(name), weight) if sign else (tidy(text), 1)


def _weight(name: str, given: object) -> float:
    text = str(given).strip()
    weight = float(parse_setting(text.removesuffix("%"), f"weight of '{name}'"))
    return weight / 100 if text.endswith("%") else weight
