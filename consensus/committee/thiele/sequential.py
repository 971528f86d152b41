"""Thiele scores pursued a step at a time: by adding, by dropping or by swapping."""

from collections.abc import Hashable, Sequence
from functools import partial

import numpy as np

from consensus.committee.clones import Clones
from consensus.committee.contest import Contest, Count
from consensus.committee.rounds import Rounds, fill_seats, one_by_one
from consensus.committee.thiele.worths import Worths, first_only, harmonic, in_whole_numbers, odd_harmonic
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints, exact_type, rounding_error
from consensus.core.ties import Choose
from consensus.groups import Seating
from consensus.profile import ApprovalProfile
from consensus.profile.ballots import Ballots


def seq_pav(contest: Contest[ApprovalProfile]) -> Count:
    """Elect in turn whoever adds most to the PAV score.

    >>> cs.seq_pav(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2).order_elected
    ('Ash', 'Fir')
    """
    return _greedily(harmonic, contest)


def seq_slav(contest: Contest[ApprovalProfile]) -> Count:
    """Elect in turn whoever adds most to the Sainte-Laguë score."""
    return _greedily(odd_harmonic, contest)


def seq_cc(contest: Contest[ApprovalProfile]) -> Count:
    """Elect in turn whoever the most voters without a winner approve. It satisfies JR."""
    return _greedily(first_only, contest)


def revseq_pav(contest: Contest[ApprovalProfile]) -> Count:
    """Start from everyone, and drop in turn whoever adds least to the PAV score."""
    profile, size, clones = contest.profile, len(contest.favoured), Clones.among(contest)

    def count(choose: Choose) -> Seating:
        seating, stakes = contest.seating(), _Stakes(profile, harmonic, size, everyone=True)
        unguarded, left = seating.standing.copy(), size
        while left > contest.seats:
            contest.check_time()
            weakest = contest.in_order(stakes.best(unguarded))[::-1]
            unguarded[list(filter(seating.guards, weakest))] = False
            if options := clones.one_of_each([candidate for candidate in weakest if unguarded[candidate]]):
                # If they share no voter and must all go, none changes another's stake, and any order will do.
                all_go = (
                    contest.quotas is None and len(weakest) <= left - contest.seats and stakes.apart(options)
                )
                if (
                    contest.quotas is None and not profile.support[options[0]]
                ):  # nor do the unapproved, who are alike
                    losers = weakest[: left - contest.seats]
                else:
                    losers = options if all_go else [choose(options, seating.standing.tobytes)]
                for loser in losers:
                    seating.exclude(loser)
                    stakes.drop(loser)
                    unguarded[loser], left = False, left - 1
        seating.elected = np.flatnonzero(seating.standing).tolist()
        return seating

    steps = 10 * len(profile.ballots.entries) + size * (100 + size)
    return contest.in_turn(count, steps, clones.variants)._replace(order_elected=None)


def ls_pav(contest: Contest[ApprovalProfile]) -> Count:
    """Start from sequential PAV, and make the best swap while it gains n/k² or more. It satisfies EJR."""
    profile, seats, clones = contest.profile, contest.seats, Clones.among(contest)

    def count(choose: Choose) -> Seating:
        stakes = _Stakes(profile, harmonic, seats)
        seating = fill_seats(contest, stakes, clones, choose)
        while swaps := _best_swaps(contest, stakes):
            contest.check_time()
            leaver, newcomer = divmod(choose(swaps, stakes.state), len(contest.favoured))
            stakes.drop(leaver)
            stakes.elect(newcomer)
        seating.elected = np.flatnonzero(stakes.elected).tolist()
        seating.passed_over = {c: why for c, why in seating.passed_over.items() if not stakes.elected[c]}
        return seating

    steps = 10 * len(profile.ballots.entries) + 200 * seats
    return contest.in_turn(count, steps, clones.variants)._replace(order_elected=None)


def _greedily(worths: Worths, contest: Contest[ApprovalProfile]) -> Count:
    return one_by_one(contest, partial(_Stakes, contest.profile, worths, contest.seats))


def _best_swaps(contest: Contest[ApprovalProfile], stakes: "_Stakes") -> list[int]:
    """Each as leaver × m + newcomer, the most favoured newcomer and the least favoured leaver first."""
    quotas, favour, outsiders = contest.quotas, contest.favour, ~stakes.elected
    members = np.flatnonzero(stakes.elected).tolist()
    enough, swaps = (
        max(1, -(-contest.profile.total * stakes.denominator // contest.seats**2)),
        list[tuple[int, int]](),
    )
    for leaver in members:
        lawful = outsiders & quotas.last_members(set(members) - {leaver}) if quotas else outsiders
        if lawful.any():
            stakes.drop(leaver)
            newcomers = stakes.best(lawful)
            gain = stakes.stake(newcomers[0]) - stakes.stake(leaver)
            stakes.elect(leaver)
            if gain > enough:
                enough, swaps = gain, []
            if gain == enough:
                swaps += [(leaver, newcomer) for newcomer in newcomers]
    swaps.sort(key=lambda swap: (favour[swap[1]], -favour[swap[0]]))
    return [leaver * len(favour) + newcomer for leaver, newcomer in swaps]


class _Stakes(Rounds):
    """What each candidate would add to the score or, with `everyone` elected at first, what their loss costs.

    The stakes are exact where they fit int64. Otherwise they are floats, and close ones are summed again.
    """

    def __init__(
        self, profile: ApprovalProfile, worths: Worths, most: int, *, everyone: bool = False
    ) -> None:
        super().__init__(profile)
        ballots, size = profile.ballots, len(profile.candidates)
        scale = in_whole_numbers(worths, max(1, min(most, ballots.longest)))
        self.denominator, self._sign = scale.denominator, -1 if everyone else 1
        self._steps = np.array(
            [0] * everyone + list(scale.steps), exact_type(scale.steps[0] * (profile.total + 1))
        )
        self._weights, self._worths, self._doubt = profile.counts, self._steps, 0.0
        if self._steps.dtype.hasobject:
            self._weights, self._worths = profile.counts.astype(float), np.r_[[0] * everyone, scale.relative]
            self._doubt = 2 * rounding_error(most * ballots.size) * (profile.total + 1)
        self.elected, self._close = np.zeros(size, np.bool_), np.empty(size, np.int64)
        self._served = np.zeros(ballots.size, np.int32)
        self._stakes = profile.support.astype(self._worths.dtype) * self._worths[0]
        if everyone:  # the stakes start at 0, and follow as each voter gets all their winners at once
            self.elected[:] = True
            for length in np.flatnonzero(np.bincount(lengths := ballots.lengths)).tolist():
                voters = np.flatnonzero(lengths == length).astype(np.uint32)
                _move_voters(ballots, voters, self._weights, self._worths, length, self._served, self._stakes)

    def best(self, standing: Flags) -> list[int]:
        """Those who would add most, or be missed least."""
        found = _near_the_best(standing, self._stakes, self._sign, self._doubt, self._close)
        close: list[int] = self._close[:found].tolist()
        if found == 1 or not self._doubt:
            return close
        voters = [self._profile.approvers.of(candidate).tobytes() for candidate in close]
        stakes = {
            key: self.stake(candidate) for key, candidate in dict(zip(voters, close, strict=True)).items()
        }
        exact = [self._sign * stakes[key] for key in voters]  # worked out once for each set of clones
        highest = max(exact)
        return [candidate for candidate, stake in zip(close, exact, strict=True) if stake == highest]

    def stake(self, candidate: int) -> int:
        if not self._doubt:
            return int(self._stakes[candidate])
        approvers = self._profile.approvers.of(candidate)
        return int(self._profile.counts[approvers].astype(object) @ self._steps[self._served[approvers]])

    def elect(self, winner: int) -> None:
        self._change(winner, 1)

    def drop(self, member: int) -> None:
        self._change(member, -1)

    def any_order_will_do(self, tied: Sequence[int], unlike: Sequence[int], seats_left: int) -> bool:
        """A winner lowers only the gains of those who share a voter with them."""
        return len(tied) <= seats_left and self.apart(unlike)

    def state(self) -> Hashable:
        return self.elected.tobytes()

    def _change(self, candidate: int, change: int) -> None:
        profile, self.elected[candidate] = self._profile, change > 0
        approvers = profile.approvers.of(candidate)
        _move_voters(
            profile.ballots, approvers, self._weights, self._worths, change, self._served, self._stakes
        )


@kernel(steps=lambda among, *_: 3 * len(among))
def _near_the_best(among: Flags, stakes: Ints, sign: int, doubt: float, close: Ints) -> int:
    """List those within `doubt` of the highest stake times `sign`, and return their number."""
    best, found = -1, 0
    for candidate in range(len(among)):
        if among[candidate] and (best < 0 or sign * stakes[candidate] > sign * stakes[best]):
            best = candidate
    for candidate in range(len(among)):
        if among[candidate] and sign * (stakes[best] - stakes[candidate]) <= doubt:
            close[found] = candidate
            found += 1
    return found


@kernel(
    steps=lambda ballots, approvers, *_: len(approvers) * (4 + len(ballots.entries) // (ballots.size + 1))
)
def _move_voters(
    ballots: Ballots, approvers: Ints, weights: Ints, worths: Ints, change: int, served: Ints, stakes: Ints
) -> None:
    """Give the approvers more winners or fewer, which changes the stakes of all whom they approve."""
    starts, entries, _ = ballots
    for ballot in approvers:
        rise = weights[ballot] * (worths[served[ballot] + change] - worths[served[ballot]])
        served[ballot] += change
        for entry in range(starts[ballot], starts[ballot + 1]):
            stakes[entries[entry]] += rise
