"""What each candidate would add to a Thiele score, kept up to date as members come and go.

    gain(c) = Σ weight(b)·worth(1 + the members whom b approves), over the ballots b that approve c.

The gains are exact where they fit int64. Otherwise they are floats, and close ones are summed again.
"""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from consensus.committee.round_loop import Electorate, RoundLoop, StepKernel
from consensus.committee.rounds import KernelRounds
from consensus.committee.thiele.worths import Worths, in_whole_numbers
from consensus.core.numbers import Flags, Ints, exact_type, rounding_error
from consensus.profile import ApprovalProfile

_SHALLOW = 10  # up to so many members, finding the longest ballot costs more than it saves


class Gains(NamedTuple):
    """The state of a count.

    Attributes:
        worths: What a voter gains from one more member, by how many they have.
        served: How many members each ballot approves.
        gains: Each candidate's.
        sign: 1 if the best candidate has the highest gain, and -1 if the lowest.
        doubt: How far apart two equal gains can be.
    """

    worths: Ints
    served: Ints
    gains: Ints
    sign: int
    doubt: float

    @classmethod
    def room(cls, ballots: int, candidates: int, worths: Ints, sign: int = 1, doubt: float = 0.0) -> "Gains":
        return cls(worths, np.empty(ballots, np.int32), np.empty(candidates, worths.dtype), sign, doubt)


def _clear_gains(electorate: Electorate, state: Gains) -> None:
    for ballot in range(len(state.served)):
        state.served[ballot] = 0
    for candidate in range(len(state.gains)):
        state.gains[candidate] = electorate.support[candidate] * state.worths[0]


def _near_the_best(electorate: Electorate, state: Gains, standing: Flags, close: Ints) -> tuple[int, bool]:
    """List those whose gain is within the doubt of the best."""
    gains, sign = state.gains, state.sign
    best = -1
    for candidate in range(len(standing)):
        if standing[candidate] and (best < 0 or sign * gains[candidate] > sign * gains[best]):
            best = candidate
    found = 0
    for candidate in range(len(standing)):
        if standing[candidate] and sign * (gains[best] - gains[candidate]) <= state.doubt:
            close[found] = candidate
            found += 1
    return found, found == 1 or not state.doubt


def _add_member(electorate: Electorate, state: Gains, winner: int) -> None:
    firsts, approvers, _ = electorate.approvers
    _serve(electorate, state, approvers[firsts[winner] : firsts[winner + 1]], 1)


def _serve(electorate: Electorate, state: Gains, ballots: Ints, change: int) -> None:
    """Give these ballots `change` more members, which changes the gains of all whom they approve."""
    starts, entries, _ = electorate.ballots
    worths, served, gains = state.worths, state.served, state.gains
    for ballot in ballots:
        rise = electorate.weights[ballot] * (worths[served[ballot] + change] - worths[served[ballot]])
        served[ballot] += change
        for entry in range(starts[ballot], starts[ballot + 1]):
            gains[entries[entry]] += rise


LOOP = RoundLoop(_clear_gains, _near_the_best, _add_member)
_SERVE = StepKernel(
    _serve,
    lambda voters, _, ballots, __: (
        len(ballots) * (4 + len(voters.ballots.entries) // (len(voters.weights) + 1))
    ),
)


@lru_cache(64)
def whole_worths(worths: Worths, depth: int) -> Ints:
    """The worths in whole numbers, for voters with up to `depth` members."""
    steps = in_whole_numbers(worths, depth).steps
    return np.array(steps, exact_type(steps[0]))


class Marginals(KernelRounds[Gains]):
    """A count in which a voter has up to `most` members, and the best candidate would add most.

    In `reverse`, everyone is a member at first. A gain is then what a member adds, and the best adds least.
    """

    def __init__(self, profile: ApprovalProfile, worths: Worths, most: int, *, reverse: bool = False) -> None:
        ballots = profile.ballots
        depth = max(1, most if most <= _SHALLOW else min(most, ballots.longest))
        scale = in_whole_numbers(worths, depth)
        self.denominator = scale.denominator
        self._exact_worths = rough = whole_worths(worths, depth)
        doubt = 0.0
        if scale.steps[0] * (profile.total + 1) >= 2**63:
            rough = scale.relative
            doubt = 2 * rounding_error(most * ballots.size) * (profile.total + 1)
        if reverse:  # a ballot's last member is worth what its next was, one member earlier
            self._exact_worths, rough = np.insert(self._exact_worths, 0, 0), np.insert(rough, 0, 0)
        state = Gains.room(ballots.size, len(profile.candidates), rough, -1 if reverse else 1, doubt)
        super().__init__(profile, LOOP, Electorate.of(profile), state)

    def count_everyone(self) -> None:
        """Let the gains allow for every candidate as a member. Each ballot gets all its own at once."""
        lengths = self._profile.ballots.lengths
        for length in np.flatnonzero(np.bincount(lengths)).tolist():
            _SERVE(self._electorate, self._state, np.flatnonzero(lengths == length).astype(np.uint32), length)

    def discount(self, member: int) -> None:
        """Let the gains no longer allow for a member."""
        _SERVE(self._electorate, self._state, self._profile.approvers.of(member), -1)

    def drop(self, winner: int) -> None:
        self.winners.remove(winner)
        self.discount(winner)

    def gain(self, candidate: int) -> int:
        """Exactly, in parts of `denominator`."""
        if not self._state.doubt:
            return int(self._state.gains[candidate])
        approvers = self._profile.approvers.of(candidate)
        worths = self._exact_worths[self._state.served[approvers]]
        return int(self._profile.counts[approvers].astype(object) @ worths.astype(object))

    def exactly_best(self, close: list[int]) -> list[int]:
        voters = [self._profile.approvers.of(candidate).tobytes() for candidate in close]
        one_of_each = dict(zip(voters, close, strict=True))  # clones have equal gains
        gains = {key: self._state.sign * self.gain(candidate) for key, candidate in one_of_each.items()}
        highest = max(gains.values())
        return [candidate for candidate, key in zip(close, voters, strict=True) if gains[key] == highest]

    def any_order_will_do(self, tied: Sequence[int], unlike: Sequence[int], seats_left: int) -> bool:
        """A winner lowers only the gains of those who share a voter with them."""
        return len(tied) <= seats_left and self.apart(unlike)

    def state(self) -> Hashable:
        return frozenset(self.winners)
