"""Thiele scores pursued a step at a time: by adding, by dropping or by swapping."""

from functools import partial

import numpy as np

from consensus.committee.clones import Clones
from consensus.committee.contest import Contest, Count
from consensus.committee.rounds import fill_seats, in_kernels
from consensus.committee.thiele.gains import LOOP, Gains, Marginals, whole_worths
from consensus.committee.thiele.worths import Worths, first_only, harmonic, odd_harmonic
from consensus.core.ties import Choose
from consensus.groups import Seating
from consensus.profile import ApprovalProfile
from consensus.profile.stack import UNDECIDED, ApprovalStack, Decided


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


def _greedily(worths: Worths, contest: Contest[ApprovalProfile]) -> Count:
    return in_kernels(contest, partial(Marginals, contest.profile, worths, contest.seats))


def seq_thiele_stacked(stack: ApprovalStack, seats: int, worths: Worths, *, ties: bool = True) -> Decided:
    """Gains too large for int64 are left to the single count."""
    whole = whole_worths(worths, seats)
    if int(whole[0]) * (int(stack.totals.max(initial=0)) + 1) >= 2**63:
        decided = Decided.blank(len(stack), seats)
        decided.ties.fill(UNDECIDED)
        return decided
    return LOOP.stacked(stack, seats, Gains.room(stack.voters, stack.candidates, whole), ties=ties)


def revseq_pav(contest: Contest[ApprovalProfile]) -> Count:
    """Start from everyone, and drop in turn whoever adds least to the PAV score."""
    profile, size = contest.profile, len(contest.favoured)
    clones = Clones.among(contest)

    def count(choose: Choose) -> Seating:
        seating = contest.seating()
        marginals = Marginals(profile, harmonic, size, reverse=True).begun()
        marginals.count_everyone()
        unguarded = seating.standing.copy()
        surplus = size - contest.seats
        while surplus:
            contest.check_time()
            weakest = contest.in_order(marginals.best(unguarded))[::-1]
            unguarded[list(filter(seating.guards, weakest))] = False
            options = clones.one_of_each([candidate for candidate in weakest if unguarded[candidate]])
            if not options:
                continue
            losers = [] if contest.quotas else _sure_losers(profile, marginals, weakest, options, surplus)
            for loser in losers or [choose(options, seating.standing.tobytes)]:
                seating.exclude(loser)
                marginals.discount(loser)
                unguarded[loser] = False
                surplus -= 1
        seating.elected = np.flatnonzero(seating.standing).tolist()
        return seating

    steps = 10 * len(profile.ballots.entries) + size * (100 + size)
    return contest.in_turn(count, steps, clones.variants)._replace(order_elected=None)


def _sure_losers(
    profile: ApprovalProfile, marginals: Marginals, weakest: list[int], unlike: list[int], surplus: int
) -> list[int]:
    """Those of the weakest who can go with no choice made, since none changes what another adds."""
    if not profile.support[unlike[0]]:  # the unapproved are all clones
        return weakest[:surplus]
    if len(weakest) <= surplus and marginals.apart(unlike):
        return unlike
    return []


def ls_pav(contest: Contest[ApprovalProfile]) -> Count:
    """Start from sequential PAV, and make the best swap while it gains n/k² or more. It satisfies EJR."""
    profile, seats = contest.profile, contest.seats
    clones = Clones.among(contest)

    def count(choose: Choose) -> Seating:
        marginals = Marginals(profile, harmonic, seats).begun()
        seating = fill_seats(contest, marginals, clones, choose)
        while swaps := _best_swaps(contest, marginals):
            contest.check_time()
            leaver, newcomer = divmod(choose(swaps, marginals.state), len(contest.favoured))
            marginals.drop(leaver)
            marginals.elect(newcomer)
        seating.elected = sorted(marginals.winners)
        for member in seating.elected:
            seating.passed_over.pop(member, None)
        return seating

    steps = 10 * len(profile.ballots.entries) + 200 * seats
    return contest.in_turn(count, steps, clones.variants)._replace(order_elected=None)


def _best_swaps(contest: Contest[ApprovalProfile], marginals: Marginals) -> list[int]:
    """Each as leaver × m + newcomer, the most favoured newcomer and the least favoured leaver first."""
    quotas, favour = contest.quotas, contest.favour
    members = sorted(marginals.winners)
    outsiders = np.ones(len(favour), np.bool_)
    outsiders[members] = False
    enough = max(1, -(-contest.profile.total * marginals.denominator // contest.seats**2))
    swaps: list[tuple[int, int]] = []
    for leaver in members:
        lawful = outsiders & quotas.last_members(set(members) - {leaver}) if quotas else outsiders
        if not lawful.any():
            continue
        marginals.drop(leaver)
        newcomers = marginals.best(lawful)
        gain = marginals.gain(newcomers[0]) - marginals.gain(leaver)
        marginals.elect(leaver)
        if gain > enough:
            enough, swaps = gain, []
        if gain == enough:
            swaps += [(leaver, newcomer) for newcomer in newcomers]
    swaps.sort(key=lambda swap: (favour[swap[1]], -favour[swap[0]]))
    return [leaver * len(favour) + newcomer for leaver, newcomer in swaps]
