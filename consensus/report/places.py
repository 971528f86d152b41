"""A shortlist's places, and who is on its borderline. A study of its stability adds to both."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from consensus.core.names import Roster
from consensus.core.notes import counted, listed
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.profile.reviews import Reviews
from consensus.profile.scored import ScoredList
from consensus.report.charts.cut import cut_chart
from consensus.report.charts.stability import stability_chart
from consensus.report.fairness import movement
from consensus.report.layout import BULLET, Section, Table, percent, sentence, sentences
from consensus.report.scores import (
    Column,
    Scale,
    caveats,
    chance,
    columned,
    coverage,
    likely_places,
    plain_means,
)
from consensus.results import Ranking
from consensus.results.fairness import UNKNOWN
from consensus.results.shortlist import Shortlist, ShortlistAudit
from consensus.results.studies import Stability
from consensus.run.shortlist_requests import named_in

_MOST_NAMED, _MOST_BORDERLINE, _NEXT_SHOWN = 8, 30, 3


def outcome_section(result: Shortlist, width: int, stability: Stability | None = None) -> Section:
    paragraphs = [sentence(_heading(result), width), places(result, stability)]
    if stability is not None:
        paragraphs.append(sentences(_doubts(result, stability), width))
    return Section("Outcome", [*paragraphs, caveats(result.profile, width)], replaces=stability is not None)


def borderline_section(result: Shortlist, width: int, stability: Stability | None = None) -> Section:
    title = "The borderline"
    if stability is None:
        return Section(title, [sentences(_runners_up(result), width)])
    paragraphs: list[Sequence[str]] = []
    names = stability.borderline
    if names:
        middle = sum(stability.chances[name] >= 0.5 for name in names)
        first = max(0, min(middle - _MOST_BORDERLINE // 2, len(names) - _MOST_BORDERLINE))
        shown = names[first : first + _MOST_BORDERLINE]
        order, chosen = np.array(result.profile.roster.numbers(shown)), set(result.ranking)
        columns = [
            Column("Candidate", shown, "<"),
            Column("Shortlisted", ["yes" if name in chosen else "no" for name in shown], "<"),
            *_figures(result, order, stability),
        ]
        closest = f"; these are the {len(shown)} closest calls" if len(shown) < len(names) else ""
        heading = f"On the borderline are those whose outcome is reversed at least one time in five{closest}:"
        paragraphs += [sentence(heading, width), columned(columns)]
    paragraphs.append(sentences((note.text for note in stability.remarks), width, BULLET))
    scale = scale_of(result)
    chart = stability_chart(stability)
    if stability.score_intervals and scale:
        chart = cut_chart(result, stability, scale.shown, scale.heading)
    return Section(title, paragraphs, chart, replaces=True)


def places(result: ShortlistAudit, stability: Stability | None = None) -> Table:
    order = result.order
    attributes = [
        Column(name, [result.profile.attributes[name][c] or UNKNOWN for c in order.tolist()], "<")
        for name in _attributes_used(result)
    ]
    rises = (plain - place for place, plain in enumerate(result.plain_places.tolist(), 1))
    return columned(
        [
            Column("Place", [str(place) for place in range(1, len(order) + 1)]),
            Column("Candidate", result.ranking, "<"),
            *_figures(result, order, stability),
            *attributes,
            Column("Moved", list(map(movement, rises)), "<"),
        ]
    )


def _attributes_used(result: ShortlistAudit) -> list[str]:
    """Only those that the list was asked to heed stand beside a person's name."""
    audited = list(result.fairness.fpr) if result.fairness else []
    if not isinstance(result, Shortlist) or result.request.constraints.protect:
        return audited
    named = named_in(result.request)
    if result.counterfactual:
        named += result.counterfactual.asked.reference.terms
    if result.rule == "leximin" or (not named and (result.shares or result.lottery)):
        return audited
    return [name for name in audited if Roster(named).find(name) is not None]


def has_only_places(result: ShortlistAudit) -> bool:
    """Whether its scores only stand for places in a ranking, and so mean nothing to a reader."""
    return isinstance(result, Shortlist) and result.basis is not None and not result.basis.has_estimates


def scale_of(result: ShortlistAudit) -> Scale | None:
    """How its scores are written, if they were computed and not given."""
    if not isinstance(result, Shortlist) or has_only_places(result):
        return None
    if isinstance(result.basis, Ranking):
        return Scale.of(result.all_scores, result.basis.estimate.unit)
    has_criteria = isinstance(result.profile, ScoredList) and result.profile.criteria
    return Scale.of(result.all_scores) if has_criteria or result.counterfactual else None


def writer_of(result: ShortlistAudit) -> Callable[[float], str]:
    scale = scale_of(result)
    return "{:,.12g}".format if scale is None else scale.text


def _heading(result: Shortlist) -> str:
    size = f"Shortlist of {len(result.order):,}"
    if not isinstance(result.basis, Ranking):
        alone = "counterfactual score" if result.counterfactual and result.rule == "plain" else None
        return f"{size} by {alone or result.request.rule.title}:"
    then = {"plain": "", "quotas": ", within the quotas"}.get(
        result.rule, f", and then {result.request.rule.title}"
    )
    return f"{size} by {result.basis.request.rule.title}{then}:"


def _figures(result: ShortlistAudit, order: Ints, stability: Stability | None) -> list[Column]:
    """The scores of some candidates, how sure those are, and what they rest on."""
    names, scale, write = result.profile.names(order.tolist()), scale_of(result), writer_of(result)
    columns = plain_means(result.profile, order)
    if not has_only_places(result):
        scores = list(map(write, result.all_scores[order].tolist()))
        columns = [Column(scale.heading if scale else "Score", scores)]
    if stability is not None:
        columns.append(Column("Chance", [chance(stability.chances[name]) for name in names]))
        if stability.score_intervals and scale:
            columns.append(
                Column("Likely range", [scale.span(stability.score_intervals.get(n)) for n in names])
            )
        elif stability.intervals:
            columns.append(likely_places(stability.intervals, names))
    if isinstance(result, Shortlist) and (result.weights or result.counterfactual):
        columns.append(Column("Before", list(map(write, result.given_scores[order].tolist()))))
    return columns + coverage(result.profile, order)


def _doubts(result: Shortlist, stability: Stability) -> list[str]:
    chosen = set(result.ranking)
    inside = [name for name in stability.borderline if name in chosen]
    outside = [name for name in stability.borderline if name not in chosen]
    if stability.weights:
        how = ", quotas aside" if result.weights else ""
        texts = [f"'Chance' is the share of all possible weights that give the candidate a place{how}."]
        texts.append(_weights_doubt(stability))
    else:
        luck = stability.varied if stability.varied in ("games", "voters") else "judges"
        texts = [f"'Chance' is how often the candidate would get a place with other {luck} like these."]
    if not inside and not outside:
        return [*texts, "No one is on the borderline."]
    firm = len(chosen) - len(inside)
    facts = [f"{firm:,} of the {counted(len(chosen), 'place')} {'is' if firm == 1 else 'are'} firm."]
    if inside:
        facts.append(f"Narrowly in: {listed(inside, _MOST_NAMED)}.")
    if outside:
        facts.append(f"Narrowly out: {listed(outside, _MOST_NAMED)}.")
    return [*texts, " ".join(facts)]


def _weights_doubt(stability: Stability) -> str:
    share, margin, is_exact = stability.weights
    if margin is None:
        return (
            "No weights change who is listed."
            if is_exact
            else "None of the weights tried changed who is listed."
        )
    turn = f"{margin:.2f}" if margin >= 0.01 else "under 0.01"
    least = "least change" if is_exact else "least change found"
    return (
        f"{percent(Fraction(share))} of them give just these candidates. The {least} that gives others "
        f"turns the weights by {turn}°, where 90° goes from one criterion alone to another."
    )


def _runners_up(result: Shortlist) -> list[str]:
    if not isinstance(result.profile, Reviews):
        return []
    others = result.plain_order[~np.isin(result.plain_order, result.order)][:_NEXT_SHOWN]
    if not len(others):
        return []
    names, write = list(result.profile.names(others.tolist())), writer_of(result)
    if not has_only_places(result):
        scores = result.all_scores[others].tolist()
        names = [f"{name} ({write(score)})" for name, score in zip(names, scores, strict=True)]
    return [f"The best of the others: {listed(names)}. {option('stability', True)} shows how close that is."]
