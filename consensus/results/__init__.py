"""What rules and testers return. `to_dict()` gives the JSON that the command prints."""

from consensus.core.names import Names
from consensus.results.evidence import Action, Deferred, GroupSeats, QuotaReport, Stage
from consensus.results.fairness import Fairness
from consensus.results.outcomes import Committee, CommitteeAudit, Decision, Ranking, RankingAudit, Result
from consensus.results.verdicts import Verdict, Witness

__all__ = [
    "Action",
    "Committee",
    "CommitteeAudit",
    "Decision",
    "Deferred",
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
