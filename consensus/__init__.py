"""Exact, checked and fast rank aggregation and multi-winner voting."""

from consensus._version import __version__
from consensus.axioms.representation import check_ejr, check_ejr_plus, check_jr, check_pjr
from consensus.budget import Progress, interruptible, watch
from consensus.committee.ear import ear
from consensus.committee.phragmen import seq_phragmen
from consensus.committee.stv import droop_stv, scottish_stv
from consensus.committee.thiele import pav, thiele
from consensus.errors import ConsensusError, InfeasibleError, InputError, OutOfTimeError
from consensus.fair.ranking import fair_borda, fair_copeland, fair_kemeny, fair_schulze
from consensus.formats import read, write
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.quotas import Quota
from consensus.ranking.borda import borda
from consensus.ranking.copeland import copeland
from consensus.ranking.kemeny import kemeny
from consensus.ranking.schulze import schulze
from consensus.results import (
    Committee,
    CommitteeAudit,
    Fairness,
    QuotaReport,
    Ranking,
    RankingAudit,
    Stage,
    Verdict,
    Witness,
)
from consensus.run import check_committee, check_ranking, elect, rank

__all__ = [
    "ApprovalProfile",
    "Committee",
    "CommitteeAudit",
    "ConsensusError",
    "Fairness",
    "InfeasibleError",
    "InputError",
    "OutOfTimeError",
    "Profile",
    "Progress",
    "Quota",
    "QuotaReport",
    "RankedProfile",
    "Ranking",
    "RankingAudit",
    "Stage",
    "Verdict",
    "Witness",
    "__version__",
    "borda",
    "check_committee",
    "check_ejr",
    "check_ejr_plus",
    "check_jr",
    "check_pjr",
    "check_ranking",
    "copeland",
    "droop_stv",
    "ear",
    "elect",
    "fair_borda",
    "fair_copeland",
    "fair_kemeny",
    "fair_schulze",
    "interruptible",
    "kemeny",
    "pav",
    "rank",
    "read",
    "schulze",
    "scottish_stv",
    "seq_phragmen",
    "thiele",
    "watch",
    "write",
]
