"""Reciprocal rank fusion, of Cormack, Clarke and Büttcher."""

import functools
import math

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints, Number, ratio, rounding_error
from consensus.profile import RankedProfile
from consensus.profile.ballots import Ballots
from consensus.profile.stack import Lists, RankedStack, lists_in
from consensus.ranking.tiers import ranking_by_level
from consensus.request import Request, RuleSettings
from consensus.results import Deferred, Ranking


def rrf(profile: RankedProfile, request: Request[RuleSettings]) -> Ranking:
    """Each ballot that lists a candidate gives them 1/(offset + rank). Equal ranks all get the best of them.

    >>> cs.rrf(RankedProfile.from_orders([["Elm", "Ash"], ["Ash"]])).scores
    {'Ash': Fraction(123, 3782), 'Elm': Fraction(1, 61)}
    """
    shift = request.settings.offset
    exact, sums = _ExactSums(profile, shift), np.zeros(len(profile.candidates))
    worths = 1 / (float(shift) + np.arange(1, len(sums) + 1))
    _add_worths(profile.ballots, profile.counts.astype(float), worths, sums)

    # Floats give the order, but for runs of near neighbours, which fractions sort.
    order = np.argsort(sums, kind="stable")
    apart = np.diff(sums[order]) > sums[order[1:]] * rounding_error(profile.ballots.size)
    starts, levels = np.flatnonzero(np.r_[True, apart, True]), np.argsort(order)
    for run in np.flatnonzero(np.diff(starts) > 1).tolist():
        members = order[starts[run] : starts[run + 1]]
        values = np.array(list(map(exact.of, members.tolist())), object)
        levels[members] = starts[run] + np.unique(values, return_inverse=True)[1]
    scores = Deferred(lambda: {name: exact.of(number) for number, name in enumerate(profile.candidates)})
    return ranking_by_level(profile, request, levels, scores)


def whole_sums(stack: RankedStack, offset: Number) -> Ints | None:
    """The scores in a stack of elections, over one denominator. None if they would outgrow int64."""
    divisors = [offset.numerator + rank * offset.denominator for rank in range(1, stack.orders.shape[2] + 1)]
    common = math.lcm(*divisors)
    if common // divisors[0] * int(stack.totals.max()) >= 2**63:
        return None
    sums = np.zeros((len(stack), stack.candidates), np.int64)
    _add_each(stack.ballots, stack.counts, np.array([common // divisor for divisor in divisors]), sums)
    return sums


class _ExactSums:
    def __init__(self, profile: RankedProfile, offset: Number) -> None:
        self._profile, self._offset = profile, offset

    def of(self, candidate: int) -> Number:
        starts, divisors, counts = self._tallies
        theirs = slice(starts[candidate], starts[candidate + 1])
        numerator, denominator = _sum_of_quotients(counts[theirs], divisors[theirs])
        return ratio(numerator * self._offset.denominator, denominator * self._profile.scale)

    @functools.cached_property
    def _tallies(self) -> tuple[list[int], list[int], list[int]]:
        """By candidate, the weight that they have at each rank."""
        profile, ballots, size = self._profile, self._profile.ballots, len(self._profile.candidates)
        cells, which = np.unique(ballots.entries.astype(np.int64) * size + ballots.tiers, return_inverse=True)
        counts = np.zeros(len(cells), profile.counts.dtype)
        np.add.at(counts, which, np.repeat(profile.counts, ballots.lengths))
        divisors = (cells % size + 1).astype(object) * self._offset.denominator + self._offset.numerator
        return np.searchsorted(cells, np.arange(size + 1) * size).tolist(), divisors.tolist(), counts.tolist()


def _sum_of_quotients(numerators: list[int], denominators: list[int]) -> tuple[int, int]:
    common = math.lcm(*denominators)
    return sum(common // below * above for above, below in zip(numerators, denominators, strict=True)), common


@kernel(steps=lambda ballots, *_: 2 * len(ballots.entries))
def _add_worths(ballots: Ballots, weights: Floats, worths: Floats, sums: Floats) -> None:
    """Add to each listed candidate's sum the worth of their place, times the ballot's weight."""
    starts, entries, places = ballots
    for ballot in range(len(weights)):
        for entry in range(starts[ballot], starts[ballot + 1]):
            place = places[entry] if len(places) else entry - starts[ballot]
            sums[entries[entry]] += weights[ballot] * worths[place]


@kernel(steps=lambda ballots, *_: 3 * ballots.entries.size)
def _add_each(ballots: Lists, counts: Ints, worths: Ints, sums: Ints) -> None:
    """The same for each election of a stack."""
    for election in range(len(counts)):
        _add_worths(lists_in(ballots, election), counts[election], worths, sums[election])
