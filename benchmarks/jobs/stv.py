from functools import partial

import numpy as np

from benchmarks.inputs import MEATH, noisy_orders, preflib_orders
from benchmarks.job import Job, Side, Work, corpus, fresh

LARGE = "generated"


def _ballots(source: str) -> tuple[int, list]:
    return (
        (50, [(1, order) for order in noisy_orders(10**6, 50).tolist()])
        if source == LARGE
        else preflib_orders(source)
    )


def ours(rule: str, source: str, seats: int) -> Work:
    import consensus as cs

    if source == LARGE:
        profile = cs.RankedProfile.from_orders(noisy_orders(10**6, 50))
    else:
        size, ballots = _ballots(source)
        profile = cs.RankedProfile.from_orders({tuple(order): n for n, order in ballots}, candidates=size)
    return lambda: list(map(int, cs.elect(fresh(profile), rule, seats=seats).committee))


def votekit(source: str, seats: int) -> Work:
    from votekit import RankBallot, RankProfile
    from votekit.elections import FastSTV

    size, ballots = _ballots(source)
    papers = [RankBallot(ranking=[{str(c)} for c in order], weight=weight) for weight, order in ballots]
    profile = RankProfile(ballots=papers, candidates=[str(c) for c in range(size)])
    return lambda: sorted(int(c) for tier in FastSTV(profile, n_seats=seats).get_elected() for c in tier)


def pyrankvote(source: str, seats: int) -> Work:
    from pyrankvote import Ballot, Candidate, single_transferable_vote

    size, ballots = _ballots(source)
    candidates = [Candidate(str(c)) for c in range(size)]
    papers = [Ballot([candidates[c] for c in order]) for weight, order in ballots for _ in range(weight)]
    return lambda: sorted(
        int(c.name) for c in single_transferable_vote(candidates, papers, seats).get_winners()
    )


def read_meath() -> Work:
    import consensus as cs

    return lambda: cs.read(corpus(MEATH)).voters


def psc_in_meath() -> Work:
    import consensus as cs

    profile = cs.read(corpus(MEATH))
    committee = cs.scottish_stv(profile, seats=5).committee
    return lambda: cs.check_psc(fresh(profile), committee).holds


def senate_like(voters: int = 4_800_000, size: int = 150):
    """Parties of five, of very unequal support. A voter follows one to three lists, as above the line.

    Half of the voters change some of their first six choices, so that 1.7 million ballots are distinct.
    """
    from consensus import RankedProfile
    from consensus.profile.ballots import Cast
    from consensus.profile.weights import exact_weights

    rng, parties = np.random.default_rng(0), size // 5
    support = 1 / np.arange(1, parties + 1) ** 1.3
    lists = rng.choice(parties, (voters, 3), p=support / support.sum()).astype(np.uint8)
    orders = (5 * lists[:, :, None] + np.arange(5, dtype=np.uint8)).reshape(voters, 15)
    for column in range(6):
        swaps = np.flatnonzero(rng.random(voters) < 0.12)
        orders[swaps, column] = rng.integers(0, size, len(swaps))
    lengths = rng.choice(np.array([6, 12, 15], np.uint8), voters)
    cast = Cast(np.r_[0, np.cumsum(lengths, dtype=np.int64)], orders[np.arange(15) < lengths[:, None]])
    return RankedProfile.from_cast([f"c{c}" for c in range(size)], cast, exact_weights(None, voters))


def nationwide(rule: str) -> Work:
    import consensus as cs

    profile, seats = senate_like(), 1 if rule == "irv" else 12
    return lambda: len(cs.elect(fresh(profile), rule, seats=seats).stages)


def crowded(view: str) -> Work:
    """Reading and counting 3,000 candidates, and then any view of the count."""
    import consensus as cs
    from consensus import report

    orders = noisy_orders(9, 3000)

    def work() -> None:
        result = cs.elect(cs.RankedProfile.from_orders(orders), "stv", seats=3)
        if view:
            getattr(report, view)(result)

    return work


JOBS = [
    *(
        Job(
            f"{rule}, 4,800,000 × 150",
            Side(partial(nationwide, rule)),
            Side(partial(nationwide, "scottish-stv"), label="our Scottish STV"),
            times=1 / 1.5,
            megabytes=1000,
        )
        for rule in ("irv", "us-stv", "ers97-stv", "senate-stv", "wigm-stv")
    ),
    *(
        Job(
            f"STV as {name}, 9 × 3,000",
            Side(partial(crowded, view)),
            Side(partial(crowded, ""), label="the count"),
            0.5,
        )
        for name, view in [("text", "as_text"), ("a page", "as_html")]
    ),
    Job("PSC, Meath", Side(psc_in_meath), Side(read_meath, label="reading it"), 1 / 20),
    Job(
        "Scottish STV, Meath (64,081 ballots)",
        Side(partial(ours, "stv", MEATH, 5)),
        Side(partial(votekit, MEATH, 5), "VoteKit"),
        times=20,
        same_answer=True,
    ),
    Job(
        "Scottish STV, 1,000,000 × 50",
        Side(partial(ours, "stv", LARGE, 5)),
        Side(partial(pyrankvote, LARGE, 5), "pyrankvote"),
        times=10,
        same_answer=True,
    ),
    *(
        Job(
            f"{title}, {name}",
            Side(partial(ours, rule, source, 5)),
            Side(partial(ours, "stv", source, 5), label="our STV"),
            times,
        )
        for title, rule, times in [("EAR", "ear", 0.1), ("Meek", "meek-stv", 0.2)]
        for name, source in [("Meath", MEATH), ("1,000,000 × 50", LARGE)]
    ),
]
