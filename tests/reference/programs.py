"""The textbook integer programs, stated with PuLP and solved by HiGHS."""

import itertools

import pulp


def _solve(problem):
    problem.solve(pulp.HiGHS(msg=False, gapRel=0))


def least_disagreement(pairs):
    """A variable for each pair and two rows for each triangle."""
    size, problem = len(pairs), pulp.LpProblem("kemeny", pulp.LpMinimize)
    above = {
        (a, b): problem.add_variable(f"x{a}_{b}", 0, 1, "Integer")
        for a, b in itertools.combinations(range(size), 2)
    }
    problem += pulp.lpSum((pairs[b][a] - pairs[a][b]) * x for (a, b), x in above.items())
    for a, b, c in itertools.combinations(range(size), 3):
        problem += above[a, b] + above[b, c] - above[a, c] <= 1
        problem += above[a, b] + above[b, c] - above[a, c] >= 0
    _solve(problem)
    return sum(pairs[b][a] if x.value() > 0.5 else pairs[a][b] for (a, b), x in above.items())


def best_pav_committee(size, ballots, seats, quotas=()):
    """`ballots` maps each ballot to its weight, and a quota is (members, least, most)."""
    problem = pulp.LpProblem("pav", pulp.LpMaximize)
    elected = [problem.add_variable(f"c{c}", 0, 1, "Integer") for c in range(size)]
    problem += pulp.lpSum(elected) == seats
    score = []
    for number, (ballot, weight) in enumerate(ballots.items()):
        served = [problem.add_variable(f"s{number}_{j}", 0, 1) for j in range(min(len(ballot), seats))]
        if served:
            problem += pulp.lpSum(served) <= pulp.lpSum(elected[c] for c in ballot)
        score += [weight / j * share for j, share in enumerate(served, 1)]
    problem += pulp.lpSum(score)
    for members, least, most in quotas:
        problem += pulp.lpSum(elected[c] for c in members) >= least
        problem += pulp.lpSum(elected[c] for c in members) <= most
    _solve(problem)
    return [c for c in range(size) if elected[c].value() > 0.5]
