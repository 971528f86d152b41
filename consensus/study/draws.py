"""What is drawn again to see how firm an outcome is: voters, judges, games, or the errors of a model."""

import dataclasses
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from consensus.core.names import Names, Roster
from consensus.core.numbers import Ints, exact_type
from consensus.profile import Preferences, Profile
from consensus.profile.reviews import Battles
from consensus.profile.sheet import ScoreSheet
from consensus.profile.weights import Weights
from consensus.ranking.estimates import ranking_by_estimate
from consensus.ranking.harshness import AdditiveModel
from consensus.request import Request, RuleSettings, Settings
from consensus.results import Ranking
from consensus.results.estimate import Estimate
from consensus.results.studies import Varied
from consensus.run.catalog import RULES
from consensus.run.defaults import is_sparse

_MOST_HEADS = 2**62  # that can be drawn
_PARTS = 1000  # of a judge's weight, when that is drawn


class Draws(NamedTuple):
    """Samples of one election. With a `model`, the ballots stay and the rule's estimates are drawn."""

    profile: Profile
    request: Request[Settings]
    varied: Varied
    model: AdditiveModel | None = None

    @classmethod
    def of(cls, profile: Profile, request: Request[Settings]) -> "Draws":
        """Drawing judges would drop whole candidates from a sparse sheet, so there none is dropped."""
        profile = dataclasses.replace(profile)  # a copy, without its caches
        if not isinstance(profile, ScoreSheet):
            return cls(profile, request, "games" if isinstance(profile, Battles) else "voters")
        if request.rule == RULES["adjusted-mean"]:
            return cls(profile, request, "model", AdditiveModel(profile))
        can_be_weighed = is_sparse(profile) and request.rule.gives == "ranking"
        return cls(profile, request, "judge-weights" if can_be_weighed else "judges")

    def sample(self, random: np.random.Generator) -> tuple[Profile, Request[Settings]]:
        profile, request = self.profile, self.request
        if self.model is not None:
            source = partial(_as_drawn, self.model.drawn(random), profile.candidates)
            return profile, dataclasses.replace(
                request, rule=dataclasses.replace(request.rule, source=source)
            )
        if isinstance(profile, ScoreSheet):
            draw = _reweighed if self.varied == "judge-weights" else _judges_again
            drawn: Profile = draw(profile, random)
        else:
            drawn = resampled(profile, random)
        settings = request.settings
        if isinstance(settings, RuleSettings) and settings.threshold is not None:
            threshold = (
                Fraction(settings.threshold) * drawn.valid / profile.valid
            )  # the same share of the votes
            settings = dataclasses.replace(settings, threshold=threshold or None)
        return drawn, dataclasses.replace(request, settings=settings)


def resampled(profile: Profile, random: np.random.Generator) -> Profile:
    """As many voters again, drawn with replacement (Efron's bootstrap)."""
    if profile.scale == 1 and not profile.are_stakes and not profile.counts.dtype.hasobject:
        return profile.reweighted(random.multinomial(profile.total, profile.counts / profile.total), 1)
    ballots, weights = profile.unmerged
    drawn = _drawn_weights(profile, weights, random)
    counts = np.zeros(profile.ballots.size, drawn.dtype)
    np.add.at(counts, ballots, drawn)
    return profile.reweighted(Weights.fitted(counts, profile.scale).counts, profile.scale)


def _judges_again(sheet: ScoreSheet, random: np.random.Generator) -> ScoreSheet:
    return sheet.with_judges(Weights(_drawn_weights(sheet, sheet.judge_counts, random), sheet.scale))


def _reweighed(sheet: ScoreSheet, random: np.random.Generator) -> ScoreSheet:
    """Rubin's Bayesian bootstrap: the weights vary as much as in Efron's, but none is ever 0."""
    heads = _heads(sheet, sheet.judge_counts)
    parts = np.maximum(1, np.rint(_PARTS * random.gamma(heads) / heads)).astype(np.int64)
    return sheet.with_judges(Weights(sheet.judge_counts.astype(object) * parts, sheet.scale * _PARTS))


def _drawn_weights(profile: Profile, weights: Ints, random: np.random.Generator) -> Ints:
    heads = _heads(profile, weights)
    draws = random.multinomial(heads.sum(), heads / heads.sum())
    drawn: Ints = weights.astype(exact_type(int(weights.max()) * int(heads.sum()))) * draws // heads
    return drawn


def _heads(profile: Profile, weights: Ints) -> Ints:
    """How many people each weight stands for. 900.5 is about 900 voters, and 0.9 or any stake is one."""
    if profile.are_stakes:
        return np.ones(len(weights), np.int64)
    heads: Ints = np.rint(weights.astype(float) / profile.scale).clip(1, _MOST_HEADS // len(weights))
    return heads.astype(np.int64)


def _as_drawn(
    estimate: Estimate, names: Names, profile: Preferences, request: Request[RuleSettings]
) -> Ranking:
    """The rule, with its estimates drawn for these `names`. The profile may lack the unrated among them."""
    if len(profile.candidates) < len(names):
        estimate = dataclasses.replace(
            estimate, values=estimate.values[Roster(names).numbers(profile.candidates)]
        )
    return ranking_by_estimate(profile, request, estimate, float(np.nanmax(np.abs(estimate.values))) or 1.0)
