"""Who beats whom head to head."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from consensus.core.names import Names
from consensus.core.numbers import Ints
from consensus.profile.inputs import Input
from consensus.profile.pairwise import net_wins
from consensus.profile.preferences import Preferences

if TYPE_CHECKING:
    import networkx as nx


def blocks(margins: Ints, favoured: Sequence[int]) -> list[tuple[int, ...]]:
    """The smallest blocks, each in the order `favoured`, such that everyone beats all in later blocks.

    A prefix by number of wins ends a block exactly when its members have won every pair with the others.
    """
    size = len(margins)
    leads = net_wins(margins > 0).tolist()
    parts = []
    members = []
    lead = 0
    by_wins = sorted(enumerate(favoured), key=lambda ranked: -leads[ranked[1]])
    for prefix, (rank, candidate) in enumerate(by_wins, 1):
        members.append((rank, candidate))
        lead += leads[candidate]
        if lead == prefix * (size - prefix):
            parts.append(tuple([member for _, member in sorted(members)]))
            members.clear()
    return parts


def smith_set(profile: Input) -> Names:
    """The fewest candidates who each beat all the others.

    Args:
        profile: Ranked ballots.

    >>> smith_set(RankedProfile.from_orders([[0, 1, 2, 3], [1, 2, 0, 3], [2, 0, 1, 3]]))
    ('0', '1', '2')
    """
    pairs = Preferences.required(profile, "the Smith set").pair_counts
    return profile.names(blocks(pairs - pairs.T, range(len(pairs)))[0])


def condorcet_winner(profile: Input) -> str | None:
    """The candidate who beats every other, if there is one.

    Args:
        profile: Ranked ballots.

    >>> condorcet_winner(RankedProfile.from_orders({("Elm", "Ash"): 3, ("Ash", "Elm"): 1}))
    'Elm'
    """
    first, *others = smith_set(profile)
    return None if others else first


def majority_graph(profile: Input) -> "nx.DiGraph[str]":
    """A networkx graph with an edge from each majority's winner, which has its `margin` and its `votes`.

    Args:
        profile: Ranked ballots.

    >>> list(majority_graph(RankedProfile.from_orders({("Elm", "Ash"): 3, ("Ash",): 1})).edges(data=True))
    [('Elm', 'Ash', {'margin': 2, 'votes': 3})]
    """
    import networkx as nx

    profile = Preferences.required(profile, "the majority graph")
    pairs = profile.pair_counts
    names = profile.candidates
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(
        (name, {attribute: values[number] for attribute, values in profile.attributes.items()})
        for number, name in enumerate(names)
    )
    wins = pairs > pairs.T
    graph.add_edges_from(
        (
            names[winner],
            names[loser],
            {"margin": profile.votes(votes - against), "votes": profile.votes(votes)},
        )
        for (winner, loser), votes, against in zip(
            np.argwhere(wins).tolist(), pairs[wins].tolist(), pairs.T[wins].tolist(), strict=True
        )
    )
    return graph
