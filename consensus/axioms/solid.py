"""Proportionality for solid coalitions: the voters whose first places are exactly the same set."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction

import numpy as np

from consensus.axioms.audit import Audit
from consensus.core.errors import InputError
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints, Number
from consensus.profile import Profile, RankedProfile
from consensus.profile.ballots import Ballots
from consensus.profile.papers import one_paper
from consensus.profile.weights import parse_setting
from consensus.results import Verdict

_MOST_BUCKETS = 2**20


def check_psc(profile: Profile, committee: Iterable[object], *, threshold: object = None) -> Verdict:
    """PSC fails if ℓ thresholds of ballots put a set S first, and S has fewer than min(ℓ, |S|) winners.

    Args:
        profile: The ranked ballots.
        committee: The members' names.
        threshold: The votes that deserve one seat. By default it is Droop's, ⌊n/(k+1)⌋ + 1, with the
            weights scaled to whole numbers.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm", "Fir"): 8, ("Fir", "Ash", "Elm"): 3})
    >>> print(check_psc(votes, ["Ash", "Fir"]).witness)
    A group of 8 voters, enough for 2 seats, put Ash and Elm above all others, yet only 1 of those is elected.
    """
    audit = _Audit(profile, committee, "psc")
    return audit.judge(audit.multiples_of(threshold), weak=False)


def check_weak_psc(profile: Profile, committee: Iterable[object], *, threshold: object = None) -> Verdict:
    """PSC for only those sets that their voters could elect whole.

    Args:
        profile: The ranked ballots.
        committee: The members' names.
        threshold: The votes that deserve one seat, as for `check_psc`.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm", "Fir"): 8, ("Fir", "Ash", "Elm"): 3})
    >>> check_weak_psc(votes, ["Ash", "Fir"]).holds
    False
    """
    audit = _Audit(profile, committee, "weak-psc")
    return audit.judge(audit.multiples_of(threshold), weak=True)


def check_hare_psc(profile: Profile, committee: Iterable[object]) -> Verdict:
    """PSC with a threshold of n/k.

    Args:
        profile: The ranked ballots.
        committee: The members' names.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm", "Fir"): 8, ("Fir", "Ash", "Elm"): 3})
    >>> check_hare_psc(votes, ["Ash", "Fir"]).holds
    True
    """
    audit = _Audit(profile, committee, "hare-psc")
    return audit.judge(audit.weight_for, weak=False)


def check_weak_hare_psc(profile: Profile, committee: Iterable[object]) -> Verdict:
    """Weak PSC with a threshold of n/k.

    Args:
        profile: The ranked ballots.
        committee: The members' names.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm", "Fir"): 8, ("Fir", "Ash", "Elm"): 3})
    >>> check_weak_hare_psc(votes, ["Ash", "Fir"]).holds
    True
    """
    audit = _Audit(profile, committee, "weak-hare-psc")
    return audit.judge(audit.weight_for, weak=True)


def check_strict_psc(profile: Profile, committee: Iterable[object]) -> Verdict:
    """PSC in which any weight over ℓ·n/(k+1) deserves ℓ seats. It implies the other forms.

    Args:
        profile: The ranked ballots.
        committee: The members' names.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm", "Fir"): 8, ("Fir", "Ash", "Elm"): 3})
    >>> check_strict_psc(votes, ["Ash", "Fir"]).holds
    False
    """
    audit = _Audit(profile, committee, "strict-psc")
    return audit.judge(lambda level: level * profile.total // (len(audit.winners) + 1) + 1, weak=False)


class _Audit(Audit[RankedProfile]):
    def __init__(self, profile: Profile, committee: Iterable[object], axiom: str) -> None:
        super().__init__(RankedProfile.required(profile, axiom), committee, axiom)

    def multiples_of(self, threshold: object) -> Callable[[int], int]:
        paper = one_paper(self.profile)
        droop = self.profile.votes((self.profile.total // paper // (len(self.winners) + 1) + 1) * paper)
        votes: Number = droop if threshold is None else parse_setting(threshold, "threshold")
        if not votes:
            raise InputError("the threshold is 0", "Give the votes that deserve one seat.")
        return lambda level: math.ceil(level * Fraction(votes) * self.profile.scale)

    def judge(self, weight_for: Callable[[int], int], *, weak: bool) -> Verdict:
        """Sets are first weighed by their hashes, which can only overstate. The heavy are then told apart."""
        profile, ballots, needed = self.profile, self.profile.ballots, [0]
        longest = ballots.longest
        while len(needed) <= longest and (weight := weight_for(len(needed))) <= profile.total:
            needed.append(weight)
        buckets = np.zeros(min(_MOST_BUCKETS, 1 << len(ballots.entries).bit_length()), profile.counts.dtype)
        codes = np.arange(1, len(self.elected) + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        codes = ((codes ^ codes >> np.uint64(29)) ** np.uint64(3) >> np.uint64(40)).astype(np.int64)
        suspect = np.zeros(len(ballots.entries), np.bool_)
        _mark_heavy_sets(
            ballots,
            profile.counts,
            self.elected,
            codes,
            np.array(needed, buckets.dtype),
            weak,
            profile.total,
            buckets,
            suspect,
        )

        lasts = np.flatnonzero(suspect)
        owners = np.searchsorted(ballots.starts, lasts, side="right") - 1
        sizes = lasts + 1 - ballots.starts[owners]
        for size in np.unique(sizes).tolist():
            theirs = owners[sizes == size]
            sets = np.sort(ballots.entries[ballots.starts[theirs, None] + np.arange(size)], axis=1)
            _, firsts, which = np.unique(
                sets.view(f"V{sets[0].nbytes}").ravel(), return_index=True, return_inverse=True
            )
            weights = np.zeros(len(firsts), buckets.dtype)
            np.add.at(weights, which, profile.counts[theirs])
            seated = self.elected[sets[firsts]].sum(axis=1)
            short = weights >= np.array(needed, buckets.dtype)[size if weak else seated + 1]
            if short.any():
                worst = int(np.where(short, weights, 0).argmax())
                level = min(size, sum(weight <= int(weights[worst]) for weight in needed[1:]))
                return self._violation(level, sets[firsts[worst]].tolist(), theirs[which == worst])
        return self.verdict(True)

    def _violation(self, level: int, members: list[int], group: Ints) -> Verdict:
        seated = int(self.elected[members].sum())
        few = f"only {seated} of those {'is' if seated == 1 else 'are'}" if seated else "none of those is"
        outcome = few if members[1:] else "that candidate is not"
        claim = f"put {self.named(members)} above all others, yet {outcome} elected"
        return self.fails(level, members, group, f"{self.deserving(group, level)}, {claim}.")


@kernel(steps=lambda ballots, *_: 8 * len(ballots.entries))
def _mark_heavy_sets(
    ballots: Ballots,
    counts: Ints,
    elected: Flags,
    codes: Ints,
    needed: Ints,
    weak: bool,
    total: int,
    buckets: Ints,
    suspect: Flags,
) -> None:
    """Mark the last entry of each set of first places whose bucket weighs enough to be owed another seat.

    A set's bucket is the sum of its members' `codes`, and `needed[ℓ]` is the weight that deserves ℓ seats.
    One ballot may fall in a bucket many times, so a bucket stops at the `total` weight and cannot overflow.
    The marks go in `suspect`.
    """
    starts, entries, places = ballots
    for marking in (False, True):
        for ballot in range(len(counts)):
            start, stop, code, seated = starts[ballot], starts[ballot + 1], 0, 0
            for entry in range(start, stop):
                code, seated = (
                    (code + codes[entries[entry]]) & (len(buckets) - 1),
                    seated + (1 if elected[entries[entry]] else 0),
                )
                size = entry + 1 - start
                level = size if weak else seated + 1
                if level >= len(needed):
                    break
                if seated == size or (len(places) and entry + 1 < stop and places[entry + 1] < size):
                    continue
                if marking:
                    suspect[entry] = buckets[code] >= needed[level]
                else:
                    buckets[code] += min(counts[ballot], total - buckets[code])
