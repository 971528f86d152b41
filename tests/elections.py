"""Hypothesis strategies for small elections, held as plain data that the reference rules can read."""

from fractions import Fraction
from typing import NamedTuple

from hypothesis import strategies as st

import consensus as cs

small_weights = st.integers(1, 4)
any_weights = st.one_of(
    st.just(small_weights),
    st.just(small_weights),
    st.just(st.integers(1, 30).map(lambda tenths: Fraction(tenths, 10))),
    st.sampled_from([2**55, 2**70]).map(
        lambda big: st.builds(lambda a, b: a * big + b, st.integers(1, 2), st.integers(0, 2))
    ),
)


class Ranked(NamedTuple):
    size: int
    ballots: list  # of (weight, tiers)
    unranked: str = "last"

    @property
    def profile(self):
        weights, orders = [weight for weight, _ in self.ballots], [tiers for _, tiers in self.ballots]
        return cs.RankedProfile.from_orders(
            orders, weights=weights, candidates=self.size, unranked=self.unranked
        )

    def renamed(self, new):
        return self._replace(
            ballots=[(w, [[new[c] for c in tier] for tier in tiers]) for w, tiers in self.ballots]
        )


class Approval(NamedTuple):
    size: int
    ballots: list  # of (weight, set)

    @property
    def profile(self):
        weights, sets = [weight for weight, _ in self.ballots], [approved for _, approved in self.ballots]
        return cs.ApprovalProfile.from_sets(sets, weights=weights, candidates=self.size)

    def renamed(self, new):
        return self._replace(
            ballots=[(weight, {new[c] for c in approved}) for weight, approved in self.ballots]
        )


@st.composite
def ranked(draw, sizes=(1, 6), weights=any_weights, ties=True, short=True):
    size, weight, ballots = draw(st.integers(*sizes)), draw(weights), []
    ties, short = ties and draw(st.booleans()), short and draw(st.booleans())
    for _ in range(draw(st.integers(1, 7))):
        tiers = []
        for candidate in draw(st.permutations(range(size)))[: draw(st.integers(0, size)) if short else size]:
            if tiers and ties and draw(st.integers(0, 3)) == 3:
                tiers[-1].append(candidate)
            else:
                tiers.append([candidate])
        ballots.append((draw(weight), tiers))
    return Ranked(size, ballots, draw(st.sampled_from(["last", "ignore"])))


@st.composite
def approval(draw, sizes=(1, 7), weights=any_weights):
    """Blocs with a little noise, so that cohesive groups and ties are common."""
    size, weight = draw(st.integers(*sizes)), draw(weights)
    candidate = st.integers(0, size - 1)
    blocs = draw(st.lists(st.sets(candidate, max_size=4), min_size=2, max_size=4))
    ballot = st.builds(set.union, st.sampled_from(blocs), st.sets(candidate, max_size=1))
    return Approval(size, draw(st.lists(st.tuples(weight, ballot), min_size=2, max_size=8)))


def with_seats(elections):
    return elections.flatmap(lambda election: st.tuples(st.just(election), st.integers(1, election.size)))


def numbers(names):
    return tuple(map(int, names))


def all_numbers(outcomes):
    return sorted(map(numbers, outcomes))
