"""Calibrated re-ranking (after Steck)."""

import math
from typing import NamedTuple

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.errors import InputError, OutOfTimeError
from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.core.partition import by_group
from consensus.request.shortlist import ShortlistSettings
from consensus.shortlisting.pool import Choice, Pool
from consensus.shortlisting.targets import cell_shares, named_shares

_SMOOTHING = 0.01  # the target's part in the list's shares, which keeps an absent group's divergence finite
_SLICE_STEPS = 1_000_000


class _Queues(NamedTuple):
    """Group `g` waits in `ranks[starts[g]:starts[g + 1]]`, and its first `taken[g]` are on the list."""

    ranks: Ints
    starts: Ints
    taken: Ints


def calibrated(pool: Pool, settings: ShortlistSettings) -> Choice:
    """Add, each time, whoever gives the most (1 − λ)·total score − λ·KL(targets ‖ list).

    λ is `calibration`. Scores are first stretched to run from 0 to 1, so their unit does not matter.
    """
    calibration = settings.calibration
    if not 0 <= calibration <= 1:
        raise InputError(f"the calibration is {calibration:g}", "Give a weight from 0 (scores only) to 1.")
    cells, shares = pool.protected.cells, cell_shares(pool, settings.targets)
    wanted, places = np.array(shares, float), 1 + _SLICE_STEPS // len(shares)

    def choose(merit: Merit) -> Ints:
        starts, ranks = np.r_[0, np.cumsum(cells.sizes)], np.empty(pool.k, np.int64)
        queues = _Queues(by_group(cells.labels[merit.order]), starts, np.zeros(len(shares), np.int64))
        for first in range(0, pool.k, places):
            if first and pool.deadline.passed:
                raise OutOfTimeError(f"time ran out before the list was full. Raise {option('time_limit')}.")
            _extend(ranks[: first + places], first, queues, merit.scaled, wanted, float(calibration))
        return merit.order[ranks]

    return pool.chosen_by(choose)._replace(shares=named_shares(pool, shares))


@kernel(steps=lambda ranks, first, queues, *_: 10 * (len(ranks) - first) * len(queues.taken))
def _extend(ranks: Ints, first: int, queues: _Queues, scores: Floats, shares: Floats, weight: float) -> None:
    """Only the best of each group can be next, and only that group's term of the divergence differs."""
    for place in range(first, len(ranks)):
        best_gain, best_group, step = -1.0, 0, (1 - _SMOOTHING) / (place + 1)
        for group, share in enumerate(shares):
            head = queues.starts[group] + queues.taken[group]
            if head < queues.starts[group + 1]:
                rank, held = queues.ranks[head], queues.taken[group] * step + _SMOOTHING * share
                closer = share * math.log1p(step / held) if share else 0.0
                gain = (1 - weight) * scores[rank] + weight * closer
                if gain > best_gain or (gain == best_gain and rank < ranks[place]):
                    best_gain, best_group, ranks[place] = gain, group, rank
        queues.taken[best_group] += 1
