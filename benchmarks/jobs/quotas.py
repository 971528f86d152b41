from functools import partial

import numpy as np

from benchmarks.inputs import LODZ, clustered_approvals, noisy_orders
from benchmarks.job import Job, Side, Work, fresh
from benchmarks.jobs.approval import our_profile, votes
from benchmarks.jobs.memory import traced_peak


def uneven_groups(size: int, seats: int, values: tuple[int, ...], seed: int = 7) -> tuple[dict, list]:
    """Attributes whose groups differ in size, and (attribute, value, least, most) for even seats."""
    rng, columns, bounds = np.random.default_rng(seed), {}, []
    for number, count in enumerate(values):
        odds = np.arange(1, count + 1)
        columns[f"a{number}"] = rng.choice(count, size, p=odds / odds.sum()).tolist()
        bounds += [(f"a{number}", value, seats // count, -(-seats // count)) for value in range(count)]
    return columns, bounds


def _with_quotas(profile, seats: int, values: tuple[int, ...]):
    import consensus as cs

    columns, bounds = uneven_groups(len(profile.candidates), seats, values)
    return profile.with_attributes(columns), [
        cs.Quota({name: value}, *limits) for name, value, *limits in bounds
    ]


def pav(require: str | None = None) -> Work:
    import consensus as cs

    profile, quotas = _with_quotas(our_profile(LODZ), 20, (2, 3, 4))
    elect = partial(cs.elect, require=require) if require else cs.pav
    return lambda: list(map(int, elect(fresh(profile), seats=20, quotas=quotas).committee))


def plain_program() -> Work:
    from tests.reference.programs import best_pav_committee

    size, ballots = votes(LODZ)
    columns, bounds = uneven_groups(size, 20, (2, 3, 4))
    rows = [
        ([c for c in range(size) if columns[name][c] == value], *limits) for name, value, *limits in bounds
    ]
    return partial(best_pav_committee, size, ballots, 20, rows)


def count(rule: str, *, with_quotas: bool = True) -> Work:
    import consensus as cs

    if rule == "scottish_stv":
        profile = cs.RankedProfile.from_orders(noisy_orders(50_000, 200)[:, :30], candidates=200)
    else:
        profile = cs.ApprovalProfile.from_sets(clustered_approvals(50_000, 200), candidates=200)
    profile, quotas = _with_quotas(profile, 20, (2, 3, 4, 5, 6))
    return lambda: len(getattr(cs, rule)(fresh(profile), seats=20, quotas=quotas * with_quotas).committee)


def memory(rule: str) -> Work:
    with_quotas, without = count(rule), count(rule, with_quotas=False)
    return lambda: round(traced_peak(with_quotas) / traced_peak(without), 2)


JOBS = [
    Job(
        "PAV, Łódź, nine quotas",
        Side(pav),
        Side(plain_program, "highspy", "plain PuLP program", cap=300),
        times=100,
        same_answer=True,
    ),
    Job("PAV, Łódź, nine quotas and EJR+", Side(partial(pav, "ejr+")), seconds=10),
    *(
        job
        for rule in ("scottish_stv", "seq_phragmen")
        for job in [
            Job(f"{rule}, 50,000 × 200, 20 quotas", Side(partial(count, rule)), seconds=1),
            Job(
                f"Memory of {rule} with those quotas",
                Side(partial(memory, rule), once=True),
                accept=("within 2× that without", lambda times: times <= 2),
            ),
        ]
    ),
]
