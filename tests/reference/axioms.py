import itertools
from collections import Counter

from tests.reference.committee import droop


def represents(election, committee, axiom):
    """JR, PJR, EJR or EJR+, by trying every group of ballots."""
    total, committee = sum(weight for weight, _ in election.ballots), set(committee)
    for size in range(1, len(election.ballots) + 1):
        for group in itertools.combinations(election.ballots, size):
            sets = [approved for _, approved in group]
            common, deserved = set.intersection(*sets), sum(w for w, _ in group) * len(committee) // total
            agreed = deserved * bool(common - committee) if axiom == "ejr+" else len(common)
            served = [set.union(*sets)] if axiom == "pjr" else sets
            if max(len(s & committee) for s in served) < min(
                deserved, agreed, 1 if axiom == "jr" else deserved
            ):
                return False
    return True


def satisfies_psc(election, committee, axiom="psc", threshold=None):
    total, seats, support = sum(weight for weight, _ in election.ballots), len(committee), Counter()
    for weight, tiers in election.ballots:
        for depth in range(1, len(tiers) + 1):
            support[frozenset(itertools.chain(*tiers[:depth]))] += weight
    for group, weight in support.items():
        owed = weight // (threshold or droop(election, total, seats))
        owed = weight * seats // total if "hare" in axiom else owed
        owed = -(-weight * (seats + 1) // total) - 1 if "strict" in axiom else owed
        if len(group & set(committee)) < min(owed, len(group)) and not (
            "weak" in axiom and len(group) > owed
        ):
            return False
    return True


def _affords(election, seats, size, joins):
    total = sum(weight for weight, _ in election.ballots)
    return sum(weight for weight, approved in election.ballots if joins(approved)) * seats >= size * total


def _sets(election, largest):
    return (
        set(s) for size in range(1, largest + 1) for s in itertools.combinations(range(election.size), size)
    )


def in_core(election, committee, size=None):
    winners = set(committee)
    return not any(
        _affords(election, len(winners), len(other), lambda a, other=other: len(a & other) > len(a & winners))
        for other in _sets(election, size or len(winners))
    )


def fjr(election, committee):
    winners = set(committee)
    return not any(
        _affords(
            election, len(winners), len(other), lambda a, o=other, b=level: len(a & o) >= b > len(a & winners)
        )
        for other in _sets(election, len(winners))
        for level in range(1, len(other) + 1)
    )


def pareto(election, committee):
    now = [len(approved & set(committee)) for _, approved in election.ballots]
    for other in itertools.combinations(range(election.size), len(committee)):
        then = [len(approved & set(other)) for _, approved in election.ballots]
        if then != now and all(new >= old for new, old in zip(then, now, strict=True)):
            return False
    return True


def perfect(election, committee):
    """By Hall's theorem."""
    total = sum(weight for weight, _ in election.ballots)
    return all(
        sum(w for w, approved in election.ballots if approved & set(some)) * len(committee) >= size * total
        for size in range(1, len(committee) + 1)
        for some in itertools.combinations(committee, size)
    )


def priceable(election, committee):
    """The plain program, in floats, so for small weights only."""
    import highspy

    approved = set().union(*(ballot for _, ballot in election.ballots))
    if approved <= set(committee) or not approved >= set(committee):
        return approved <= set(committee)
    model = highspy.Highs()
    model.silent()
    budget = model.addVariable()
    pays = [{c: model.addVariable() for c in ballot & set(committee)} for _, ballot in election.ballots]
    left = [
        weight * budget - sum(paid.values()) for (weight, _), paid in zip(election.ballots, pays, strict=True)
    ]
    for amount in left:
        model.addConstr(amount >= 0)
    for c in approved:
        theirs = [voter for voter, (_, ballot) in enumerate(election.ballots) if c in ballot]
        model.addConstr(
            sum(pays[v][c] for v in theirs) == 1 if c in committee else sum(left[v] for v in theirs) <= 1
        )
    model.run()
    return model.getModelStatus() == highspy.HighsModelStatus.kOptimal
