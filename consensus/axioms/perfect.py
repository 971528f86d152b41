"""Perfect representation, after Sánchez-Fernández and others (2017)."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from consensus.axioms.audit import ApprovalAudit
from consensus.core.notes import counted
from consensus.core.numbers import Flags, Ints
from consensus.profile import Profile
from consensus.results import Verdict


def check_perfect_representation(profile: Profile, committee: Iterable[object]) -> Verdict:
    """It fails if the voters cannot be split equally among winners whom they approve.

    It asks nothing of whole voters whose number k does not divide.

    Args:
        profile: Approval ballots.
        committee: The winners' names.

    >>> votes = ApprovalProfile.from_sets({("Ash",): 3, ("Elm",): 1})
    >>> print(check_perfect_representation(votes, ["Ash", "Elm"]).witness)
    A group of 3 voters approves no winner but Ash, and each winner can represent only 2 voters.
    """
    audit = ApprovalAudit(profile, committee, "perfect-representation")
    seats = len(audit.winners)
    scale = profile.scale
    if profile.total % (seats * scale) and profile.has_whole_voters:
        return Verdict(audit.axiom, True, applies=False)
    if not audit.served.all():
        group = np.flatnonzero(audit.served == 0)
        return audit.fails(1, [], group, f"A group of {audit.voters(group)} approves no winner.")
    approves, weights, blocs = audit.blocs(audit.winners)
    crowded = _crowded(approves, weights)
    if not crowded:
        return audit.verdict(True)
    others_approved = np.delete(approves, crowded, axis=1).sum(axis=1)
    group = np.flatnonzero(others_approved[blocs] == 0)
    members = [audit.winners[column] for column in crowded]
    each = profile.votes(Fraction(profile.total, seats))
    text = f"A group of {audit.voters(group)} approves no winner but {audit.named(members)}"
    return audit.fails(
        len(members) + 1,
        members,
        group,
        f"{text}, and each winner can represent only {counted(each, 'voter')}.",
    )


def _crowded(approves: Flags, weights: Ints) -> list[int]:
    """Winners, by column, who have too many voters that approve no others: one side of a minimum cut."""
    import networkx as nx

    seats = approves.shape[1]
    total = int(weights.sum())
    graph: nx.DiGraph[object] = nx.DiGraph()
    graph.add_nodes_from(["voters", "seats"])
    graph.add_edges_from(
        ("voters", ("bloc", bloc), {"capacity": weight * seats})
        for bloc, weight in enumerate(weights.tolist())
    )
    graph.add_edges_from((("bloc", bloc), winner) for bloc, winner in np.argwhere(approves).tolist())
    graph.add_edges_from(((winner, "seats") for winner in range(seats)), capacity=total)
    flow, (cut_off, _) = nx.minimum_cut(graph, "voters", "seats")
    return [winner for winner in range(seats) if winner in cut_off] if flow < total * seats else []
