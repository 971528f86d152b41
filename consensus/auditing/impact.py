"""A policy, and what it does to each group's scores over time (Liu, Dean, Rolf, Simchowitz and Hardt)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from consensus.auditing.policy import Mixture, best_mixtures
from consensus.auditing.spread import Spread
from consensus.core.errors import InputError
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.request.audit import PolicyRequest
from consensus.results.counts import quotients
from consensus.results.policy import GroupPolicy, Impact, Policy, Round, Standing, Trend

_CURVE_POINTS = 101
_NO_CHANGE = 1e-9  # of the larger step in score


class _Change(NamedTuple):
    """What success and failure do to a selected person's score, and the range that it stays in."""

    up: float
    down: float
    low: float
    high: float

    @classmethod
    def of(
        cls, spreads: Mapping[str, Spread], change: tuple[float, float], asked: PolicyRequest
    ) -> "_Change":
        lowest = min(float(spread.scores[0]) for spread in spreads.values())
        highest = max(float(spread.scores[-1]) for spread in spreads.values())
        low, high = asked.range or (lowest, highest)
        if lowest < low or high < highest:
            problem = f"the scores run from {lowest:g} to {highest:g}, which is outside the range"
            raise InputError(problem, f"Widen {option('range')}, or leave it out.")
        return cls(*change, low, high)

    def new_scores(self, spread: Spread) -> Floats:
        """What those who are selected at each score can expect."""
        chances = spread.positives / spread.people
        return np.clip(spread.scores + chances * self.up + (1 - chances) * self.down, self.low, self.high)

    def impact(self, spread: Spread, mixture: Mixture, unconstrained: Mixture) -> Impact:
        shares = spread.people / spread.people.sum()
        changes = shares * (self.new_scores(spread) - spread.scores)
        least = _NO_CHANGE * max(abs(self.up), abs(self.down))

        def mean_under(rule: Mixture) -> float:
            change = float((changes * rule.chance_at(spread.scores)).sum())
            return change if abs(change) > least else 0.0

        mean, otherwise = mean_under(mixture), mean_under(unconstrained)
        verdict: Trend = "stagnation"
        if mean:
            verdict = "improvement" if mean > 0 else "decline"
        selected, changed = (np.append(0, np.cumsum(each[::-1])) for each in (shares, changes))
        curve = np.interp(np.linspace(0, 1, _CURVE_POINTS), selected, changed)
        return Impact(mean, verdict, mean < otherwise - least, otherwise, tuple(curve.tolist()))


def policy(spreads: Mapping[str, Spread], asked: PolicyRequest) -> Policy:
    """The best policy for these groups and, if a change is given, its impact."""
    if not spreads:
        raise InputError("no one has a value for every attribute", "Protect fewer attributes.")
    mixtures = best_mixtures(spreads, asked.equalise, asked.utility)
    impacts: dict[str, Impact] = {}
    rounds: tuple[Round, ...] = ()
    if asked.change is not None:
        step = _Change.of(spreads, asked.change, asked)
        free = mixtures if asked.equalise == "none" else best_mixtures(spreads, "none", asked.utility)
        impacts = {group: step.impact(spreads[group], mixtures[group], free[group]) for group in spreads}
        rounds = _rounds(spreads, step, asked)
    groups = {
        group: GroupPolicy(
            thresholds=tuple(mixture.thresholds.tolist()),
            chances=tuple(mixture.chances.tolist()),
            size=float(spreads[group].people.sum()),
            impact=impacts.get(group),
            **rates_under(mixture, spreads[group]),
        )
        for group, mixture in mixtures.items()
    }
    return Policy(asked.equalise, groups, *worth(spreads, mixtures, asked.utility), rounds)


def rates_under(mixture: Mixture, spread: Spread) -> dict[str, float | None]:
    """The selection rate, the TPR and the FPR."""
    parts = quotients(*mixture.counts(spread))
    return {
        rate: parts[rate][0] / parts[rate][1] if parts[rate][1] > 0 else None
        for rate in ("selection_rate", "tpr", "false_positive_rate")
    }


def worth(
    spreads: Mapping[str, Spread], mixtures: Mapping[str, Mixture], utility: tuple[float, float] | None
) -> tuple[float, float | None]:
    """The share of wrong decisions, and the mean utility if one is given."""
    counts = np.sum([mixtures[group].counts(spread) for group, spread in spreads.items()], axis=0)
    tp, fp, fn, _ = (counts / counts.sum()).tolist()
    return fp + fn, None if utility is None else utility[0] * tp + utility[1] * fp


def _rounds(listed: Mapping[str, Spread], step: _Change, asked: PolicyRequest) -> tuple[Round, ...]:
    """The selected move to their group's nearest listed score, and take on its chance of success."""
    targets = {group: _nearest(spread.scores, step.new_scores(spread)) for group, spread in listed.items()}
    people = {group: spread.people for group, spread in listed.items()}
    rounds = []
    for _ in range(asked.rounds or 0):
        spreads = {group: _holding(listed[group], people[group]) for group in listed}
        mixtures = best_mixtures(spreads, asked.equalise, asked.utility)
        standings = {}
        for group, (scores, _, _) in listed.items():
            selected = people[group] * mixtures[group].chance_at(scores)
            people[group] = people[group] - selected + np.bincount(targets[group], selected, len(scores))
            mean_score = float(np.average(scores, weights=people[group]))
            standings[group] = Standing(float(selected.sum() / people[group].sum()), mean_score)
        rounds.append(Round(standings, *worth(spreads, mixtures, asked.utility)))
    return tuple(rounds)


def _nearest(scores: Floats, wanted: Floats) -> Ints:
    """The position of the nearest score. Halfway between two, it is the lower."""
    return np.searchsorted((scores[:-1] + scores[1:]) / 2, wanted)


def _holding(listed: Spread, people: Floats) -> Spread:
    """So many people at the listed scores, each with its listed chance of success."""
    filled = people > 0
    positives = people * (listed.positives / listed.people)
    return Spread(listed.scores[filled], people[filled], positives[filled])
