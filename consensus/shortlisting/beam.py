"""A good lawful list, found fast: place by place, keep the best few prefixes."""

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.numbers import Ints
from consensus.shortlisting.contenders import Contenders

_EXTENSIONS = 600  # tried at each place; fewer would save little of numpy's overhead


def beam_search(contenders: Contenders, deadline: Deadline) -> Ints | None:
    """None if every prefix that was kept comes to a dead end, or time runs out."""
    kinds, k = len(contenders.sizes), contenders.k
    weights, least, most = _rows(contenders)
    widths = [len(each.groups) for each in contenders.bounds]
    of_quota = np.repeat(np.eye(len(widths)), widths, axis=0)
    supply = np.outer(np.arange(max(widths) + 1), [each.scale for each in contenders.bounds])
    queue, starts = np.concatenate(contenders.members), np.cumsum(contenders.sizes) - contenders.sizes
    marks = np.random.default_rng(0).integers(2**62 // k, size=kinds)  # their sum tells counts apart
    counts, held = np.zeros((1, kinds), np.int64), np.zeros((1, weights.shape[1]), np.int64)
    values, steps = np.zeros(1), []
    for place in range(k):
        after = held[:, None] + weights
        fits = ((least[place] <= after) & (after <= most[place])).all(axis=2) & (counts < contenders.sizes)
        parents, added = np.nonzero(fits)
        # A place serves one group of a quota, and several may soon be due at once.
        owed = np.maximum(0, least[place : place + len(supply), None] - after[parents, added]) @ of_quota
        in_time = (owed <= supply[: len(owed), None]).all(axis=(0, 2))
        parents, added = parents[in_time], added[in_time]
        if not len(parents) or deadline.passed:
            return None
        newcomers = queue[starts[added] + counts[parents, added]]
        values = values[parents] + contenders.worth[place] * contenders.points[newcomers]
        best = np.argsort(-values, kind="stable")
        firsts = np.unique(((counts @ marks)[parents] + marks[added])[best], return_index=True)[1]
        kept = best[np.sort(firsts)[: 1 + _EXTENSIONS // kinds]]
        parents, added, values = parents[kept], added[kept], values[kept]
        counts, held = counts[parents] + (added[:, None] == np.arange(kinds)), after[parents, added]
        steps.append((parents, newcomers[kept]))
    listed, prefix = np.empty(k, np.int64), 0
    for place, (parents, newcomers) in reversed(list(enumerate(steps))):
        listed[place], prefix = newcomers[prefix], parents[prefix]
    return listed


def _rows(contenders: Contenders) -> tuple[Ints, Ints, Ints]:
    """Each group's weights by kind, and its limits by place, which allow for those of later places."""
    columns = []
    for each in contenders.bounds:
        full = np.arange(1, contenders.k + 1) * each.scale
        least, most = np.zeros_like(full), full.copy()
        least[each.lengths - 1], most[each.lengths - 1] = each.least, each.ceiling
        least = np.maximum.accumulate((least - full)[::-1])[::-1] + full
        most = np.minimum.accumulate(most[::-1])[::-1]
        limits = (np.repeat(limit[:, None], len(each.groups), axis=1) for limit in (least, most))
        columns.append((each.weights(contenders.examples), *limits))
    weights, least, most = map(np.hstack, zip(*columns, strict=True))
    return weights, least, most
