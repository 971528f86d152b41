import itertools
from collections import Counter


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


def satisfies_psc(election, committee):
    """At the Droop threshold, on strict ballots."""
    support = Counter()
    for weight, tiers in election.ballots:
        for size in range(1, len(tiers) + 1):
            support[frozenset(tier[0] for tier in tiers[:size])] += weight
    threshold = sum(weight for weight, tiers in election.ballots if tiers) // (len(committee) + 1) + 1
    return all(len(group & set(committee)) >= min(w // threshold, len(group)) for group, w in support.items())
