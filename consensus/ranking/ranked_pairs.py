"""Tideman's ranked pairs."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints
from consensus.core.ties import Outcome, take, tie_break_order
from consensus.profile import Preferences
from consensus.profile.majority import blocks
from consensus.ranking.paths import check_time, strongest_first, widest_paths
from consensus.request import Request, RuleSettings
from consensus.results import Ranking

# The search for other outcomes gets this much work on any machine, and more if all are wanted.
_STEPS, _STEPS_FOR_ALL, _STEPS_OF_ANY_RUN = 500_000, 30_000_000, 1000


def ranked_pairs(profile: Preferences, request: Request[RuleSettings]) -> Ranking:
    """Lock in the majorities from the largest margin down, skipping any that would close a cycle.

    Equal margins go by the more favoured winner, and then by the less favoured loser.

    >>> cs.ranked_pairs(RankedProfile.from_orders({(0, 1, 2): 4, (1, 2, 0): 3, (2, 0, 1): 2})).ranking
    ('0', '1', '2')
    """
    all_tied, top = request.ties.all_tied, request.ties.top
    favoured = np.array(tie_break_order(profile.roster, request.ties.tie_break))
    seen = set[object]()

    def unlike(locking: _Locking) -> Iterator[Outcome]:
        for order in locking.orders(_STEPS_FOR_ALL if all_tied else _STEPS):
            key = order.tobytes() if top is None else frozenset(order[:top].tolist())
            if key not in seen:
                seen.add(key)
                yield tuple(favoured[order].tolist())

    with request.limits.deadline() as deadline:
        locking = _Locking(_margins(profile, favoured, deadline), top, deadline)
        ties = take(unlike(locking), all_tied)
    ranking = profile.names(ties.outcomes[0])
    return Ranking(
        profile=profile,
        request=request,
        remarks=profile.unranked_notes,
        ranking=ranking,
        tiers=tuple((name,) for name in ranking),
        ties=ties._replace(complete=ties.complete and locking.exhausted),
    )


def _margins(profile: Preferences, favoured: Ints, deadline: Deadline) -> Ints:
    """In tie-break order, and in the narrowest type that holds the difference of two."""
    pairs = profile.pairs_within(deadline).astype(np.min_scalar_type(-2 * profile.total - 2**8))
    check_time(len(pairs), deadline)
    margins: Ints = (pairs - pairs.T)[np.ix_(favoured, favoured)]
    return margins


class _Locking:
    """Another outcome holds some majority that lost only to its equals. So promote each of those in turn."""

    def __init__(self, margins: Ints, top: int | None, deadline: Deadline) -> None:
        size = self._size = len(margins)
        self._deadline = deadline
        check_time(size, deadline)
        counted = margins >= 0
        np.fill_diagonal(counted, False)
        counted = counted[:, ::-1]  # so that among equals, the less favoured loser comes first
        majorities = np.arange(size * size, dtype=np.uint32).reshape(size, size)[:, ::-1][counted]
        check_time(size, deadline)
        order, self._weaker = strongest_first(margins[:, ::-1][counted])
        check_time(size, deadline)
        self._majorities = majorities[order]
        self._matters = np.zeros(size, np.bool_)  # the blocks below the top places are beyond their reach
        for block in blocks(margins, range(size)):
            self._matters[list(block)] = True
            if top is not None and self._matters.sum() >= top:
                break
        self.exhausted = False

    def orders(self, steps: int) -> Iterator[Ints]:
        """The tie-break's own order first. Some may come more than once."""
        waiting = deque([iter([(tuple[int, ...](), frozenset[int]())])])
        for _ in range(max(3, steps // (_STEPS_OF_ANY_RUN + self._size**2))):
            while waiting and (attempt := next(waiting[0], None)) is None:
                waiting.popleft()
            if not waiting or attempt is None:
                self.exhausted = True
                return
            promoted, refused = attempt
            try:
                order, contested = self._lock(promoted)
            except OutOfTimeError:
                if promoted:  # only the search for other outcomes is cut short
                    return
                raise
            yield order
            waiting.append(self._branches(promoted, refused, contested))

    @staticmethod
    def _branches(
        promoted: tuple[int, ...], refused: frozenset[int], contested: Ints
    ) -> Iterator[tuple[tuple[int, ...], frozenset[int]]]:
        """Each is for the outcomes that hold one contested majority and none of the earlier ones."""
        for majority in map(int, contested):
            if majority not in refused:
                yield (*promoted, majority), refused
                refused |= {majority}

    def _lock(self, promoted: tuple[int, ...]) -> tuple[Ints, Ints]:
        """The order, and the contested majorities that are no stronger than the last one promoted."""
        check_time(self._size, self._deadline)
        majorities, weaker = self._majorities, self._weaker
        first = int(weaker[: promoted[-1] + 1].nonzero()[0].max(initial=0)) if promoted else 0
        sequence = np.arange(len(weaker), dtype=np.uint32)
        if promoted:  # each goes before its equals, and counts as stronger than they are
            steps = (np.cumsum(weaker, dtype=np.int32) + 1) * (len(promoted) + 1)
            steps[list(promoted)] -= np.arange(len(promoted), 0, -1)
            sequence = steps.argsort(kind="stable").astype(np.uint32)
            steps.sort()
            majorities, weaker = majorities[sequence], np.r_[False, steps[1:] != steps[:-1]]
        widths = widest_paths(self._size, majorities, weaker, self._deadline, acyclic=True)
        contested = np.empty(len(weaker), np.bool_)
        _mark_contested(majorities, weaker, widths, self._matters, contested)
        return np.argsort(np.count_nonzero(widths, axis=0)), sequence[contested & (sequence >= first)]


@kernel(steps=lambda majorities, *_: 4 * len(majorities))
def _mark_contested(majorities: Ints, weaker: Flags, widths: Ints, matters: Flags, contested: Flags) -> None:
    """Mark the majorities that were overruled by a path no stronger than they are."""
    width, size = len(majorities) + 1, len(matters)
    for index, majority in enumerate(majorities):
        width -= weaker[index]
        winner, loser = majority // size, majority % size
        contested[index] = matters[winner] and widths[loser][winner] == width
