"""A simulation study's loop: build a tiny election, elect, and go on to the next."""

from functools import partial

import numpy as np

from benchmarks.job import Job, Side, Work

VOTERS, CANDIDATES, SEATS = 12, 8, 3


def elections(count: int) -> list[list[list[int]]]:
    marks = np.random.default_rng(7).random((count, VOTERS, CANDIDATES)) < 0.35
    marks[:, :, 0] |= ~marks.any(axis=2)
    return [[np.flatnonzero(row).tolist() for row in election] for election in marks]


def ours(rule: str, count: int) -> Work:
    import consensus as cs

    function, drawn = getattr(cs, rule.replace("-", "_")), elections(count)

    def work(some: list = drawn) -> int:
        profiles = (cs.ApprovalProfile.from_sets(ballots, candidates=CANDIDATES) for ballots in some)
        return sum(len(function(profile, seats=SEATS).committee) for profile in profiles)

    work(elections(3000))  # so that numba is loaded
    return work


def abcvoting(rule: str, algorithm: str, count: int) -> Work:
    from abcvoting import abcrules
    from abcvoting.preferences import Profile

    drawn = elections(count)

    def elect(ballots: list) -> int:
        profile = Profile(CANDIDATES)
        profile.add_voters(ballots)
        return len(abcrules.compute(rule, profile, SEATS, algorithm=algorithm, resolute=True)[0])

    return lambda: sum(map(elect, drawn))


JOBS = [
    Job(
        f"{rule}, {count:,} elections of {VOTERS} × {CANDIDATES}",
        Side(partial(ours, rule, count), once=True),
        Side(partial(abcvoting, theirs, algorithm, count), "abcvoting", once=True),
        times=1 if rule in ("av", "seq-pav", "seq-phragmen") else 2,  # there, a call is mostly fixed costs
    )
    for rule, theirs, algorithm, count in [
        ("av", "av", "standard", 10_000),
        ("seq-pav", "seqpav", "standard", 10_000),
        ("seq-phragmen", "seqphragmen", "float-fractions", 10_000),
        ("equal-shares", "equal-shares", "float-fractions", 10_000),
        ("pav", "pav", "branch-and-bound", 10_000),
        ("minimax-av", "minimaxav", "brute-force", 1000),
        ("monroe", "monroe", "brute-force", 300),
    ]
]
