"""Running a request again, whichever kind of outcome it asks for."""

from consensus.profile import Input
from consensus.request import Request, RuleSettings
from consensus.results import Committee, Ranking
from consensus.run.committees import run_election
from consensus.run.rankings import run_ranking


def run(profile: Input, request: Request[RuleSettings]) -> Ranking | Committee:
    """The committee if the request has seats, and otherwise the ranking.

    Args:
        profile: The election.
        request: What to do, usually an earlier result's `request`.

    >>> first = cs.borda(RankedProfile.from_orders([["Ash", "Elm"]]))
    >>> run(RankedProfile.from_orders([["Elm", "Ash"]]), first.request).ranking
    ('Elm', 'Ash')
    """
    if request.constraints.seats is None and request.rule.gives != "committee":
        return run_ranking(profile, request)
    return run_election(profile, request)
