"""Reciprocal rank fusion, of Cormack, Clarke and Büttcher."""

import functools
import math

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints, Number, ratio, rounding_error
from consensus.core.rows import changes, stable_order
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
    fusion = Fusion(profile.ballots, profile.counts, len(profile.candidates), request.settings.offset)

    def scores() -> dict[str, Number]:
        names = enumerate(profile.candidates)
        return {name: ratio(fusion.exact(number), profile.scale) for number, name in names}

    return ranking_by_level(profile, request, fusion.levels(), Deferred(scores))


def whole_sums(stack: RankedStack, offset: Number) -> Ints | None:
    """The scores in a stack of elections, over one denominator. None if they would outgrow int64."""
    divisors = [offset.numerator + rank * offset.denominator for rank in range(1, stack.orders.shape[2] + 1)]
    common = math.lcm(*divisors)
    if common // divisors[0] * int(stack.totals.max()) >= 2**63:
        return None
    sums = np.zeros((len(stack), stack.candidates), np.int64)
    _add_each(stack.ballots, stack.counts, np.array([common // divisor for divisor in divisors]), sums)
    return sums


class Fusion:
    """The candidates' sums. Floats give their order, and fractions sort any that are near but unlike."""

    def __init__(self, ballots: Ballots, counts: Ints, size: int, offset: Number) -> None:
        self._ballots, self._counts, self._offset = ballots, counts, offset
        self.sums = np.zeros(size)
        worths = 1 / (float(offset) + np.arange(1, ballots.longest + 1))
        _add_worths(ballots, counts.astype(float), worths, self.sums)

    def levels(self, groups: Ints | None = None) -> Ints:
        """Whole numbers in the exact order of the sums. With `groups`, the lower group is always higher."""
        size = len(self.sums)
        order = np.argsort(-self.sums)
        if groups is not None:
            order = order[stable_order(groups[order])]
        falling = self.sums[order]
        is_near = falling[:-1] - falling[1:] <= falling[:-1] * rounding_error(self._ballots.size)
        if groups is not None:
            is_near &= ~changes(groups[order])[1:]
        starts = np.flatnonzero(np.r_[True, ~is_near, True])
        levels = np.empty(size, np.int64)
        levels[order] = np.repeat(size - starts[1:], np.diff(starts))
        near = np.flatnonzero(is_near)
        unlike = near[~self._alike(order[near], order[near + 1])] if len(near) else near
        for run in np.unique(np.searchsorted(starts, unlike, "right") - 1).tolist():
            members = order[starts[run] : starts[run + 1]]
            values = np.array(list(map(self.exact, members.tolist())), object)
            levels[members] += np.unique(values, return_inverse=True)[1]
        return levels

    def exact(self, candidate: int) -> Number:
        starts, places, counts = self._tallies
        theirs = slice(starts[candidate], starts[candidate + 1])
        shift, unit = self._offset.numerator, self._offset.denominator
        divisors = [shift + (place + 1) * unit for place in places[theirs].tolist()]
        numerator, denominator = _sum_of_quotients(counts[theirs].tolist(), divisors)
        return ratio(numerator * unit, denominator)

    def _alike(self, ones: Ints, others: Ints) -> Flags:
        """Whether each pair has the same weight at every rank."""
        alike = np.empty(len(ones), np.bool_)
        _compare_tallies(*self._tallies, ones, others, alike)
        return alike

    @functools.cached_property
    def _tallies(self) -> tuple[Ints, Ints, Ints]:
        """Candidate `c` has the weight `counts[i]` at `places[i]`, for `i` from `starts[c]` to the next."""
        ballots, longest = self._ballots, self._ballots.longest
        cells = ballots.entries.astype(np.int64) * longest + ballots.tiers
        order = stable_order(cells)
        firsts = np.flatnonzero(changes(cells[order]))
        counts = np.add.reduceat(np.repeat(self._counts, ballots.lengths)[order], firsts)
        candidates, places = np.divmod(cells[order[firsts]], max(1, longest))
        return np.r_[0, np.cumsum(np.bincount(candidates, minlength=len(self.sums)))], places, counts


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


@kernel(steps=lambda starts, places, counts, ones, *_: 6 * len(ones))
def _compare_tallies(
    starts: Ints, places: Ints, counts: Ints, ones: Ints, others: Ints, alike: Flags
) -> None:
    """Set `alike[i]` to whether `ones[i]` and `others[i]` have the same tallies."""
    for pair in range(len(alike)):
        one, other = starts[ones[pair]], starts[others[pair]]
        length = starts[ones[pair] + 1] - one
        same = length == starts[others[pair] + 1] - other
        step = 0
        while same and step < length:
            same = places[one + step] == places[other + step] and counts[one + step] == counts[other + step]
            step += 1
        alike[pair] = same
