"""How well each ballot likes a set of candidates, as a whole-number level.

On an approval ballot the level is how many of the set it approves. On a ranking it is the height of the set's
best member, and 0 if it ranks none of them.
"""

from collections.abc import Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_POINTS
from consensus.core.numbers import Floats, Ints
from consensus.profile import Profile, RankedProfile

_GAIN = 1e-12  # less is rounding error


class Tastes:
    """`shares` are the ballots' weights in seats, so that they add up to `seats`. No level is above `top`."""

    def __init__(self, profile: Profile, seats: int) -> None:
        ballots = profile.ballots
        self.profile, self.seats = profile, seats
        self.size = len(profile.candidates)
        self.is_ranked = isinstance(profile, RankedProfile)
        self.top = ballots.longest if self.is_ranked else min(seats, ballots.longest)
        if ballots.size * self.top > MOST_POINTS:
            problem = f"{ballots.size:,} different ballots of up to {self.top:,} names are too many"
            raise InputError(problem, f"A stable lottery takes up to {MOST_POINTS:,} for their product.")
        self.shares: Floats = profile.counts.astype(float) * (seats / max(1, profile.total))
        self.owners = ballots.owners.astype(np.intp)
        self.entries = ballots.entries.astype(np.intp)
        self.heights = (
            self.top - ballots.tiers.astype(np.intp) if self.is_ranked else np.ones_like(self.owners)
        )

    def levels(self, members: Sequence[int]) -> Ints:
        is_member = np.zeros(self.size, np.bool_)
        is_member[list(members)] = True
        named = is_member[self.entries]
        levels = np.zeros(len(self.shares), np.intp)
        (np.maximum if self.is_ranked else np.add).at(levels, self.owners[named], self.heights[named])
        return levels

    def below(self, levels: Sequence[Ints], weights: Floats) -> Floats:
        """For each ballot and level: its share, times the weight of the sets whose `levels` are lower."""
        table = np.zeros((len(self.shares), self.top + 2))
        for each, weight in zip(levels, weights, strict=True):
            table[np.arange(len(table)), each + 1] += weight
        below: Floats = table.cumsum(axis=1)[:, :-1] * self.shares[:, None]
        return below

    def gains(self, worth: Floats, members: Sequence[int]) -> Floats:
        """What each candidate would add to the members, given each level's `worth` to each ballot."""
        now = self.levels(members)[self.owners]
        then = np.maximum(now, self.heights) if self.is_ranked else np.minimum(now + 1, self.top)
        rises = worth[self.owners, then] - worth[self.owners, now]
        gains = np.bincount(self.entries, rises, self.size).astype(float)
        gains[list(members)] = -np.inf
        return gains

    def good_committee(self, worth: Floats, start: Sequence[int] = ()) -> tuple[int, ...]:
        """Fill the seats greedily from a `start`, and then swap members for as long as that gains."""
        members = list(start)
        while len(members) < self.seats:
            members.append(int(self.gains(worth, members).argmax()))
        unchanged = 0
        while unchanged < self.seats:
            leaving = members.pop(0)
            gains = self.gains(worth, members)
            if gains.max() > gains[leaving] + _GAIN:
                members.append(int(gains.argmax()))
                unchanged = 1
            else:
                members.append(leaving)
                unchanged += 1
        return tuple(sorted(members))
