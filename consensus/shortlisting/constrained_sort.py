"""DetConstSort (Geyik, Ambler and Kenthapadi, KDD 2019)."""

import math
from fractions import Fraction

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.errors import InfeasibleError
from consensus.core.jit import kernel
from consensus.core.notes import counted, figure
from consensus.core.numbers import Ints, exact_type
from consensus.core.options import option
from consensus.core.partition import members_of
from consensus.request.shortlist import ShortlistSettings
from consensus.shortlisting.pool import Choice, Pool
from consensus.shortlisting.targets import cell_shares, named_shares

_NEVER = 2**62


def detconstsort(pool: Pool, settings: ShortlistSettings) -> Choice:
    """Every top p holds at least ⌊p·share⌋ of each cell, and is otherwise sorted as far as that allows."""
    cells, shares = pool.protected.cells, cell_shares(pool, settings.targets)
    for name, size, share in zip(cells.names, cells.sizes.tolist(), shares, strict=True):
        if (needed := math.floor(share * pool.k)) > size:
            raise InfeasibleError(
                f"no shortlist of {pool.k:,} meets the targets: {name} has {counted(size, 'candidate')}, "
                f"and {figure(100 * share, 2)}% is {counted(needed, 'place')}. "
                f"Lower its target, or {option('k')}.",
                conflict=(name,),
            )

    def choose(merit: Merit) -> Ints:
        queues = [ranks[: pool.k] for ranks in members_of(cells.labels[merit.order])]
        deadlines = np.full(len(merit.order), _NEVER)
        for queue, share in zip(queues, shares, strict=True):
            deadlines[queue] = _deadlines(len(queue), share) if share else _NEVER
        waiting = np.sort(np.concatenate(queues), kind="stable")
        ranks = waiting[np.argsort(deadlines[waiting], kind="stable")[: pool.k]]
        _move_up(ranks, deadlines)
        return merit.order.take(ranks)

    return pool.chosen_by(choose)._replace(shares=named_shares(pool, shares))


def _deadlines(members: int, share: Fraction) -> Ints:
    """The shortest prefix whose minimum calls for each member: ⌈j/share⌉ for the j-th."""
    counts = np.arange(1, members + 1).astype(exact_type(members * share.denominator))
    deadlines: Ints = np.minimum(-(-counts * share.denominator // share.numerator), _NEVER)
    return deadlines


@kernel(steps=lambda ranks, _: 8 * len(ranks))
def _move_up(ranks: Ints, deadlines: Ints) -> None:
    """Each newcomer passes those just above who score less and can drop a place before their deadlines."""
    for arrival in range(len(ranks)):
        newcomer, place = ranks[arrival], arrival
        while place and ranks[place - 1] > newcomer and deadlines[ranks[place - 1]] > place:
            ranks[place] = ranks[place - 1]
            place -= 1
        ranks[place] = newcomer
