"""One recount of each kind of outcome. A fixed tie-break would hand every close call to one candidate."""

import dataclasses
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from consensus import run
from consensus.core.errors import InfeasibleError, InputError
from consensus.core.names import Names
from consensus.core.numbers import Floats, Ints, index_type
from consensus.profile import Profile
from consensus.profile.scored import ScoredList
from consensus.request import Request, TiePolicy
from consensus.request.shortlist import Counterfactual, ShortlistSettings
from consensus.results import Committee, Decision, Ranking
from consensus.results.shortlist import Shortlist
from consensus.run.from_ranking import rated_in, scored_by
from consensus.run.listing import listed_by
from consensus.run.rankings import ranked_by, run_ranking
from consensus.run.scored import with_measures
from consensus.shortlisting.counterfactual import as_if
from consensus.study.draws import Draws
from consensus.study.recounts import Recount


@runtime_checkable
class Selection(Protocol):
    """An outcome of any other kind that `run.run` can reach again, such as what a budget buys."""

    @property
    def winners(self) -> Names: ...


def winners_of(result: Decision) -> Names:
    if isinstance(result, Committee):
        return result.committee
    if isinstance(result, Shortlist):
        return result.ranking
    if isinstance(result, Selection):
        return result.winners
    raise InputError(f"an outcome of {result.rule} cannot be counted again", "It has no stability.")


@dataclass(frozen=True)
class Selecting:
    draws: Draws

    def __call__(self, seed: int, number: int) -> Recount:
        profile, request = _sample(self.draws, seed, number)
        result = run.run(profile, request)
        winners = np.array(profile.roster.numbers(winners_of(result)), np.intp)
        return Recount(winners, proven=result.status != "bounded")


@dataclass(frozen=True)
class Ordering:
    draws: Draws
    top: int

    def __call__(self, seed: int, number: int) -> Recount:
        ranked = _ranked(self.draws, seed, number)
        return Recount(ranked.order[: self.top], ranked.places, ranked.scores, ranked.proven)


@dataclass(frozen=True)
class Listing:
    """A shortlist on top of each ranking. `scored` is the list of the outcome's own."""

    draws: Draws
    request: Request[ShortlistSettings]
    counterfactual: Counterfactual | None
    scored: ScoredList

    @classmethod
    def of(cls, result: Shortlist, draws: Draws, seconds: float | None) -> "Listing":
        asked = result.counterfactual.asked if result.counterfactual else None
        scored = with_measures(scored_by(result.basis, result.basis.order), asked.columns if asked else ())
        return cls(draws, result.request.within(seconds), asked, scored)

    def __call__(self, seed: int, number: int) -> Recount:
        ranked = _ranked(self.draws, seed, number)
        if ranked.ranking is None:
            assert ranked.scores is not None
            rated = rated_in(self.draws.profile)
            scored = dataclasses.replace(self.scored, scores=ranked.scores[rated])
        else:
            rated = rated_in(ranked.ranking.profile)
            if len(rated) < (self.request.constraints.seats or 1):
                raise InfeasibleError("too few candidates were judged.")
            scored = scored_by(ranked.ranking, ranked.order)
        scores = ranked.scores
        if self.counterfactual is not None and scores is not None:
            scored = as_if(with_measures(scored, self.counterfactual.columns), self.counterfactual)[0]
            scores = np.full(len(scores), np.nan)
            scores[rated] = scored.scores
        # Equal scores follow the ranking, whose ties went by lot. A lottery needs a new seed too.
        settings = dataclasses.replace(self.request.settings, seed=f"{seed}.{number}")
        request = dataclasses.replace(self.request, settings=settings, ties=TiePolicy())
        order, is_proven = listed_by(scored, request, request.limits.deadline())
        return Recount(rated[order], ranked.places, scores, ranked.proven and is_proven)


class _Ranked(NamedTuple):
    order: Ints
    scores: Floats | None
    ranking: Ranking | None = None

    @property
    def places(self) -> Ints:
        places = np.empty(len(self.order), index_type(len(self.order)))
        places[self.order] = np.arange(1, len(places) + 1)
        return places

    @property
    def proven(self) -> bool:
        return self.ranking is None or self.ranking.status != "bounded"


def _ranked(draws: Draws, seed: int, number: int) -> _Ranked:
    is_plain = draws.request.constraints.parity is None
    if draws.model is not None and is_plain:  # drawn scores never tie, so they need only sorting
        estimate = draws.model.drawn(np.random.default_rng([seed, number]))
        if draws.model.noise:
            return _Ranked(np.argsort(-estimate.merits), estimate.values)
    ranking = (ranked_by if is_plain else run_ranking)(*_sample(draws, seed, number))
    scores = ranking.estimate.values if ranking.estimate else None
    return _Ranked(np.array(ranking.ties.outcomes[0]), scores, ranking)


def _sample(draws: Draws, seed: int, number: int) -> tuple[Profile, Request[Any]]:
    profile, request = draws.sample(np.random.default_rng([seed, number]))
    return profile, dataclasses.replace(request, ties=TiePolicy(f"random:{seed}.{number}"))
