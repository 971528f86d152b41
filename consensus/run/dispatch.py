"""Running a request again, whichever kind of outcome it asks for."""

from typing import TYPE_CHECKING, Any, overload

from consensus.profile import Input
from consensus.request import Request, RuleSettings
from consensus.results import Committee, Ranking
from consensus.run.committees import run_election
from consensus.run.rankings import run_ranking

if TYPE_CHECKING:
    from consensus.request.funding import FundingSettings
    from consensus.results.funding import Funding


@overload
def run(profile: Input, request: Request[RuleSettings]) -> Ranking | Committee: ...
@overload
def run(profile: Input, request: "Request[FundingSettings]") -> "Funding": ...
def run(profile: Input, request: Request[Any]) -> "Ranking | Committee | Funding":
    """The committee if the request has seats, the projects if it is for a budget, or else the ranking.

    Args:
        profile: The election.
        request: What to do, usually an earlier result's `request`.

    >>> first = cs.borda(RankedProfile.from_orders([["Ash", "Elm"]]))
    >>> run(RankedProfile.from_orders([["Elm", "Ash"]]), first.request).ranking
    ('Elm', 'Ash')
    """
    if request.rule.gives == "funding":
        from consensus.run.funding import run_funding

        return run_funding(profile, request)
    if request.constraints.seats is None and request.rule.gives != "committee":
        return run_ranking(profile, request)
    return run_election(profile, request)
