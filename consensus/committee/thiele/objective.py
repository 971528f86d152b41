"""A Thiele score: exact for judging committees, and in floats for finding good ones."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from consensus._jit import kernel
from consensus._numbers import Flags, Floats, Ints, Number, ratio, rounding_error
from consensus.budget import Budget
from consensus.committee.clones import Clones
from consensus.committee.contest import Contest
from consensus.profile import ApprovalProfile
from consensus.quotas import Law
from consensus.ties import Outcome

_SWAP_CANDIDATES = 64  # only this many of the least missed members are offered a swap


class Objective:
    """Candidates are numbered in tie-break order here. Exact scores are whole numbers of the least step.

    `worths[u]` is what a voter with `u` winners gains from one more, in floats scaled so that the first is 1.
    """

    def __init__(self, contest: Contest[ApprovalProfile], worths: Sequence[Number]) -> None:
        profile, seats, favoured, law = contest.profile, contest.seats, contest.favoured, contest.law
        ballots = profile.ballots
        rows = (
            [(quota, row._replace(weights=row.weights[favoured])) for quota, row in law.rows] if law else []
        )
        self.law = Law(rows, len(favoured), seats, contest.budget)
        self.row_scales = np.maximum(1, self.law.weights.max(axis=0, initial=0))
        self.seats, self.size, self.counts = seats, len(favoured), profile.counts
        self._favoured, self._ranks = favoured, contest.favour
        self._clones = Clones(profile, favoured, law)
        self.starts = ballots.starts.copy()
        self.entries = self._ranks.astype(ballots.entries.dtype)[ballots.entries]
        self.weights = profile.counts.astype(float)
        self.support = profile.support[favoured].astype(float)

        depth = max(1, min(seats, int(ballots.lengths.max(initial=0))))
        worths = [*worths[:depth], *[0] * (depth + 1)][: depth + 1]
        denominator = math.lcm(*(worth.denominator for worth in worths))
        self.exact_worths = [int(worth * denominator) for worth in worths]
        self.worths = np.array([worth / self.exact_worths[0] for worth in self.exact_worths])
        self._exact_totals = list(itertools.accumulate(self.exact_worths, initial=0))
        self._steps_per_vote = denominator * profile.scale
        self.precision = rounding_error(len(self.entries) + self.size + len(rows))
        self.error = self.precision * float(profile.total * self.worths.sum())

    def ranks_of(self, committee: Outcome) -> list[int]:
        return sorted(self._ranks[list(committee)].tolist())

    def clones(self, candidate: int) -> list[int]:
        return self.ranks_of(self._clones.of(self._favoured[candidate]))

    def variants(self, committee: Outcome) -> Iterator[Outcome]:
        """The committee and those that differ only by clones, numbered as in the profile."""
        return self._clones.variants(tuple(self._favoured[member] for member in committee))

    def in_votes(self, score: int) -> Number:
        return ratio(score, self._steps_per_vote)

    def as_float(self, score: int) -> float:
        return score / self.exact_worths[0]

    def at_most(self, bound: float) -> int:
        """The highest exact score that a bound computed in floats allows."""
        return math.floor(Fraction(bound + self.error) * self.exact_worths[0])

    def served(self, committee: Iterable[int]) -> Ints:
        """How many of the committee each ballot approves."""
        served = np.zeros(len(self.counts), np.uint32)
        _count_served(self.starts, self.entries, self._flags(committee), served)
        return served

    def score(self, committee: Iterable[int]) -> int:
        by_winners = np.zeros(len(self._exact_totals), self.counts.dtype)
        np.add.at(by_winners, self.served(committee), self.counts)
        return sum(
            total * count for total, count in zip(self._exact_totals, by_winners.tolist(), strict=True)
        )

    def improved(self, committee: Outcome, budget: Budget) -> Outcome:
        """The committee after the best lawful swap is made again and again, until none gains."""
        elected = self._flags(committee)
        while not budget.spent:
            served, at_stake = self.served(np.flatnonzero(elected)), np.zeros(self.size)
            _add_stakes(self.starts, self.entries, self.weights, self.worths, elected, served, at_stake)
            members = np.flatnonzero(elected)
            leavers = members[np.argsort(at_stake[members], kind="stable")[:_SWAP_CANDIDATES]]
            rows = np.full(self.size, -1)
            rows[leavers] = np.arange(len(leavers))
            gains = np.where(elected, -np.inf, at_stake) - at_stake[leavers, None]
            _add_overlaps(self.starts, self.entries, self.weights, self.worths, rows, served, gains)
            slack = self.law.weights[members].sum(axis=0) - self.law.weights[leavers]
            for weights, kept, least, most in zip(
                self.law.weights.T, slack.T, self.law.least, self.law.most, strict=True
            ):
                gains[(kept[:, None] + weights < least) | (kept[:, None] + weights > most)] = -np.inf
            row, newcomer = divmod(int(gains.argmax()), self.size)
            if gains[row, newcomer] <= self.error:
                break
            elected[leavers[row]], elected[newcomer] = False, True
        return tuple(np.flatnonzero(elected).tolist())

    def _flags(self, committee: Iterable[int]) -> Flags:
        elected = np.zeros(self.size, np.bool_)
        elected[list(committee)] = True
        return elected


def _one_pass(starts: Ints, entries: Ints, *_: object) -> int:
    return 2 * len(starts) + len(entries)


@kernel(steps=_one_pass)
def _count_served(starts: Ints, entries: Ints, elected: Flags, served: Ints) -> None:
    for ballot in range(len(served)):
        winners = 0
        for entry in range(starts[ballot], starts[ballot + 1]):
            winners += elected[entries[entry]]
        served[ballot] = winners


@kernel(steps=_one_pass)
def _add_stakes(
    starts: Ints,
    entries: Ints,
    weights: Floats,
    worths: Floats,
    elected: Flags,
    served: Ints,
    at_stake: Floats,
) -> None:
    """Add up what the score would lose without each member, or gain with each other candidate."""
    for ballot in range(len(served)):
        for entry in range(starts[ballot], starts[ballot + 1]):
            candidate = entries[entry]
            at_stake[candidate] += weights[ballot] * worths[served[ballot] - (1 if elected[candidate] else 0)]


@kernel(steps=lambda starts, entries, *_: 3 * _one_pass(starts, entries))
def _add_overlaps(
    starts: Ints, entries: Ints, weights: Floats, worths: Floats, rows: Ints, served: Ints, gains: Floats
) -> None:
    """Correct the gains of swaps for the voters who approve both the leaver and the newcomer."""
    for ballot in range(len(served)):
        approved = entries[starts[ballot] : starts[ballot + 1]]
        for leaver in approved:
            if rows[leaver] >= 0:
                row = gains[rows[leaver]]
                overlap = weights[ballot] * (worths[served[ballot] - 1] - worths[served[ballot]])
                for newcomer in approved:
                    row[newcomer] += overlap
