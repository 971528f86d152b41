"""A shortlist on top of a consensus ranking. The unrated have no score, and so get no place."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.notes import Note, counted, listed
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.core.ties import Tied
from consensus.profile import Input
from consensus.profile.reviews import Reviews
from consensus.profile.scored import ScoredList
from consensus.request import Request, TiePolicy
from consensus.request.shortlist import Counterfactual, ShortlistSettings
from consensus.results import Ranking, RankingAudit
from consensus.results.shortlist import Shortlist
from consensus.run.listing import listed_by, run_shortlist
from consensus.run.rankings import run_ranking
from consensus.run.scored import with_measures

_MOST_RANKINGS = 50  # of those that tie under a shortlist, to try for another list
_PLACES = Note(
    "ranking-scores", "The list was chosen by places in the ranking, each one step above the next."
)


def from_ranking(
    ranking: RankingAudit,
    request: Request[ShortlistSettings],
    attention: float,
    counterfactual: Counterfactual | None = None,
) -> Shortlist:
    """A shortlist is no more certain than the ranking under it, so that ranking's ties and status carry."""
    rated = rated_in(ranking.profile)
    _check_enough(ranking.profile, len(rated), request.constraints.seats)
    scored = scored_by(ranking, ranking.order)
    if counterfactual is not None:
        if not ranking.has_estimates:
            problem = "counterfactual scores need scores, and this ranking has only places"
            raise InputError(
                problem, f"Say {option('rank_by', 'adjusted-mean')}, or another rule for scores."
            )
        scored = with_measures(scored, counterfactual.columns)
    result = run_shortlist(scored, request, attention, counterfactual)
    if isinstance(ranking, Ranking) and not (ranking.by_level or result.tied):
        result = dataclasses.replace(result, ties=_with_tied_rankings(result, ranking))

    def widened(scores: Floats) -> Floats:
        whole = np.full(len(ranking.ranking), np.nan)
        whole[rated] = scores
        return whole

    outcomes = [tuple(rated[list(outcome)].tolist()) for outcome in result.ties.outcomes]
    return dataclasses.replace(
        result,
        profile=ranking.profile,
        basis=ranking,
        remarks=tuple(dict.fromkeys(result.notes[len(ranking.profile.notes) :])),
        order=rated[result.order],
        all_scores=widened(result.all_scores),
        given_scores=widened(result.given_scores),
        plain_order=rated[result.plain_order],
        ties=result.ties._replace(outcomes=outcomes),
    )


def rated_in(profile: Input) -> Ints:
    if isinstance(profile, Reviews):
        return np.flatnonzero(profile.review_counts)
    return np.arange(len(profile.candidates))


def scored_by(ranking: RankingAudit, order: Sequence[int] | Ints) -> ScoredList:
    """The rated, with the rule's estimates or else a score for each place in `order`.

    `order` is the ranking's, or one tied with it. Those on one level share a score.
    """
    source, rated = ranking.profile, rated_in(ranking.profile)
    order = np.array(order)
    notes, sign = ranking.remarks, 1
    if isinstance(ranking, Ranking) and ranking.has_estimates:
        scores, sign = ranking.estimate.values, ranking.estimate.sign
    else:
        sizes = [1] * len(order)
        if isinstance(ranking, Ranking) and ranking.by_level:
            sizes = list(map(len, ranking.tiers))
        scores = np.empty(len(order))
        scores[order] = np.repeat(np.cumsum(sizes[::-1])[::-1], sizes) - (len(order) - len(rated))
        notes += (_PLACES,)
    is_rated = np.isin(np.arange(len(order)), rated)
    return ScoredList(
        nominees=source.nominees if is_rated.all() else source.nominees.keeping(is_rated),
        provenance=source.provenance,
        scores=scores[rated],
        sign=sign,
        incidental=frozenset(source.attributes),
        favoured=np.searchsorted(rated, order[is_rated[order]]),
    ).noting(*notes)


def _check_enough(profile: Input, rated: int, k: int | None) -> None:
    if isinstance(profile, Reviews) and isinstance(k, int) and rated < k <= len(profile.candidates):
        raise InputError(
            f"cannot shortlist {k:,} of the {counted(rated, 'candidate')} who were judged",
            f"Lower {option('k')}, or have {listed(profile.unrated)} judged.",
        )


def _with_tied_rankings(result: Shortlist, ranking: Ranking) -> Tied:
    """Its ties, with any other list that a ranking tied with this one gives."""
    request, others = result.request, ranking.ties.outcomes[1:]
    complete = result.ties.complete and ranking.ties.complete and len(others) <= _MOST_RANKINGS
    others = others[:_MOST_RANKINGS]
    with request.limits.deadline() as deadline:
        if not complete and ranking.status != "bounded":
            # Those that were listed differ in the last places, but a tie at the cut matters most.
            at_cut = TiePolicy(ranking.request.ties.tie_break, top=len(result.order))
            again = run_ranking(ranking.profile, dataclasses.replace(ranking.request, ties=at_cut))
            if again.status != "bounded":
                others = again.ties.outcomes[1:] + others
        for order in others:
            if deadline.passed:
                return result.ties._replace(complete=False)
            rival = tuple(listed_by(scored_by(ranking, order), request, deadline)[0].tolist())
            if rival != result.ties.outcomes[0]:
                return Tied([*result.ties.outcomes, rival], complete=False)
    return result.ties._replace(complete=complete)
