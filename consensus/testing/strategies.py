"""Strategies for elections that are small, yet rich in ties and in cohesive groups."""

from itertools import compress
from typing import TypeVar

from hypothesis import strategies as st

from consensus.core.numbers import Number
from consensus.groups import Quota
from consensus.testing.elections import ApprovalElection, RankedElection

AnyElection = TypeVar("AnyElection", ApprovalElection, RankedElection)

_SMALL_WEIGHTS = st.integers(1, 4)
_VALUES = {"gender": "FM", "region": ("North", "South", "West")}


@st.composite
def approval_elections(
    draw: st.DrawFn,
    *,
    candidates: tuple[int, int] = (1, 7),
    most_ballots: int = 8,
    weights: st.SearchStrategy[Number] = _SMALL_WEIGHTS,
) -> ApprovalElection:
    """A strategy for approval elections: party lists, with or without noise, or any sets.

    Args:
        candidates: The least and the most candidates.
        most_ballots: The most ballots.
        weights: A strategy for a ballot's weight; by default, 1 to 4.

    >>> from hypothesis import find
    >>> find(approval_elections(candidates=(3, 5)), lambda election: True).size
    3
    """
    size = draw(st.integers(*candidates))
    parties = draw(st.lists(st.sampled_from(range(3)), min_size=size, max_size=size))
    slates = st.sampled_from(
        [{c for c in range(size) if parties[c] == party} for party in sorted(set(parties))]
    )
    anyone = st.lists(st.booleans(), min_size=size, max_size=size).map(
        lambda marks: set(compress(range(size), marks))
    )
    few = st.sets(st.sampled_from(range(size)), max_size=2)
    ballot = draw(
        st.sampled_from(
            [slates, st.builds(set.symmetric_difference, slates, few), few, anyone, slates | anyone]
        )
    )
    ballots = [
        draw(st.tuples(weights, ballot)) for _ in range(draw(st.sampled_from(range(1, most_ballots + 1))))
    ]
    return ApprovalElection(size, ballots, draw(_seats(size)))


@st.composite
def ranked_elections(
    draw: st.DrawFn,
    *,
    candidates: tuple[int, int] = (1, 6),
    most_ballots: int = 7,
    weights: st.SearchStrategy[Number] = _SMALL_WEIGHTS,
    ties: bool = True,
    short: bool = True,
) -> RankedElection:
    """A strategy for ranked elections.

    Args:
        candidates: The least and the most candidates.
        most_ballots: The most ballots.
        weights: A strategy for a ballot's weight; by default, 1 to 4.
        ties: Whether a ballot may rank candidates equal.
        short: Whether a ballot may leave candidates out.

    >>> from hypothesis import find
    >>> find(ranked_elections(candidates=(2, 4), short=False), lambda election: True).ballots
    [(1, [[0], [1]])]
    """
    size = draw(st.integers(*candidates))
    ties = ties and draw(st.booleans())
    short = short and draw(st.booleans())
    ballots = []
    for _ in range(draw(st.integers(1, most_ballots))):
        tiers: list[list[int]] = []
        for candidate in draw(st.permutations(range(size)))[: draw(st.integers(0, size)) if short else size]:
            if tiers and ties and draw(st.integers(0, 3)) == 3:
                tiers[-1].append(candidate)
            else:
                tiers.append([candidate])
        ballots.append((draw(weights), tiers))
    return RankedElection(
        size, ballots, "ignore" if short and draw(st.booleans()) else "last", draw(_seats(size))
    )


@st.composite
def with_attributes(draw: st.DrawFn, elections: st.SearchStrategy[AnyElection]) -> AnyElection:
    """The elections, with a gender and a region for each candidate.

    Args:
        elections: A strategy for elections.

    >>> from hypothesis import find
    >>> find(with_attributes(approval_elections()), lambda election: True).attributes
    {'gender': ['F'], 'region': ['North']}
    """
    election = draw(elections)
    columns = {
        name: draw(st.lists(st.sampled_from(values), min_size=election.size, max_size=election.size))
        for name, values in _VALUES.items()
    }
    return election._replace(attributes=columns)


@st.composite
def with_quotas(draw: st.DrawFn, elections: st.SearchStrategy[AnyElection]) -> AnyElection:
    """The elections, with attributes and with overlapping quotas that some committee meets.

    Args:
        elections: A strategy for elections. Those without attributes are given some.

    >>> from hypothesis import find
    >>> find(with_quotas(approval_elections()), lambda election: True).quotas
    ['gender=F >= 1']
    """
    election = draw(elections)
    if not election.attributes:
        election = draw(with_attributes(st.just(election)))
    lawful = draw(st.permutations(range(election.size)))[: election.seats]
    quotas = []
    for _ in range(draw(st.integers(1, 3))):
        someone = draw(st.integers(0, election.size - 1))
        names = draw(st.lists(st.sampled_from(list(election.attributes)), min_size=1, unique=True))
        group = {name: election.attributes[name][someone] for name in names}
        seats = sum(all(election.attributes[name][c] == group[name] for name in names) for c in lawful)
        bounds = draw(st.sampled_from([(seats, None), (None, seats), (seats, seats)]))
        quotas.append(str(Quota(group, *bounds)))
    return election._replace(quotas=quotas)


def _seats(size: int) -> st.SearchStrategy[int]:
    return st.sampled_from(range(1, max(2, size)))
