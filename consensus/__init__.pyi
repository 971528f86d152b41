from .axioms.core import check_core, check_fjr
from .axioms.efficiency import check_pareto
from .axioms.perfect import check_perfect_representation
from .axioms.priceable import check_priceability
from .axioms.representation import check_ejr, check_ejr_plus, check_jr, check_pjr
from .axioms.solid import check_hare_psc, check_psc, check_strict_psc, check_weak_hare_psc, check_weak_psc
from .committee.assignment.maximin import maximin_support
from .committee.assignment.monroe import borda_cc, borda_monroe, monroe
from .committee.assignment.phragmen import leximax_phragmen, max_phragmen, var_phragmen
from .committee.ear import ear
from .committee.equal_shares import equal_shares
from .committee.minimax import minimax_av
from .committee.phragmen import seq_phragmen
from .committee.scores import av, bloc, k_borda, net_sav, sav, sntv
from .committee.stv import droop_stv, hare_stv, meek_stv, scottish_stv
from .committee.thiele import cc, geometric, lex_cc, pav, slav, thiele
from .committee.thiele.sequential import ls_pav, revseq_pav, seq_cc, seq_pav, seq_slav
from .core.deadline import interruptible
from .core.errors import ConsensusError, InfeasibleError, InputError, OutOfTimeError
from .core.progress import Progress, watch
from .core.version import __version__
from .formats import read, write
from .groups import Quota
from .parity.ranking import fair_borda, fair_copeland, fair_kemeny, fair_schulze
from .profile import ApprovalProfile, Profile, RankedProfile
from .profile.majority import condorcet_winner, majority_graph, smith_set
from .ranking.borda import borda
from .ranking.copeland import copeland
from .ranking.kemeny import kemeny
from .ranking.minimax import minimax
from .ranking.plurality import plurality
from .ranking.ranked_pairs import ranked_pairs
from .ranking.rrf import rrf
from .ranking.schulze import schulze
from .results import (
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
from .results.shortlist import Shortlist, ShortlistAudit
from .run import check_committee, check_ranking, elect, rank, shortlists
from .run.shortlists import check_shortlist, shortlist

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
    "Shortlist",
    "ShortlistAudit",
    "Stage",
    "Verdict",
    "Witness",
    "__version__",
    "av",
    "bloc",
    "borda",
    "borda_cc",
    "borda_monroe",
    "cc",
    "check_committee",
    "check_core",
    "check_ejr",
    "check_ejr_plus",
    "check_fjr",
    "check_hare_psc",
    "check_jr",
    "check_pareto",
    "check_perfect_representation",
    "check_pjr",
    "check_priceability",
    "check_psc",
    "check_ranking",
    "check_shortlist",
    "check_strict_psc",
    "check_weak_hare_psc",
    "check_weak_psc",
    "condorcet_winner",
    "copeland",
    "droop_stv",
    "ear",
    "elect",
    "equal_shares",
    "fair_borda",
    "fair_copeland",
    "fair_kemeny",
    "fair_schulze",
    "geometric",
    "hare_stv",
    "interruptible",
    "k_borda",
    "kemeny",
    "lex_cc",
    "leximax_phragmen",
    "ls_pav",
    "majority_graph",
    "max_phragmen",
    "maximin_support",
    "meek_stv",
    "minimax",
    "minimax_av",
    "monroe",
    "net_sav",
    "pav",
    "plurality",
    "rank",
    "ranked_pairs",
    "read",
    "revseq_pav",
    "rrf",
    "sav",
    "schulze",
    "scottish_stv",
    "seq_cc",
    "seq_pav",
    "seq_phragmen",
    "seq_slav",
    "shortlist",
    "shortlists",
    "slav",
    "smith_set",
    "sntv",
    "thiele",
    "var_phragmen",
    "watch",
    "write",
]
