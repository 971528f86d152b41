"""Sequential rules take the tie-break order `favoured`, and return the winners in the order elected."""

import itertools
import math
from fractions import Fraction

from tests.reference.ranking import best, places


def thiele_score(election, committee, worths):
    return sum(
        weight * sum(worths[: len(approved & set(committee))]) for weight, approved in election.ballots
    )


def harmonic(seats):
    return [Fraction(1, j) for j in range(1, seats + 1)]


def thiele(election, seats, worths):
    return best(
        itertools.combinations(range(election.size), seats), lambda c: thiele_score(election, c, worths)
    )


def eligible(lawful, winners, candidates):
    """`lawful` lists the committees that meet the quotas, or is None."""
    return [
        c
        for c in candidates
        if c not in winners and (lawful is None or any({c, *winners} <= set(s) for s in lawful))
    ]


def seq_phragmen(election, seats, favoured, lawful=None, loads=None, winners=()):
    loads, winners = loads or [0] * len(election.ballots), list(winners)

    def price(candidate):
        voters = [
            (w, load)
            for (w, approved), load in zip(election.ballots, loads, strict=True)
            if candidate in approved
        ]
        return (
            Fraction(1 + sum(w * load for w, load in voters), sum(w for w, _ in voters))
            if voters
            else math.inf
        )

    while len(winners) < seats:
        winner = min(eligible(lawful, winners, favoured), key=price)
        loads = [
            price(winner) if winner in b else load
            for (_, b), load in zip(election.ballots, loads, strict=True)
        ]
        winners.append(winner)
    return winners


def without_last_ties(election):
    """A last tie of all who are left is the same as leaving them off."""

    def shortened(tiers):
        return tiers[:-1] if sum(map(len, tiers)) == election.size and len(tiers[-1]) > 1 else tiers

    return election._replace(ballots=[(weight, shortened(tiers)) for weight, tiers in election.ballots])


def whole_scale(election):
    """The least multiplier that makes each distinct ballot's weight whole."""
    merged = [sum(w for w, other in election.ballots if _same(tiers, other)) for _, tiers in election.ballots]
    return math.lcm(*(Fraction(w).denominator for w in merged))


def droop(election, votes, seats):
    scale = whole_scale(election)
    return Fraction(votes * scale // (seats + 1) + 1, scale)


def ear(election, seats, favoured, lawful=None):
    if election.unranked == "last":
        election = without_last_ties(election)
    size, ballots = election.size, [(w, tiers) for w, tiers in election.ballots if tiers]
    scale = whole_scale(election)
    left = [Fraction(w * scale) for w, _ in ballots]
    threshold = Fraction(sum(left), seats + 1) + Fraction(1, (seats + 1) ** 2)
    place = [places(size, tiers, None if election.unranked == "last" else size - 1) for _, tiers in ballots]

    def support(candidate, depth):
        return sum(w for w, p in zip(left, place, strict=True) if p[candidate] < depth)

    priority = sorted(favoured, key=lambda c: [-support(c, depth) for depth in range(1, size + 1)])
    winners, depth = [], 1
    while len(winners) < seats and ballots:
        winner = next(
            (c for c in eligible(lawful, winners, priority) if support(c, depth) >= threshold), None
        )
        if winner is None:
            depth += 1
            continue
        kept = 1 - threshold / support(winner, depth)
        left = [w * kept if p[winner] < depth else w for w, p in zip(left, place, strict=True)]
        winners.append(winner)
    while len(winners) < seats:
        winners.append(eligible(lawful, winners, priority)[0])
    return winners


def _same(tiers, others):
    return list(map(set, tiers)) == list(map(set, others))


def _ranked_by(history, favoured, among):
    """Highest first: by the latest stage, then by earlier ones, then by the tie-break."""
    return sorted(
        (c for c in favoured if c in among), key=lambda c: [-stage[c] for stage in reversed(history)]
    )


def scottish_stv(election, seats, favoured, lawful=None):
    """Returns the tallies of each stage as well."""
    election = without_last_ties(election)
    orders = [
        (w, [t[0] for t in itertools.takewhile(lambda t: len(t) == 1, tiers)])
        for w, tiers in election.ballots
    ]
    piles, continuing = {c: [] for c in favoured}, set(favoured)

    def deal(papers):
        for count, value, order in papers:
            if choices := [c for c in order if c in continuing]:
                piles[choices[0]].append((count, value, order))

    deal([(count, 1, order) for count, order in orders])
    threshold = droop(election, sum(count for count, order in orders if order), seats)
    winners, settled, history, doomed = [], set(), [], set()

    def possible():
        committees = itertools.combinations(sorted(favoured), seats) if lawful is None else lawful
        return [set(s) for s in committees if set(winners) <= set(s) <= {*winners, *continuing}]

    def doom():
        if len(winners) < seats:
            doomed.update(continuing - set.union(*possible()))
            continuing.difference_update(doomed)

    while True:
        tallies = {
            c: threshold if c in settled else sum(n * value for n, value, _ in piles[c])
            for c in sorted(piles)
        }
        history.append(tallies)
        doom()
        while len(winners) < seats and (
            reached := {
                c
                for c in continuing
                if (len(continuing) == seats - len(winners) and not doomed) or tallies[c] >= threshold
            }
        ):
            winners.append(_ranked_by(history, favoured, reached)[0])
            continuing.remove(winners[-1])
            doom()
        if len(winners) == seats:
            return winners, history
        surpluses = _ranked_by(history, favoured, {c for c in winners if tallies[c] > threshold})
        if surpluses and not doomed:
            share = Fraction(tallies[surpluses[0]] - threshold, tallies[surpluses[0]])
            settled.add(surpluses[0])
            deal(
                [
                    (n, Fraction(math.floor(v * share * 10**5), 10**5), order)
                    for n, v, order in piles[surpluses[0]]
                ]
            )
        else:
            loser = _ranked_by(history, favoured, doomed or continuing - set.intersection(*possible()))[-1]
            continuing.discard(loser)
            doomed.discard(loser)
            doom()
            papers, piles[loser] = piles[loser], []
            deal(papers)


def droop_stv(election, seats, favoured, hare=False):
    election = without_last_ties(election)
    ballots = [[Fraction(w), tiers] for w, tiers in election.ballots if tiers]
    threshold = droop(election, sum(w for w, _ in ballots), seats)
    threshold = Fraction(sum(w for w, _ in ballots) or 1, seats) if hare else threshold
    continuing, winners, history = set(favoured), [], []

    def top(tiers):
        return next((continuing & set(tier) for tier in tiers if continuing & set(tier)), set())

    while len(winners) < seats:
        history.append({c: sum(w for w, tiers in ballots if c in top(tiers)) for c in continuing})
        order = _ranked_by(history, favoured, continuing)
        if len(continuing) == seats - len(winners):
            return winners + order
        if (most := history[-1][order[0]]) >= threshold:
            ballots = [
                [w * (1 - threshold / most) if order[0] in top(tiers) else w, tiers] for w, tiers in ballots
            ]
            winners.append(order[0])
        continuing.remove(order[0 if most >= threshold else -1])
    return winners


def meek_stv(election, seats, favoured):
    """Returns the winners in no particular order."""
    election = without_last_ties(election)
    orders = [
        (w * whole_scale(election), [t[0] for t in itertools.takewhile(lambda t: len(t) == 1, tiers)])
        for w, tiers in election.ballots
    ]
    digits = len(str(sum(w for w, order in orders if order)))
    keep, winners, least = dict.fromkeys(favoured, 1), [], Fraction(1, 10 ** (9 + max(0, digits - 8)))

    def up(value):
        return math.ceil(value / least) * least

    while len(winners) < seats:
        if len(hopeful := [c for c in keep if keep[c] and c not in winners]) == seats - len(winners):
            return winners + hopeful
        previous = math.inf
        while True:
            votes = dict.fromkeys(keep, 0)
            for weight, order in orders:
                value = 1
                for c in order:
                    votes[c] += weight * (taken := up(value * keep[c]))
                    value -= taken
            threshold = (Fraction(sum(votes.values()), seats + 1) // least + 1) * least
            if reached := [c for c in hopeful if votes[c] >= threshold]:
                winners += reached
                break
            surplus = sum(votes[c] - threshold for c in winners)
            if surplus < Fraction(1, 10**6) or surplus >= previous:
                lowest = min(votes[c] for c in hopeful) + max(surplus, 0)
                keep[[c for c in hopeful if votes[c] <= lowest][-1]] = 0
                break
            previous = surplus
            keep |= {c: min(1, up(up(keep[c] * threshold) / votes[c])) for c in winners}
    return winners
