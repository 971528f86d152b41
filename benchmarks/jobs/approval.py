from collections import Counter
from functools import partial

from benchmarks.inputs import LODZ, clustered_approvals, pabulib_votes, preflib_orders
from benchmarks.job import Job, Side, Work, corpus, fresh

FRENCH, LARGE = "approval/00026-00000003.cat", "generated"


def votes(source: str) -> tuple[int, Counter]:
    if source == LARGE:
        return 1000, Counter(map(tuple, clustered_approvals(100_000, 1000)))
    if source.endswith(".pb"):
        return pabulib_votes(source)
    size, ballots = preflib_orders(source)
    return size, Counter(tuple(sorted(approved)) for weight, approved in ballots for _ in range(weight))


def our_profile(source: str):
    import consensus as cs

    size, counts = votes(source)
    return cs.ApprovalProfile.from_sets(counts, candidates=size)


def abcvoting_profile(source: str, *, merged: bool = True):
    from abcvoting.preferences import Profile, Voter

    size, counts = votes(source)
    profile = Profile(size)
    profile.add_voters([Voter(b, weight=n) for b, n in counts.items()] if merged else list(counts.elements()))
    return profile


def elect(rule: str, source: str, seats: int) -> Work:
    import consensus as cs

    profile = our_profile(source)
    return lambda: list(map(int, cs.elect(fresh(profile), rule, seats=seats).committee))


def abcvoting(rule: str, algorithm: str, source: str, seats: int) -> Work:
    from abcvoting import abcrules

    profile = abcvoting_profile(source)
    return lambda: sorted(abcrules.compute(rule, profile, seats, algorithm=algorithm, resolute=True)[0])


def plain_program(source: str, seats: int) -> Work:
    from tests.reference.programs import best_pav_committee

    return partial(best_pav_committee, *votes(source), seats)


def pabutools(source: str, seats: int) -> Work:
    from pabutools.election import ApprovalBallot, ApprovalProfile, Instance, Project
    from pabutools.rules import sequential_phragmen

    size, counts = votes(source)
    projects = [Project(f"{number:04}", 1) for number in range(size)]
    ballots = [ApprovalBallot(projects[number] for number in ballot) for ballot in counts.elements()]
    instance, profile = Instance(projects, budget_limit=seats), ApprovalProfile(ballots).as_multiprofile()
    return lambda: sorted(int(project.name) for project in sequential_phragmen(instance, profile))


def _most_approved(source: str, seats: int) -> list[int]:
    support = Counter(candidate for ballot in votes(source)[1].elements() for candidate in ballot)
    return [candidate for candidate, _ in support.most_common(seats)]


def check(tester: str, source: str, seats: int) -> Work:
    import consensus as cs

    profile, committee = our_profile(source), _most_approved(source, seats)
    return lambda: getattr(cs, f"check_{tester.lower()}")(fresh(profile), committee).holds


def abcvoting_check(tester: str, source: str, seats: int) -> Work:
    from abcvoting import properties

    options = {"algorithm": "brute-force"} if tester in ("EJR", "PJR") else {}
    profile, committee = abcvoting_profile(source, merged=False), _most_approved(source, seats)
    return lambda: getattr(properties, f"check_{tester}")(profile, committee, **options)


def read_lodz() -> Work:
    import consensus as cs

    path = corpus(LODZ)
    return lambda: cs.read(path).voters


def pabutools_read() -> Work:
    from pabutools.election import parse_pabulib

    path = str(corpus(LODZ))
    return lambda: len(parse_pabulib(path)[1])


def _job(name: str, ours: partial, against: Side, times: float | None) -> Job:
    return Job(name, Side(ours), against, times, same_answer=True)


JOBS = [
    _job(
        "PAV, Łódź, 20 seats",
        partial(elect, "pav", LODZ, 20),
        Side(partial(abcvoting, "pav", "pulp-highs", LODZ, 20), "abcvoting"),
        200,
    ),
    _job(
        "PAV, Toulouse, 20 seats",
        partial(elect, "pav", "approval/France_Toulouse_2022.pb", 20),
        Side(partial(plain_program, "approval/France_Toulouse_2022.pb", 20), "highspy", "plain PuLP program"),
        None,
    ),
    _job(
        "seq-Phragmén, Łódź, 20 seats",
        partial(elect, "seq-phragmen", LODZ, 20),
        Side(partial(pabutools, LODZ, 20), "pabutools"),
        500,
    ),
    _job(
        "seq-Phragmén, 100,000 × 1,000, 100 seats",
        partial(elect, "seq-phragmen", LARGE, 100),
        Side(partial(abcvoting, "seqphragmen", "float-fractions", LARGE, 100), "abcvoting", cap=30),
        500,
    ),
    *(
        _job(
            f"{tester.replace('_plus', '+')}, {name}",
            partial(check, tester, source, seats),
            Side(partial(abcvoting_check, tester, source, seats), "abcvoting", cap=30),
            100,
        )
        for name, source, seats, testers in [
            ("Łódź", LODZ, 20, ("JR", "EJR_plus")),
            ("476 voters", FRENCH, 5, ("EJR", "PJR")),
        ]
        for tester in testers
    ),
    _job("Read Łódź", partial(read_lodz), Side(pabutools_read, "pabutools"), 10),
]
