"""A good first committee where the seats are many, and swaps alone would take too long to reach one."""

import heapq
from collections.abc import Callable, Sequence

from consensus.core.deadline import Deadline
from consensus.core.numbers import Floats, Ints


def greedy_order(
    approvers: Sequence[Ints], values: Floats, serve: Callable[[Ints], None], seats: int, deadline: Deadline
) -> list[int]:
    """All the candidates. The first `seats`, or as many as time allows, are chosen one at a time.

    Each is whoever's approvers have the most `values`. `serve` then lowers the values of those ballots.
    Sums only fall, so only the highest need be brought up to date (after Minoux, 1978).
    """
    waiting = [(-float(values[ballots].sum()), candidate) for candidate, ballots in enumerate(approvers)]
    heapq.heapify(waiting)
    order: list[int] = []
    while len(order) < seats and not deadline.passed:
        _, candidate = waiting[0]
        entry = (-float(values[approvers[candidate]].sum()), candidate)
        if entry == waiting[0]:
            heapq.heappop(waiting)
            serve(approvers[candidate])
            order.append(candidate)
        else:
            heapq.heapreplace(waiting, entry)
    return order + [candidate for _, candidate in sorted(waiting)]
