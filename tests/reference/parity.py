import itertools
from fractions import Fraction


def shares(order, labels):
    """Each group's FPR, by counting its pairs. Those with a blank are outsiders, and no group."""
    mixed = [(labels[a], labels[b]) for a, b in itertools.combinations(order, 2) if labels[a] != labels[b]]
    return {
        group: Fraction(sum(upper == group for upper, _ in mixed), sum(group in pair for pair in mixed))
        if mixed
        else Fraction(1, 2)
        for group in set(labels)
        if group and "" not in tuple(group)
    }


def spread(order, labels):
    values = shares(order, labels).values()
    return max(values, default=0) - min(values, default=0)


def unfairness(order, columns):
    return max(spread(order, labels) for labels in [*columns, list(zip(*columns, strict=True))])
