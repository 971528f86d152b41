"""The one table of the kinds of result, which the text, the page, the charts and the spreadsheet all read."""

import pkgutil
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from consensus.report.layout import Section, View
from consensus.results import Result

# By the name of the result's class. A view is imported when it is needed, so no command waits for others.
_VIEWS = {
    "Ranking": "rankings:RANKING",
    "RankingAudit": "rankings:CHECKED",
    "Committee": "committees:COMMITTEE",
    "CommitteeAudit": "committees:CHECKED",
    "Motion": "meetings:MOTION",
    "Meeting": "meetings:MEETING",
    "Recount": "meetings:RECOUNT",
    "Shortlist": "shortlists:SHORTLIST",
    "ShortlistAudit": "shortlists:CHECKED",
    "Funding": "funding:FUNDING",
    "FundingAudit": "funding:CHECKED",
    "Apportionment": "apportionments:APPORTIONMENT",
    "Panel": "draws:PANEL",
    "StableLottery": "draws:STABLE",
    "DecisionAudit": "decisions:AUDIT",
    "AuditSeries": "decisions:SERIES",
    "RecommenderAudit": "recommenders:RECOMMENDER",
    "Outcomes": "by:OUTCOMES",
    "Stability": "studies:STABILITY",
    "Frontier": "studies:FRONTIER",
    "Comparison": "comparisons:COMPARISON",
    "Study": "comparisons:STUDY",
}


class Shown(Protocol):
    """A result of any kind."""

    def to_dict(self) -> dict[str, Any]: ...


def view_of(result: Shown) -> View:
    for ancestor in type(result).__mro__:
        if ancestor.__name__ in _VIEWS:
            view: View = pkgutil.resolve_name(f"{__package__}.{_VIEWS[ancestor.__name__]}")
            return view
    raise TypeError(f"there is no view of a {type(result).__name__}")


def private_options(result: Shown) -> Mapping[str, tuple[str, ...]]:
    """The reading options that named a person's column, with the column's number in place of the name."""
    if isinstance(result, Result):
        return result.profile.provenance.recorded
    from consensus.results.comparisons import Study  # which no single count should wait for

    return result.private_options if isinstance(result, Study) else {}


def sections(results: Iterable[Shown], width: int) -> list[Section]:
    """The sections that have something to show."""
    parts: list[Section] = []
    for result in results:
        for part in view_of(result).sections(result, width):
            titles = [each.title for each in parts]
            if part.replaces and part.title in titles:
                parts[titles.index(part.title)] = part
            else:
                parts.append(part)
    return [part for part in parts if part.chart or any(part.paragraphs)]
