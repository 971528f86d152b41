"""DetConstSort (Geyik, Ambler and Kenthapadi, KDD 2019)."""

import math

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.errors import InfeasibleError
from consensus.core.jit import kernel
from consensus.core.notes import counted, figure
from consensus.core.numbers import Ints, exact_type
from consensus.core.options import option
from consensus.core.rows import along, stable_order, turns_in_rows
from consensus.request.shortlist import ShortlistSettings
from consensus.shortlisting.pool import Choice, Pool
from consensus.shortlisting.targets import Aims, Shares, named_shares

_LATEST = 2**62


def detconstsort(pool: Pool, settings: ShortlistSettings) -> Choice:
    """Every top p holds at least ⌊p·share⌋ of each cell, and is otherwise sorted as far as that allows."""
    cells = pool.protected.cells
    shares = Aims.of(pool, settings.targets).checked(cells.sizes)
    fractions = shares.as_fractions()
    for name, size, share in zip(cells.names, cells.sizes.tolist(), fractions, strict=True):
        if (needed := math.floor(share * pool.k)) > size:
            raise InfeasibleError(
                f"no shortlist of {pool.k:,} meets the targets: {name} has {counted(size, 'candidate')}, "
                f"and {figure(100 * share, 2)}% is {counted(needed, 'place')}. "
                f"Lower its target, or {option('k')}.",
                conflict=(name,),
            )

    def choose(merit: Merit) -> Ints:
        return merit.order.take(sorted_rows(cells.labels[merit.order][None], shares, pool.k).ravel())

    return pool.chosen_by(choose)._replace(shares=named_shares(pool, fractions))


def sorted_rows(cells: Ints, shares: Shares, k: int) -> Ints:
    """Each row has the cells along one order of merit. Gives each list as positions in its row."""
    turns = turns_in_rows(cells)
    near = np.flatnonzero((turns < k).any(axis=0))  # no list has more than k of a cell
    deadlines = _deadlines(cells[:, near], turns[:, near] + 1, shares)
    ranks = np.ascontiguousarray(stable_order(deadlines)[:, :k])
    _move_up(ranks, deadlines)
    return near.take(ranks)


def _deadlines(cells: Ints, counts: Ints, shares: Shares) -> Ints:
    """The shortest prefix whose minimum calls for each member: ⌈j/share⌉ for the j-th of a cell."""
    dtype = exact_type(int(counts.max()) * int(shares.denominators.max()))
    numerators, denominators = (along(part.astype(dtype), cells) for part in shares)
    deadlines = np.minimum(-(-counts.astype(dtype) * denominators // np.maximum(numerators, 1)), _LATEST)
    never = max(int(deadlines.max()), cells.shape[1]) + 1
    return np.where(numerators == 0, never, deadlines).astype(np.int64, order="C")


@kernel(steps=lambda ranks, _: 8 * ranks.size)
def _move_up(lists: Ints, all_deadlines: Ints) -> None:
    """Each newcomer passes those just above who score less and can drop a place before their deadlines."""
    for row in range(len(lists)):
        ranks, deadlines = lists[row], all_deadlines[row]
        for arrival in range(len(ranks)):
            newcomer, place = ranks[arrival], arrival
            while place and ranks[place - 1] > newcomer and deadlines[ranks[place - 1]] > place:
                ranks[place] = ranks[place - 1]
                place -= 1
            ranks[place] = newcomer
