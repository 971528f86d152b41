"""Users' own rules: functions from a profile, which holds any seats, to names.

A function may return all the candidates in order, the members of a committee, a list of such outcomes
that are tied, or one of this library's results.
"""

import dataclasses
from collections.abc import Collection, Iterable, Set

from consensus.committee.contest import Contest, Count
from consensus.committee.top import TopOf
from consensus.core.errors import InputError
from consensus.core.notes import counted
from consensus.core.ties import Outcome, Tied, distinct, take
from consensus.profile import Preferences, Profile
from consensus.request import Request, RuleSettings
from consensus.results import Committee, Ranking


def own_ranking(profile: Profile, request: Request[RuleSettings]) -> Ranking:
    ranked = Preferences.required(profile, "ranking by a function")
    outcomes = _outcomes(dataclasses.replace(profile, seats=None), request)
    if not _are_rankings(outcomes, profile):
        problem = f"{request.rule.name} did not put all {len(profile.candidates)} candidates in order"
        raise InputError(problem, "Return each name once, best first, or use the rule with `elect`.")
    ranking = profile.names(outcomes.outcomes[0])
    return Ranking(
        profile=ranked,
        request=request,
        ranking=ranking,
        tiers=tuple((name,) for name in ranking),
        ties=take(distinct(outcomes.outcomes), request.ties.all_tied, outcomes.complete),
    )


class OwnCommittee:
    """A user's function as a committee rule. It is called once, however often the quotas call for a count."""

    def __init__(self, request: Request[RuleSettings]) -> None:
        self._request = request
        self._outcomes: Tied | None = None

    def __call__(self, contest: Contest[Profile]) -> Count:
        profile, name = contest.profile, self._request.rule.name
        if self._outcomes is None:
            self._outcomes = _outcomes(dataclasses.replace(profile, seats=contest.seats), self._request)
        found = self._outcomes
        if len(profile.candidates) > contest.seats and _are_rankings(found, profile):
            return TopOf.of_orders(contest, found)
        if any(len(outcome) != contest.seats for outcome in found.outcomes):
            problem = f"{name} did not fill the {counted(contest.seats, 'seat')}"
            raise InputError(problem, "Return that many names, or all the candidates in order.")
        committees = distinct(tuple(sorted(outcome)) for outcome in found.outcomes)
        if contest.quotas is not None:
            committees = filter(contest.quotas.holds, committees)
        ties = take(committees, contest.all_tied, found.complete)
        if not ties.outcomes:
            problem = f"the committee from {name} breaks the quotas"
            raise InputError(problem, "Return all the candidates in order; the best lawful ones then win.")
        return Count(ties)


def _outcomes(profile: Profile, request: Request[RuleSettings]) -> Tied:
    """What the function returns, in candidates' numbers. Only a list of outcomes says that it is all."""
    returned = request.rule.function(profile)
    if isinstance(returned, Ranking | Committee):
        named = [returned.profile.names(outcome) for outcome in returned.ties.outcomes]
        return Tied([_numbers(names, profile, request) for names in named], returned.ties.complete)
    if isinstance(returned, str) or not isinstance(returned, Iterable):
        raise InputError(f"{request.rule.name} returned {returned!r}", "Return a list of candidates' names.")
    items = returned if isinstance(returned, Collection) else list(returned)
    if len(items) and all(isinstance(item, Collection) and not isinstance(item, str) for item in items):
        return Tied([_numbers(names, profile, request) for names in items], complete=True)
    return Tied([_numbers(items, profile, request)], complete=False)


def _numbers(names: Collection[object], profile: Profile, request: Request[RuleSettings]) -> Outcome:
    if isinstance(names, Set) and len(names) == len(profile.candidates) != profile.seats:
        raise InputError(f"{request.rule.name} returned everyone as a set", "Return a list, best first.")
    try:
        return tuple(profile.roster.numbers(list(names)))
    except InputError as error:
        raise InputError(f"in what {request.rule.name} returned, {error.problem}", error.remedy) from None


def _are_rankings(found: Tied, profile: Profile) -> bool:
    return all(len(outcome) == len(profile.candidates) for outcome in found.outcomes)
