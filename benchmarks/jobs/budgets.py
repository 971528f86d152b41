"""Participatory budgets on a large city's real vote, and their engines on a thousand seats."""

import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.inputs import LODZ
from benchmarks.job import Job, Side, Work, corpus, fresh

COUNTS_OF_ADD1 = 8  # the whole of our Add1 must be this many times as fast as one of the peer's counts


def _id_by_name(profile) -> dict[str, str]:
    """The peer knows projects by their ids, which are in the order of the file."""
    lines = corpus(LODZ).read_text("utf-8").splitlines()
    rows = lines[lines.index("PROJECTS") + 2 : lines.index("VOTES")]
    return dict(zip(profile.candidates, (row.partition(";")[0] for row in rows), strict=True))


def ours(rule: str, **options: object) -> Work:
    """The peer knows no threshold of votes. The payments are read, since they are worked out only then."""
    import consensus as cs

    profile = cs.read(corpus(LODZ))
    ids = _id_by_name(profile)

    def work() -> list[str]:
        result = cs.fund(fresh(profile), rule, least_votes=0, **options)
        dict(result.payments or {})
        return sorted(ids[name] for name in result.funded)

    return work


def pabutools(rule: str) -> Work:
    """Equal ballots are merged first, off the clock, which is the peer's quickest way."""
    from pabutools import rules
    from pabutools.election import Cost_Sat, parse_pabulib

    instance, profile = parse_pabulib(str(corpus(LODZ)))
    merged = profile.as_multiprofile()
    count = {
        "greedy": partial(rules.greedy_utilitarian_welfare, sat_class=Cost_Sat),
        "equal-shares": partial(rules.method_of_equal_shares, sat_class=Cost_Sat),
        "phragmen": rules.sequential_phragmen,
        "max-welfare": partial(rules.max_additive_utilitarian_welfare, sat_class=Cost_Sat),
    }[rule]
    return lambda: sorted(project.name for project in count(instance, merged))


def large_city() -> Work:
    """Made up, at the size of Warsaw's vote: 90,000 voters, who each approve up to 10 of 120 projects."""
    import consensus as cs

    random = np.random.default_rng(0)
    appeal = random.lognormal(0, 0.8, 120)
    picks = random.choice(120, (90_000, 10), p=appeal / appeal.sum())
    ballots = [
        set(row[:length]) for row, length in zip(picks.tolist(), random.integers(4, 11, 90_000), strict=True)
    ]
    costs = (100 * random.lognormal(9, 1.1, 120).round()).astype(int).tolist()
    profile = cs.ApprovalProfile.from_sets(ballots, candidates=120).with_attributes({"cost": costs})
    return lambda: len(dict(cs.fund(fresh(profile), budget=30_000_000).payments))


def memory() -> Work:
    import consensus as cs

    profile = cs.read(corpus(LODZ))
    size = profile.counts.nbytes + sum(array.nbytes for array in profile.ballots)
    for _ in range(3):  # so that numba is loaded
        dict(cs.fund(fresh(profile), "equal-shares").payments)

    def work() -> float:
        tracemalloc.start()
        dict(cs.fund(fresh(profile), "equal-shares").payments)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return round(peak / size, 1)

    return work


def thousand_seats(*words: str) -> Work:
    """A whole command on 50,000 ballots over 2,000 candidates."""
    import consensus as cs

    folder = tempfile.TemporaryDirectory()
    ballots = np.random.default_rng(0).integers(0, 2000, (50_000, 16))
    cs.write(cs.ApprovalProfile.from_sets(ballots, candidates=2000), Path(folder.name, "votes.cat"))
    command = [sys.executable, "-m", "consensus", *words, "votes.cat"]
    return lambda: subprocess.run(command, cwd=folder.name, capture_output=True, check=True).returncode


def _peer(rule: str, label: str = "") -> Side:
    return Side(partial(pabutools, rule), "pabutools", label, once=True, cap=300)


JOBS = [
    Job(
        "Budget: equal shares with all of Add1, Łódź",
        Side(partial(ours, "equal-shares")),
        _peer("equal-shares", "pabutools, one count"),
        times=COUNTS_OF_ADD1,
        seconds=0.26,
    ),
    Job("Budget: equal shares with all of Add1, 90,000 × 120", Side(large_city), seconds=1),
    Job(
        "Budget: equal shares, one count, Łódź",
        Side(partial(ours, "equal-shares", completion="none")),
        _peer("equal-shares"),
        times=100,
        same_answer=True,
    ),
    *(
        Job(f"Budget: {rule}, Łódź", Side(partial(ours, rule)), _peer(rule), times=100, same_answer=True)
        for rule in ("greedy", "phragmen", "max-welfare")
    ),
    Job(
        "Budget: memory of Add1", Side(memory, once=True), accept=("3× the profile", lambda times: times <= 3)
    ),
    Job(
        "seq-Phragmén, 50,000 × 2,000, 1,000 seats, whole command",
        Side(partial(thousand_seats, "elect", "-k", "1000", "--rule", "seq-phragmen")),
        Side(partial(thousand_seats, "info"), label="reading it"),
        times=0.5,
    ),
]
