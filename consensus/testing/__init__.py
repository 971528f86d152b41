"""Hypothesis strategies and ready checks, for property-based tests of any rule. It needs the `test` extra."""

from consensus.testing.checks import (
    assert_anonymous,
    assert_monotone,
    assert_neutral,
    assert_satisfies,
)
from consensus.testing.counter_examples import counter_example
from consensus.testing.elections import ApprovalElection, RankedElection
from consensus.testing.strategies import approval_elections, ranked_elections, with_attributes, with_quotas

__all__ = [
    "ApprovalElection",
    "RankedElection",
    "approval_elections",
    "assert_anonymous",
    "assert_monotone",
    "assert_neutral",
    "assert_satisfies",
    "counter_example",
    "ranked_elections",
    "with_attributes",
    "with_quotas",
]
