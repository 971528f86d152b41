"""What rules and testers return. `to_dict()` gives the JSON that the command prints."""

from consensus.results.evidence import (
    Action,
    Fairness,
    GroupSeats,
    Names,
    QuotaReport,
    Stage,
    Verdict,
    Witness,
)
from consensus.results.outcomes import Committee, CommitteeAudit, Decision, Ranking, RankingAudit, Result

__all__ = [
    "Action",
    "Committee",
    "CommitteeAudit",
    "Decision",
    "Fairness",
    "GroupSeats",
    "Names",
    "QuotaReport",
    "Ranking",
    "RankingAudit",
    "Result",
    "Stage",
    "Verdict",
    "Witness",
]
