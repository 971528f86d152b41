"""Leximin in-group fairness under quotas (Yang, Gkatzelis and Stoyanovich, IJCAI 2019)."""

import numpy as np

from consensus.auditing.in_group import Members
from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.notes import Note
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.core.progress import Progress, report
from consensus.request.shortlist import ShortlistSettings
from consensus.shortlisting.bounds import bounds_of
from consensus.shortlisting.boxes import Boxes
from consensus.shortlisting.pool import Choice, Pool
from consensus.shortlisting.quotas import within_quotas

_MEASURES = {"ratio": Members.ratio, "aggregated": Members.aggregated}
_MOST_GROUPS = 200


def leximin(pool: Pool, settings: ShortlistSettings) -> Choice:
    """The lawful selection that is fairest inside the worst-off group, then the next; then the best."""
    if len(pool.protected.cells.names) > _MOST_GROUPS:
        raise InputError(
            f"leximin takes at most {_MOST_GROUPS} cells", f"Choose attributes with {option('protect')}."
        )
    pool.require_no_negative_score("in-group fairness")
    bounds = bounds_of(pool, settings)[0]
    if any(each.chances is not None or each.lengths[0] < pool.k for each in bounds):
        raise InputError(
            "leximin takes quotas on all k places and on known groups", f"Use {option('rule', 'quotas')}."
        )
    start, boxes = within_quotas(pool, settings), Boxes(pool, bounds, _MEASURES[settings.igf])
    record = _Record(boxes, boxes.counts(start.order))
    _climb(boxes, record, pool.deadline)
    bound = _search(boxes, record, pool.deadline)

    order, notes = boxes.selection(record.counts, pool.merit), start.notes
    choice = pool.with_rival(order, lambda merit: boxes.selection(record.counts, merit))
    if record.rival is not None:
        choice = choice._replace(rival=boxes.selection(record.rival, pool.merit))
    if bound is not None:
        notes += (Note("igf-bound", f"No selection gives its worst-off group more than {bound:.4f}."),)
    return choice._replace(
        settled=bound is None,
        finished=bound is None,
        notes=notes,
        quotas=tuple(group for each in bounds for group in each.report(order)),
    )


class _Record:
    """The best counts so far, and a `rival` whose key differs at most in the tie-break's favour."""

    def __init__(self, boxes: Boxes, counts: Ints) -> None:
        self.counts, self.key = counts, boxes.judged(np.array([[counts, counts]]), 0)[0][0]
        self.rival: Ints | None = None

    def is_open_to(self, keys: Floats) -> Ints:
        """The positions of the keys that could beat it or be its first rival, from the lowest key up."""
        rising = np.lexsort(keys.T[::-1])
        ahead = keys[rising] - self.key
        first = (ahead != 0).argmax(axis=1)
        is_level = ~ahead[:, :-1].any(axis=1)
        return rising.compress((ahead[np.arange(len(ahead)), first] > 0) | (is_level & (self.rival is None)))

    def offer(self, counts: Ints, key: Floats) -> None:
        if key[:-1].tolist() > self.key[:-1].tolist():
            self.counts, self.key, self.rival = counts, key, None
        elif (key[:-1] == self.key[:-1]).all() and (counts != self.counts).any():
            self.rival = counts
            if key[-1] > self.key[-1]:
                self.counts, self.key, self.rival = counts, key, self.counts


def _climb(boxes: Boxes, record: _Record, deadline: Deadline) -> None:
    """Move single places between kinds while that helps, since a good record prunes the search."""
    before = None
    while record.counts is not before:
        before = record.counts
        for giver in range(len(before)):
            if deadline.passed:
                return
            near = boxes.neighbours(record.counts, giver)
            keys = boxes.judged(near, 0)[0]
            for best in record.is_open_to(keys)[-1:]:
                record.offer(near[best, 0], keys[best])


def _search(boxes: Boxes, record: _Record, deadline: Deadline) -> float | None:
    """Depth first, a batch of boxes at a time. If time runs out, a bound on the worst group's fairness."""
    report(Progress("Balancing in-group fairness"))
    stack = [boxes.judged(boxes.whole, 0)]
    while stack and not deadline.passed:
        keys, parents = stack.pop()
        while stack and len(keys) < boxes.batch:
            keys, parents = map(np.concatenate, zip((keys, parents), stack.pop(), strict=True))
        halves = boxes.halved(parents[record.is_open_to(keys)])
        keys, narrowed = boxes.judged(halves, record.key[0])
        hopeful = record.is_open_to(keys)
        is_point = (halves[hopeful, 0] == halves[hopeful, 1]).all(axis=1)
        for point in hopeful[is_point][-2:]:
            record.offer(halves[point, 0], keys[point])
        rest = hopeful[~is_point]
        batches = (rest[first : first + boxes.batch] for first in range(0, len(rest), boxes.batch))
        stack += [(keys[batch], narrowed[batch]) for batch in batches]
    return max(record.key[0], *(keys[:, 0].max() for keys, _ in stack)) if stack else None
