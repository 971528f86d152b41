"""The search for a small election in which a rule fails."""

import itertools
from collections.abc import Callable
from random import Random
from typing import Literal

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from consensus.core.errors import InputError
from consensus.core.maybe import MaybeNone
from consensus.core.options import option
from consensus.run.catalog import AXIOMS, look_up
from consensus.testing.checks import AnyRule, Predicate, PropertyError, assert_satisfies
from consensus.testing.elections import Election
from consensus.testing.sampling import random_approvals, random_elections, random_rankings
from consensus.testing.shrinking import shrunk

_SAMPLERS: dict[str, Callable[[Random, int], Election]] = {
    "approval": random_approvals,
    "ranked": random_rankings,
}


def counter_example(
    rule: AnyRule,
    axiom: str | Predicate,
    elections: st.SearchStrategy[Election] | None = None,
    *,
    ballots: Literal["approval", "ranked"] | None = None,
    attempts: int = 5000,
    seed: int = 0,
) -> Election | MaybeNone:
    """A small election in which the rule fails the axiom, or None if so many attempts find none.

    Args:
        rule: A function from a profile to an outcome.
        axiom: An axiom's name, `"condorcet"`, or a function of the profile and an outcome's names that is
            true when all is well.
        elections: A Hypothesis strategy to draw from. By default, elections of 3 to 8 candidates are drawn.
        ballots: The kind of ballots in those default elections. It is the kind that a named axiom is
            about, and `"approval"` for a function.
        attempts: How many elections to try.
        seed: The same seed gives the same election.

    >>> counter_example(cs.seq_phragmen, "pareto").seats
    2
    >>> def seats_the_favourite(profile, winners):
    ...     return cs.av(profile, seats=1).committee[0] in winners
    >>> counter_example(cs.pav, seats_the_favourite).size
    3
    """

    def fails(election: Election) -> bool:
        try:
            assert_satisfies(rule, axiom, election)
        except PropertyError:
            return True
        return False

    random = Random(seed)
    if elections is not None:
        return _found_by_hypothesis(elections, fails, attempts, random)
    draw = _SAMPLERS.get(ballots or _ballots_for(axiom))
    if draw is None:
        raise InputError(f"{option('ballots', ballots)} is not known", "Give 'approval' or 'ranked'.")
    for election in itertools.islice(random_elections(draw, random), attempts):
        if fails(election):
            return shrunk(election, fails)
    return None


def _ballots_for(axiom: str | Predicate) -> str:
    if callable(axiom):
        return "approval"
    if axiom == "condorcet":
        return "ranked"
    return look_up(axiom, AXIOMS.values(), "axiom").ballots


def _found_by_hypothesis(
    elections: st.SearchStrategy[Election], fails: Callable[[Election], bool], attempts: int, random: Random
) -> Election | None:
    settings = hypothesis.settings(max_examples=attempts, database=None, deadline=None, derandomize=False)
    try:
        return hypothesis.find(elections, fails, settings=settings, random=random)
    except NoSuchExample:
        return None
