"""What rules and testers return. `to_dict()` gives the JSON that the command prints."""

from consensus.core.names import Names
from consensus.results.base import Decision, Result
from consensus.results.committee import Committee, CommitteeAudit
from consensus.results.evidence import Deferred, Evidence, Proof
from consensus.results.fairness import Fairness
from consensus.results.quotas import GroupSeats, QuotaReport
from consensus.results.ranking import Ranking, RankingAudit
from consensus.results.transcript import Action, Stage
from consensus.results.verdicts import Verdict, Witness

__all__ = [
    "Action",
    "Committee",
    "CommitteeAudit",
    "Decision",
    "Deferred",
    "Evidence",
    "Fairness",
    "GroupSeats",
    "Names",
    "Proof",
    "QuotaReport",
    "Ranking",
    "RankingAudit",
    "Result",
    "Stage",
    "Verdict",
    "Witness",
]
