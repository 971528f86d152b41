"""EJR+ up to any project, with cost utilities, after Brill and Peters."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from consensus.core.notes import counted, figure
from consensus.core.numbers import Ints, Number, exact_type
from consensus.profile import ApprovalProfile
from consensus.results import Verdict, Witness


def ejr_plus(
    supporters: ApprovalProfile, costs: Sequence[int], budget: int, unit: int, funded: Sequence[int]
) -> Verdict:
    """Whether no group of an unfunded project's supporters is let down.

    A group is let down if, for each member, that project and the funded ones that they support cost no more
    than the group's share of the budget. The witness is the largest such group. The costs and the budget are
    in parts of `unit`.
    """
    dtype = exact_type((sum(costs) + budget) * max(1, supporters.total, len(supporters.ballots.entries)))
    got = _got(supporters, costs, funded, dtype)
    largest: tuple[int, int, Ints] | None = None
    for project in sorted(set(range(len(costs))).difference(funded)):
        ballots = supporters.approvers.of(project)
        ballots = ballots[np.argsort(got[ballots], kind="stable")]
        sizes = np.cumsum(supporters.counts[ballots].astype(dtype))
        # The strongest claim of each size is that of the supporters who got least.
        claims = np.flatnonzero((got[ballots] + costs[project]) * supporters.total <= sizes * budget)
        if len(claims) and (largest is None or sizes[claims[-1]] > largest[0]):
            largest = int(sizes[claims[-1]]), project, ballots[: claims[-1] + 1]
    if largest is None:
        return Verdict("ejr+", holds=True)
    size, project, group = largest
    share = Fraction(size * budget, supporters.total * unit)
    cost, most = Fraction(costs[project], unit), Fraction(int(got[group[-1]]), unit)
    return Verdict("ejr+", holds=False, witness=_witness(supporters, project, group, share, cost, most))


def _got(
    supporters: ApprovalProfile, costs: Sequence[int], funded: Sequence[int], dtype: np.dtype[np.int64]
) -> Ints:
    """For each ballot, the cost of the funded projects that it supports."""
    starts, entries, _ = supporters.ballots
    spent = np.zeros(len(costs), dtype)
    spent[list(funded)] = [costs[project] for project in funded]
    running = np.concatenate([np.zeros(1, dtype), np.cumsum(spent[entries])])
    return np.diff(running[starts])


def _witness(
    supporters: ApprovalProfile, project: int, group: Ints, share: Number, cost: Number, most: Number
) -> Witness:
    name = supporters.candidates[project]
    voters = supporters.discloses(supporters.votes(int(supporters.counts[group].sum())))
    share = supporters.discloses(share)
    got = f"none of them got projects that cost more than {figure(most, 2)}" if most else "they got nothing"
    text = (
        f"{name} costs {figure(cost, 2)}, and is not funded. It has {counted(voters, 'supporter')} "
        f"whose share of the budget is {figure(share, 2)}, and {got}."
    )
    return Witness(int(share), (name,), voters, text, supporters, group)
