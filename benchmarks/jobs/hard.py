"""Committees that are hard to prove or to count, and time limits on a very large election."""

import time
from functools import partial

import numpy as np

from benchmarks.inputs import LODZ, clustered_approvals
from benchmarks.job import Job, Side, Work, corpus, fresh

LIMIT = 5  # seconds, for the very large election


def uniform(voters: int = 1000, candidates: int = 100):
    import consensus as cs

    return cs.ApprovalProfile.from_matrix(np.random.default_rng(0).random((voters, candidates)) < 0.1)


def lodz():
    import consensus as cs

    return cs.read(corpus(LODZ))


def staked(voters: int = 22_500, candidates: int = 1000):
    """Like a proof-of-stake network: up to 16 nominations, often of one operator, and stakes past int64."""
    import consensus as cs

    random = np.random.default_rng(0)
    operators = np.sort(random.integers(candidates // 3, size=candidates))
    fame = random.lognormal(0, 1.2, candidates)
    ballots = []
    for length in random.choice([1, 2, 4, 8, 16], voters, p=[0.2, 0.1, 0.1, 0.1, 0.5]):
        picks = random.choice(candidates, length, replace=False, p=fame / fame.sum())
        if random.random() < 0.3:
            picks = np.flatnonzero(operators == operators[picks[0]])
        ballots.append(picks.tolist())
    stakes = [int(stake) for stake in random.lognormal(31, 2.5, voters)]
    return cs.ApprovalProfile.from_sets(ballots, weights=stakes, candidates=candidates)


def gap(rule: str, election, seats: int, time_limit: float) -> Work:
    """The answer is the share by which the bound exceeds the score."""
    import consensus as cs

    profile = election()
    cs.elect(profile, rule, seats=seats, time_limit=0.5)

    def work() -> float:
        result = cs.elect(fresh(profile), rule, seats=seats, time_limit=time_limit)
        return round(float(result.bound / result.score - 1), 4)

    return work


def maximin_support(seats: int) -> Work:
    import consensus as cs

    profile = staked()
    cs.maximin_support(profile, seats=30)
    return lambda: len(cs.maximin_support(fresh(profile), seats=seats, time_limit=None).loads)


def overrun(rule: str) -> Work:
    """The answer is the seconds past the limit, before any evidence is read."""
    import consensus as cs

    profile = cs.ApprovalProfile.from_sets(clustered_approvals(300_000, 1500), candidates=1500)
    cs.elect(uniform(), rule, seats=10, time_limit=0.5)

    def work() -> float:
        start = time.monotonic()
        cs.elect(fresh(profile), rule, seats=300, time_limit=LIMIT)
        return round(max(0, time.monotonic() - start - LIMIT), 2)

    return work


JOBS = [
    *(
        Job(
            f"Hard: {name}",
            Side(partial(gap, rule, election, seats, time_limit), once=True),
            accept=(f"a gap of at most {most} in {time_limit} s", most.__ge__),
        )
        for name, rule, election, seats, time_limit, most in [
            ("PAV, 1,000 × 100 uniform, 10 seats", "pav", uniform, 10, 2, 0.0),
            ("PAV, 1,000 × 100 uniform, 12 seats", "pav", uniform, 12, 30, 0.0),
            ("CC, 1,000 × 100 uniform, 10 seats", "cc", uniform, 10, 8, 0.1),
            ("Monroe, Łódź, 20 seats", "monroe", lodz, 20, 30, 0.005),
        ]
    ),
    Job(
        "Hard: maximin support and its loads, 22,500 stakes × 1,000, 300 seats",
        Side(partial(maximin_support, 300), once=True),
        seconds=10,
    ),
    *(
        Job(
            f"Hard: a {LIMIT} s limit on {rule}, 300,000 × 1,500, 300 seats",
            Side(partial(overrun, rule), once=True),
            accept=("at most 1 s over", (1.0).__ge__),
        )
        for rule in ("pav", "monroe", "max-phragmen", "leximax-phragmen", "var-phragmen")
    ),
]
