"""The steps of sequential Phragmén, in floats. `round_loop` says what each must do.

A winner's cost is spread over their approvers so that all end with the same load:

    load(c) = (cost(c) + Σ weight(b)·load(b)) / support(c), over the ballots b that approve c.
"""

from typing import NamedTuple

import numpy as np

from consensus.committee.round_loop import Electorate, RoundLoop
from consensus.core.numbers import Flags, Floats, Ints, rounding_error


class Loads(NamedTuple):
    """The state of a count.

    Attributes:
        costs: Each candidate's, a whole number.
        loads: What each voter of a ballot bears so far.
        burdens: For each candidate, the numerator above. It is off by at most `error`·(|burden| + `savings`).
        gap: Its one item is no more than the difference between any two unequal loads that are on offer.
        error: The relative rounding error of the whole count.
        savings: The most money that the voters bring with them, which counts as loads below zero.
    """

    costs: Floats
    loads: Floats
    burdens: Floats
    gap: Floats
    error: float
    savings: float

    @classmethod
    def room(cls, ballots: int, costs: Floats, rounds: int) -> "Loads":
        """For a count of up to so many rounds."""
        error = rounding_error(rounds * ballots)
        return cls(costs, np.empty(ballots), np.empty(len(costs)), np.empty(1), error, 0.0)


def clear_loads(electorate: Electorate, state: Loads) -> None:
    for ballot in range(len(state.loads)):
        state.loads[ballot] = 0
    most = 1.0
    for candidate in range(len(state.costs)):
        state.burdens[candidate] = state.costs[candidate]
        most = max(most, electorate.support[candidate])
    state.gap[0] = 1 / most / most


def lightest(electorate: Electorate, state: Loads, standing: Flags, close: Ints) -> tuple[int, bool]:
    """List those whose load may be the least or, once no one approves any who stand, all of them."""
    support, burdens = electorate.support, state.burdens
    at_most = np.inf
    for candidate in range(len(standing)):
        if standing[candidate] and support[candidate]:
            at_most = min(at_most, (burdens[candidate] + _doubt(state, candidate)) / support[candidate])
    found, widest = 0, 0.0
    for candidate in range(len(standing)):
        if not standing[candidate]:
            continue
        if at_most < np.inf:
            doubt = _doubt(state, candidate)
            if not support[candidate] or burdens[candidate] - doubt > at_most * support[candidate]:
                continue
            widest = max(widest, doubt)
        close[found] = candidate
        found += 1
    return found, found == 1 or 4 * widest <= state.gap[0]


def _doubt(state: Loads, candidate: int) -> float:
    doubt: float = state.error * (abs(state.burdens[candidate]) + state.savings)
    return doubt


def spread_load(electorate: Electorate, state: Loads, winner: int) -> None:
    """Raise the winner's approvers to one load, and with them the burdens of all whom they approve."""
    support = electorate.support[winner]
    if not support:
        return
    starts, entries, _ = electorate.ballots
    firsts, approvers, _ = electorate.approvers
    weights, loads, burdens = electorate.weights, state.loads, state.burdens
    load = burdens[winner] / support
    state.gap[0] /= support  # the loads' common denominator grows by at most this factor
    for ballot in approvers[firsts[winner] : firsts[winner + 1]]:
        rise = weights[ballot] * (load - loads[ballot])
        loads[ballot] = load
        for entry in range(starts[ballot], starts[ballot + 1]):
            burdens[entries[entry]] += rise


LOOP = RoundLoop(clear_loads, lightest, spread_load)
