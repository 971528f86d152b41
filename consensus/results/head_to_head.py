"""The table of pairwise votes that the result of a Condorcet rule shows."""

from typing import Any

from consensus.core.numbers import Number, json_number
from consensus.profile import Preferences
from consensus.results.base import Decision

_MOST_CANDIDATES = 30


def head_to_head(result: Decision) -> list[list[Number]] | None:
    """The votes that prefer each row's candidate to each column's, both in the candidates' order."""
    profile = result.profile
    if "condorcet" not in result.request.rule.promises or not isinstance(profile, Preferences):
        return None
    if len(profile.candidates) > _MOST_CANDIDATES:
        return None
    return [[profile.votes(count) for count in row] for row in profile.pair_counts.tolist()]


def head_to_head_keys(result: Decision) -> dict[str, Any]:
    """What the table adds to the result's JSON."""
    table = head_to_head(result)
    return {} if table is None else {"pairwise": [list(map(json_number, row)) for row in table]}
