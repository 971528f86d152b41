"""A simulation study in one call. The peers take a tenth or a hundredth of the elections, one at a time."""

from functools import partial

import numpy as np

from benchmarks.inputs import noisy_orders
from benchmarks.job import Job, Side, Work
from benchmarks.jobs import tiny_committees, tiny_rankings
from benchmarks.jobs.memory import traced_peak

SEATS = tiny_committees.SEATS


def marks(count: int) -> np.ndarray:
    drawn = (
        np.random.default_rng(7).random((count, tiny_committees.VOTERS, tiny_committees.CANDIDATES)) < 0.35
    )
    drawn[:, :, 0] |= ~drawn.any(axis=2)
    return drawn


def orders(count: int) -> np.ndarray:
    voters, size = tiny_rankings.VOTERS, tiny_rankings.CANDIDATES
    return noisy_orders(count * voters, size).astype(np.int8).reshape(count, voters, size)


def elect(rule: str, count: int, as_lists: bool = False) -> Work:
    from consensus import batch

    drawn = marks(count).tolist() if as_lists else marks(count)
    return lambda: len(batch.elect(drawn, rule, seats=SEATS).committees)


def rank(rule: str, count: int) -> Work:
    from consensus import batch

    drawn = orders(count)
    if rule == "irv":
        return lambda: len(batch.elect(drawn, rule, seats=1).committees)
    return lambda: len(batch.rank(drawn, rule).rankings)


def check(axiom: str, count: int) -> Work:
    from consensus import batch

    drawn = marks(count)
    committees = batch.elect(drawn, "av", seats=SEATS).committees
    return lambda: round(float(batch.check(drawn, committees, axiom).holds.mean()), 4)


def peaks() -> Work:
    count = 200_000
    works = [(elect(rule, count), marks(count).nbytes) for rule in ("av", "pav", "equal-shares")]
    works += [(rank(rule, count), orders(count).nbytes) for rule in ("schulze", "kemeny")]
    return lambda: [round(traced_peak(work) / size, 1) for work, size in works]


_APPROVAL = [
    ("av", "av", "standard", 10_000),
    ("seq-pav", "seqpav", "standard", 10_000),
    ("seq-phragmen", "seqphragmen", "float-fractions", 10_000),
    ("equal-shares", "equal-shares", "float-fractions", 10_000),
    ("pav", "pav", "branch-and-bound", 1000),
]
JOBS = [
    *(
        Job(
            f"{rule}, {factor * count:,} elections {source}",
            Side(partial(elect, rule, factor * count, factor == 10)),
            Side(
                partial(tiny_committees.abcvoting, theirs, how, count),
                "abcvoting",
                f"only {count:,}",
                once=True,
            ),
            times=1,
        )
        for source, factor in (("from an array", 100), ("from lists", 10))
        for rule, theirs, how, count in _APPROVAL
    ),
    *(
        Job(
            f"{rule}, 1,000,000 elections from an array",
            Side(partial(rank, rule, 1_000_000)),
            Side(partial(tiny_rankings.pref_voting, theirs), "pref_voting", "only 10,000", once=True),
            times=1,
        )
        for rule, theirs in [
            ("borda", "borda"),
            ("copeland", "copeland"),
            ("schulze", "schulze"),
            ("kemeny", "kemeny"),
            ("irv", "instant_runoff_tb"),
        ]
    ),
    *(
        Job(f"{axiom}, 1,000,000 elections", Side(partial(check, axiom, 1_000_000)))
        for axiom in ("jr", "ejr+")
    ),
    Job(
        "Memory of a batch",
        Side(peaks, once=True),
        accept=("3× the array, [av, pav, equal-shares, schulze, kemeny]", lambda shares: max(shares) <= 3),
    ),
]
