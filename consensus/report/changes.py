"""What fairness changed in a shortlist: who came in, who gave way, and what that cost."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from consensus.core.notes import figure, listed
from consensus.core.numbers import Ints
from consensus.profile.scored import ScoredList
from consensus.report.layout import Section, percent, sentence, sentences, table
from consensus.report.places import has_only_places, scale_of, writer_of
from consensus.report.quotas import allowed
from consensus.report.scores import Scale, weights_in_words
from consensus.results.shortlist import GroupPlaces, Shortlist, ShortlistAudit

_MOST_CAPPED = 12  # groups in all; of more, those with no place and no need of one are left out
_MOST_NAMED, _MOST_CELLS = 12, 24


def changes_section(result: Shortlist, width: int) -> Section:
    if result.rule == "plain" and not result.counterfactual:
        return Section("What fairness changed", [])
    paragraphs = [
        *quota_paragraphs(result, width),
        sentences([*_targets(result), *_new_weights(result)], width),
        *_gains(result, width),
        sentences(_exchanges(result), width),
    ]
    return Section(
        "What diversity changed" if result.rule == "diverse" else "What fairness changed", paragraphs
    )


def quota_paragraphs(result: ShortlistAudit, width: int) -> list[Sequence[str]]:
    groups = result.quotas
    if not groups:
        return []
    shown = [group for group in groups if group.places or group.least or len(groups) <= _MOST_CAPPED]
    lines = [
        [each.group, f"{figure(each.places)} of {each.top:,}", allowed(each.least, each.most), _breach(each)]
        for each in shown
    ]
    everywhere = ", in every prefix too" if result.options.get("every_prefix") else ""
    heading = (
        f"The quotas are met{everywhere}:" if all(each.holds for each in groups) else "A quota is broken:"
    )
    return [sentence(heading, width), table([["Group", "Places", "Allowed", ""], *lines], "<><<")]


def _breach(group: GroupPlaces) -> str:
    return "" if group.broken_at is None else f"broken in the top {group.broken_at:,}"


def _targets(result: Shortlist) -> list[str]:
    if not result.shares:
        return []
    shares = [f"{percent(Fraction(share))} for {group}" for group, share in result.shares.items()]
    facts = [f"The {'targets are' if shares[1:] else 'target is'} {listed(shares, most=12)}."]
    if test := result.fair_star:
        facts.append(
            f"Each prefix is tested at the significance {test.adjusted_alpha:.3g}, so that a list drawn at "
            f"that share fails some test with chance {test.fail_probability:.3g}, within {test.alpha:g}."
        )
    return facts


def _new_weights(result: Shortlist) -> list[str]:
    if not result.weights or not isinstance(result.profile, ScoredList):
        return []
    if not result.weights.angle:
        return ["The weights met the quotas as they were."]
    given = result.profile.criteria
    nearest = given._replace(weights=tuple(result.weights.nearest.values()))
    return [
        f"The weights were {weights_in_words(given)}. They are now {weights_in_words(nearest)}: "
        f"exactly {nearest}, which is a turn of {result.weights.angle:.2f}°."
    ]


def _gains(result: Shortlist, width: int) -> list[Sequence[str]]:
    scale = scale_of(result)
    if not result.counterfactual or scale is None or len(result.counterfactual.gains) > _MOST_CELLS:
        return []
    rows = [[cell, _signed(scale, gain)] for cell, gain in result.counterfactual.gains.items()]
    heading = (
        f"To score everyone as if they had {result.counterfactual.asked.group}, each group's scores moved:"
    )
    return [sentence(heading, width), table([["Group", "Change"], *rows], "<>")]


def _signed(scale: Scale, gain: float) -> str:
    return f"{'+' if gain > 0 else '-'}{scale.gap(gain)}" if gain else "none"


def _exchanges(result: Shortlist) -> list[str]:
    size = len(result.order)
    alone = "the ranking alone" if has_only_places(result) else "score alone"
    plain, entrants = result.plain_order[:size], result.order[result.plain_places > size]
    if not len(entrants):
        order = "in the same order" if np.array_equal(plain, result.order) else "in another order"
        return [f"These are the candidates that {alone} gives, {order}."]
    facts = [
        f"Compared with {alone}, this brought in {_named(result, entrants)}, "
        f"in place of {_named(result, plain[~np.isin(plain, result.order)])}."
    ]
    if not has_only_places(result) and not result.counterfactual:
        write = (scale_of(result) or Scale.of(result.given_scores)).text
        before, after = (write(float(result.given_scores[each].mean())) for each in (plain, result.order))
        facts.append(f"The list's mean score is {after}, where {alone} gives {before}.")
    return facts


def _named(result: Shortlist, some: Ints) -> str:
    """Each with their score as it was given, or else their place in the ranking."""
    if has_only_places(result):
        places = {number: place for place, number in enumerate(result.plain_order.tolist(), 1)}
        figures = [f"place {places[number]:,}" for number in some.tolist()]
    else:
        figures = list(map(writer_of(result), result.given_scores[some].tolist()))
    names = result.profile.names(some.tolist())
    return listed([f"{name} ({each})" for name, each in zip(names, figures, strict=True)], _MOST_NAMED)
