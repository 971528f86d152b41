"""The shortlist rules and measures, straight from their definitions. Candidates are positions."""

import itertools
import math
import operator
from collections import Counter
from fractions import Fraction


def discount(place):
    return 1 / math.log2(place + 2)


def dcg(scores, order):
    return math.fsum(scores[c] * discount(place) for place, c in enumerate(order))


def by_merit(scores, favoured=None):
    return sorted(favoured or range(len(scores)), key=lambda c: -scores[c])


def meets(order, weights, sign, amount, top, every_prefix, outward=False):
    """One group's quota. `amount` is a count, or a Fraction of the places."""
    holds = {">=": operator.ge, "<=": operator.le, "==": operator.eq}[sign]
    for length in range(1 if every_prefix and isinstance(amount, Fraction) else top, top + 1):
        held, limit = sum(weights[c] for c in order[:length]), amount
        if isinstance(amount, Fraction):
            limit = amount * length
        if outward and length < top:
            if (sign != "<=" and held < math.floor(limit)) or (sign != ">=" and held > math.ceil(limit)):
                return False
        elif not holds(held, limit):
            return False
    return True


def detconstsort(scores, groups, shares, k, favoured=None):
    merit = by_merit(scores, favoured)
    waiting = {group: [c for c in merit if groups[c] == group] for group in shares}
    listed, deadline = [], {}
    length = 0
    while len(listed) < k:
        length += 1
        rising = [g for g, share in shares.items() if int(length * share) > int((length - 1) * share)]
        for newcomer in sorted((waiting[g].pop(0) for g in rising if waiting[g]), key=merit.index):
            place, deadline[newcomer] = len(listed), length
            while place and deadline[listed[place - 1]] > place:
                if merit.index(listed[place - 1]) < merit.index(newcomer):
                    break
                place -= 1
            listed.insert(place, newcomer)
            if len(listed) == k:
                break
    return listed


def binomial_cdf(count, draws, share):
    return sum(math.comb(draws, c) * share**c * (1 - share) ** (draws - c) for c in range(count + 1))


def minimums(k, share, alpha):
    return [
        next(count for count in itertools.count() if binomial_cdf(count, draws, share) >= alpha)
        for draws in range(1, k + 1)
    ]


def fail_probability(least, share):
    chances = {0: 1}
    for needed in least:
        after = Counter()
        for count, chance in chances.items():
            after[count] += chance * (1 - share)
            after[count + 1] += chance * share
        chances = {count: chance for count, chance in after.items() if count >= needed}
    return 1 - sum(chances.values())


def adjusted_minimums(k, share, alpha):
    """The strictest table that is safe. Tables change only at values of the distribution function."""
    steps = {binomial_cdf(count, draws, share) for draws in range(1, k + 1) for count in range(draws)}
    tables = (minimums(k, share, level) for level in sorted({alpha, *steps}, reverse=True) if level <= alpha)
    return next(table for table in tables if fail_probability(table, share) <= alpha)


def igf_ratio(scores, members, selected):
    accepted = [scores[c] for c in members if c in selected]
    rejected = [scores[c] for c in members if c not in selected]
    return min(1, Fraction(min(accepted), max(rejected))) if accepted and any(rejected) else 1


def igf_aggregated(scores, members, selected):
    def share(one):
        above = [c for c in members if scores[c] >= scores[one]]
        total = sum(scores[c] for c in above)
        return Fraction(sum(scores[c] for c in above if c in selected), total) if total else 1

    return min((share(c) for c in members if c in selected), default=1)


def divergence(shares, other):
    return sum(share * math.log(share / other[group]) for group, share in shares.items() if share)


def shares_of(groups):
    return {group: Fraction(count, len(groups)) for group, count in Counter(groups).items()}


def ndkl(groups, order):
    terms = [
        divergence(shares_of([groups[c] for c in order[: i + 1]]), shares_of(groups))
        for i in range(len(order))
    ]
    return dcg(terms, range(len(order))) / dcg([1] * len(order), range(len(order)))


def calibrated_value(scores, groups, shares, weight, listed):
    held = shares_of([groups[c] for c in listed])
    smoothed = {group: 0.99 * held.get(group, 0) + 0.01 * share for group, share in shares.items()}
    total = sum(scores[c] - min(scores) for c in listed) / (max(scores) - min(scores) or 1)
    return (1 - weight) * total - weight * divergence(shares, smoothed)


def best_placement(scores, groups, claims, k):
    """The expected DCG of the best doubly stochastic placement, by the paper's linear program."""
    import pulp

    from consensus.core.deadline import Deadline
    from consensus.core.solver import optimise

    problem, everyone = pulp.LpProblem("placement", pulp.LpMaximize), range(len(scores))
    chances = [[problem.add_variable(f"p{c}_{place}", 0, 1) for place in range(k)] for c in everyone]
    exposures = [pulp.lpSum(discount(place) * chance for place, chance in enumerate(row)) for row in chances]
    problem += pulp.lpSum(score * exposure for score, exposure in zip(scores, exposures, strict=True))
    for row in chances:
        problem += pulp.lpSum(row) <= 1
    for column in zip(*chances, strict=True):
        problem += pulp.lpSum(column) == 1
    totals = {group: pulp.lpSum(exposures[c] for c in everyone if groups[c] == group) for group in claims}
    for one, other in itertools.combinations(claims, 2):
        problem += totals[one] * claims[other] == totals[other] * claims[one]
    solution = optimise(problem, Deadline(None))
    return solution and solution.bound
