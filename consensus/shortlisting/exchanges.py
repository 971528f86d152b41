"""Making a solver's list follow the tie-break, by lawful exchanges of equal scores."""

import itertools
from collections.abc import Iterator

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.numbers import Ints
from consensus.core.partition import crossed, turns
from consensus.shortlisting.contenders import Contenders

_FAVOURED, _UNFAVOURED = 1, -1


def with_ties_broken(contenders: Contenders, listed: Ints, deadline: Deadline) -> tuple[Ints, Ints | None]:
    """The list once the tie-break favours no exchange, and what another exchange gives, if there is one."""
    tiers, k = np.unique(-contenders.points, return_inverse=True)[1], contenders.k
    levels = np.searchsorted(contenders.lengths, np.arange(1, k + 1))

    def exchanges(side: int, depths: Ints) -> Iterator[Ints]:
        """Lists with a place given to an equal who is on that side in the tie-break, and lies deeper."""
        depth = np.full(len(tiers), k)
        depth[listed] = depths
        keys = side * tiers * (k + 1) + depth
        has_deeper_equal = np.maximum.accumulate(keys[::side])[::side] > keys
        # Of the holders who are alike in score, kind and prefix, the furthest from that side will do.
        alike = crossed([tiers[listed], contenders.kinds[listed], levels])[1][::-side]
        holders = listed[::-side][turns(alike) == 0]
        for holder in holders[has_deeper_equal[holders]].tolist():
            equals = np.arange(*np.searchsorted(tiers, [tiers[holder], tiers[holder] + 1]))
            equals = equals[(side * equals < side * holder) & (depth[equals] > depth[holder])]
            for equal in equals[turns(contenders.kinds[equals]) == 0].tolist():
                if deadline.passed:
                    return
                other = np.select([listed == equal, listed == holder], [holder, equal], listed)
                if contenders.is_lawful(other):
                    yield other

    while (better := next(exchanges(_FAVOURED, np.arange(k)), None)) is not None:
        listed = contenders.listed(contenders.counts(better))
    at_the_cut, anywhere = exchanges(_UNFAVOURED, np.zeros(k, np.int64)), exchanges(_UNFAVOURED, np.arange(k))
    return listed, next(itertools.chain(at_the_cut, anywhere), None)
