# The public names. `name as name` marks an import as public.

from . import batch as batch, report as report, study as study
from .axioms.core import check_core as check_core, check_fjr as check_fjr
from .axioms.efficiency import check_pareto as check_pareto
from .axioms.perfect import check_perfect_representation as check_perfect_representation
from .axioms.priceable import check_priceability as check_priceability
from .axioms.representation import (
    check_ejr as check_ejr,
    check_ejr_plus as check_ejr_plus,
    check_jr as check_jr,
    check_pjr as check_pjr,
)
from .axioms.solid import (
    check_hare_psc as check_hare_psc,
    check_psc as check_psc,
    check_strict_psc as check_strict_psc,
    check_weak_hare_psc as check_weak_hare_psc,
    check_weak_psc as check_weak_psc,
)
from .committee.stv.bundles import STATUTES as STATUTES
from .committee.stv.statute import Statute as Statute
from .core.deadline import interruptible as interruptible
from .core.errors import (
    ConsensusError as ConsensusError,
    InfeasibleError as InfeasibleError,
    InputError as InputError,
    OutOfTimeError as OutOfTimeError,
)
from .core.progress import Progress as Progress, watch as watch
from .core.version import __version__ as __version__
from .formats import read as read, write as write
from .profile import ApprovalProfile as ApprovalProfile, Profile as Profile, RankedProfile as RankedProfile
from .profile.majority import (
    condorcet_winner as condorcet_winner,
    majority_graph as majority_graph,
    smith_set as smith_set,
)
from .profile.reviews import Battles as Battles
from .profile.sheet import ScoreSheet as ScoreSheet
from .publishing.checking import check_published as check_published
from .publishing.writing import publish as publish
from .request import Quota as Quota, Request as Request
from .request.quota import Cap as Cap
from .results import (
    Committee as Committee,
    CommitteeAudit as CommitteeAudit,
    Fairness as Fairness,
    QuotaReport as QuotaReport,
    Ranking as Ranking,
    RankingAudit as RankingAudit,
    Stage as Stage,
    Verdict as Verdict,
    Witness as Witness,
)
from .results.apportionment import Apportionment as Apportionment
from .results.by import Outcomes as Outcomes
from .results.decisions import AuditSeries as AuditSeries, DecisionAudit as DecisionAudit
from .results.draws import Panel as Panel, StableLottery as StableLottery
from .results.funding import Funding as Funding, FundingAudit as FundingAudit
from .results.lots import Lot as Lot
from .results.meeting import Meeting as Meeting
from .results.motion import Motion as Motion
from .results.recommenders import RecommenderAudit as RecommenderAudit
from .results.recount import Recount as Recount
from .results.shortlist import Shortlist as Shortlist, ShortlistAudit as ShortlistAudit
from .run.apportioning import apportion as apportion
from .run.audits import audit as audit
from .run.causal import without_unfair_paths as without_unfair_paths
from .run.checks import check_committee as check_committee
from .run.committees import elect as elect
from .run.fair import (
    fair_borda as fair_borda,
    fair_copeland as fair_copeland,
    fair_kemeny as fair_kemeny,
    fair_schulze as fair_schulze,
)
from .run.functions import CommitteeRule as CommitteeRule, RankingRule as RankingRule
from .run.funding import check_funding as check_funding, fund as fund
from .run.meetings import meeting as meeting
from .run.motions import motion as motion
from .run.panels import draw as draw
from .run.rankings import check_ranking as check_ranking, rank as rank
from .run.shortlists import check_shortlist as check_shortlist, shortlist as shortlist
from .run.stable import stable_lottery as stable_lottery

# Each rule in the catalog is a function, made by run/functions.py.
kemeny: RankingRule
borda: RankingRule
copeland: RankingRule
schulze: RankingRule
ranked_pairs: RankingRule
minimax: RankingRule
plurality: RankingRule
rrf: RankingRule
bradley_terry: RankingRule
mean: RankingRule
median: RankingRule
z_mean: RankingRule
adjusted_mean: RankingRule
combsum: RankingRule
combmnz: RankingRule
av: CommitteeRule
sav: CommitteeRule
net_sav: CommitteeRule
pav: CommitteeRule
slav: CommitteeRule
geometric: CommitteeRule
cc: CommitteeRule
lex_cc: CommitteeRule
thiele: CommitteeRule
seq_pav: CommitteeRule
seq_slav: CommitteeRule
seq_cc: CommitteeRule
revseq_pav: CommitteeRule
ls_pav: CommitteeRule
equal_shares: CommitteeRule
seq_phragmen: CommitteeRule
maximin_support: CommitteeRule
max_phragmen: CommitteeRule
leximax_phragmen: CommitteeRule
var_phragmen: CommitteeRule
monroe: CommitteeRule
minimax_av: CommitteeRule
scottish_stv: CommitteeRule
meek_stv: CommitteeRule
irv: CommitteeRule
us_stv: CommitteeRule
ers97_stv: CommitteeRule
senate_stv: CommitteeRule
wigm_stv: CommitteeRule
droop_stv: CommitteeRule
hare_stv: CommitteeRule
ear: CommitteeRule
k_borda: CommitteeRule
bloc: CommitteeRule
sntv: CommitteeRule
borda_cc: CommitteeRule
borda_monroe: CommitteeRule
least_misery: RankingRule
proportional_package: CommitteeRule
envy_free_package: CommitteeRule
fair_welfare: CommitteeRule
sequential: CommitteeRule
