"""Single figures for how unevenly a whole table of groups is treated."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from consensus.auditing.intervals import tails, widened
from consensus.core.numbers import Floats, Ints
from consensus.results.counts import Counts, GroupCounts, quotients
from consensus.results.group_tables import Variance


def decisions_by_group(counts: GroupCounts) -> Floats:
    """Groups × (selected, not selected)."""
    return np.array([(each.selected, each.fn + each.tn) for each in counts.groups.values()], np.float64)


def differential_fairness(joint: Floats) -> float:
    """The largest log ratio between two groups' smoothed chances of a decision (Foulds and others)."""
    smoothed = (joint + 0.5) / (joint.sum(axis=1, keepdims=True) + 1)
    return float(np.ptp(np.log(smoothed), axis=0).max())


def mutual_information(joint: Floats) -> float:
    """Between the decision and the group, in nats."""
    independent = np.outer(joint.sum(axis=1), joint.sum(axis=0)) / joint.sum()
    seen = joint > 0
    return max(0.0, float((joint[seen] * np.log(joint[seen] / independent[seen])).sum() / joint.sum()))


def variance(counts: GroupCounts, rate: str, samples: int, rng: np.random.Generator) -> Variance | None:
    """Of a rate across the groups, less what sampling alone would give (Lum, Zhang and Bower).

    A draw has that noise twice over, so the interval subtracts 2v − v/n where the estimate subtracts v.
    """
    known = counts.known(rate)
    if len(known) < 2:
        return None
    rates = np.array(list(known.values()), np.float64)
    sizes = np.array([quotients(*counts.groups[group])[rate][1] for group in known], np.float64)
    plain = float(rates.var(ddof=1))
    corrected = max(0.0, plain - float(np.mean(rates * (1 - rates) / sizes)))
    if not samples:
        return Variance(plain, corrected, None)
    trials = np.maximum(1, np.rint(sizes)).astype(np.int64)[:, None]
    drawn = rng.binomial(trials, rates[:, None], (len(rates), samples)) / trials
    noise = drawn * (1 - drawn) / trials
    draws = np.maximum(0, drawn.var(axis=0, ddof=1) - np.mean(2 * noise - noise / trials, axis=0))[None]
    return Variance(plain, corrected, *widened(tails(draws), [corrected]))


def rank_correlation(counts: GroupCounts) -> float | None:
    """Kendall's τ-b between the groups' base rates and their TPRs, after Wang, Ramaswamy and Russakovsky."""
    tprs, base_rates = counts.known("tpr"), counts.known("base_rate")
    across, up = _ranks([base_rates[group] for group in tprs]), _ranks(list(tprs.values()))
    scale = _untied_pairs(across) * _untied_pairs(up)
    if not scale:
        return None
    # Row by row, since scipy's version takes longer to import than a whole audit takes.
    agreement = sum(int(np.sign((across[:i] - across[i]) * (up[:i] - up[i])).sum()) for i in range(len(up)))
    return agreement / math.sqrt(scale)


def generalised_entropy(everyone: Counts) -> Fraction | None:
    """Of the benefit b = decision − outcome + 1, to the power 2 (Speicher and others)."""
    right = everyone.tp + everyone.tn
    benefit, squares = right + 2 * everyone.fp, right + 4 * everyone.fp
    return (Fraction(squares * everyone.size, benefit**2) - 1) / 2 if benefit else None


def _ranks(values: Sequence[Fraction]) -> Ints:
    rank_of = {value: rank for rank, value in enumerate(sorted(set(values)))}
    return np.array([rank_of[value] for value in values], np.int64)


def _untied_pairs(ranks: Ints) -> int:
    return (len(ranks) ** 2 - int((np.bincount(ranks) ** 2).sum())) // 2
