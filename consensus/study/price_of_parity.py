"""What fairness costs: a rule's disagreement at each parity limit, from none down to the least."""

import dataclasses
import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.notes import Note, counted, figure
from consensus.core.options import option
from consensus.core.progress import Progress, report
from consensus.groups.cells import Protected
from consensus.request import Constraints, TiePolicy
from consensus.results import Ranking
from consensus.results.studies import Frontier, Point
from consensus.run.rankings import run_ranking

_MOST_STEPS = 12
_ROUND_STEPS = [Fraction(digit, 10**power) for power in range(12, 0, -1) for digit in (1, 2, 5)]


def frontier(result: Ranking, *, time_limit: float | None = DEFAULT_TIME_LIMIT) -> Frontier:
    """The result's rule with no limit, at round limits that bind, and at the least that can be met.

    Each limit holds for all the attributes that the result is measured by, and for their cells.

    Args:
        result: A ranking of candidates who have attributes.
        time_limit: The seconds that all the searches share.

    >>> votes = RankedProfile.from_orders(["A B C D".split()]).with_attributes({"team": "XXYY"})
    >>> [(float(point.spread), point.result.disagreement) for point in frontier(cs.rank(votes)).points]
    [(1.0, 0), (0.5, 1), (0.0, 2)]
    """
    measured = list(result.fairness.fpr) if result.fairness else None
    protected = Protected.of(result.profile, measured)
    policy = TiePolicy(result.request.ties.tie_break)

    def rank(limit: Fraction | str | None, seconds: float) -> Ranking:
        constraints = Constraints.of(parity=limit, protect=protected.attributes)
        request = dataclasses.replace(result.request, constraints=constraints, ties=policy)
        return run_ranking(result.profile, request.within(seconds))

    with Deadline(time_limit) as deadline:
        unlimited = (
            result if result.request.constraints.parity is None else rank(None, deadline.seconds_left / 4)
        )
        plain = Point(None, unlimited.with_fairness(protected.measure(unlimited.order)))
        fairest = rank("min", deadline.seconds_left / 4)
        assert fairest.fairness is not None
        least = Point(fairest.fairness.parity, fairest)
        points, missed = [plain], 0
        if least.spread < plain.spread:
            between, missed = _descend(rank, _round_limits(plain.spread, least.spread), least, deadline)
            points += [*between, least]
    notes = [note for note in fairest.remarks if note not in result.remarks]
    if missed:
        notes.append(
            Note(
                "limits-missed", f"Time ran out at {counted(missed, 'limit')} (raise {option('time_limit')})."
            )
        )
    return Frontier(
        profile=result.profile,
        recorded={"time_limit": time_limit},
        remarks=tuple(notes),
        points=tuple(_best_known(points)),
    )


def _round_limits(loosest: Fraction, tightest: Fraction) -> list[Fraction]:
    """Round numbers strictly between two limits, falling."""
    step = next(step for step in _ROUND_STEPS if loosest - tightest <= _MOST_STEPS * step)
    return [step * n for n in range(math.ceil(loosest / step) - 1, math.floor(tightest / step), -1)]


def _descend(
    rank: Callable[[Fraction, float], Ranking], limits: list[Fraction], least: Point, deadline: Deadline
) -> tuple[list[Point], int]:
    """A point for each limit that the last one breaks, and how many limits got none in time."""
    points, missed = list[Point](), 0
    for number, limit in enumerate(limits):
        if points and points[-1].spread <= limit:
            continue
        report(Progress(f"Meeting a limit of {figure(limit)}"))
        try:
            point = Point(limit, rank(limit, deadline.seconds_left / (len(limits) - number)))
        except OutOfTimeError:
            missed += 1
            continue
        if point.result.ranking == least.result.ranking:
            break
        points.append(point)
    return points, missed


def _best_known(points: list[Point]) -> Iterator[Point]:
    """A repair, or a search that stopped early, takes any better ranking that is known to meet its limit."""
    for point in points:
        rivals = [other.result for other in points if point.limit is None or other.spread <= point.limit]
        best = min([point.result, *rivals], key=lambda result: result.disagreement)
        improvable = point.limit is not None or point.result.status == "bounded"
        if improvable and best.disagreement < point.result.disagreement:
            proof = point.result.proof
            if proof is not None:
                proof = proof._replace(score=best.disagreement, finished=best.disagreement == proof.bound)
            point = point._replace(result=dataclasses.replace(best, proof=proof))
        yield point
