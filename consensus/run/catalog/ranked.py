"""The committee rules for ranked ballots."""

from functools import partial

from consensus.profile import RankedProfile
from consensus.request.entry import LINEAR, POLYNOMIAL, SEARCH, Entry

_rule = partial(Entry, gives="committee", needs=RankedProfile)
_best = partial(Entry, gives="committee", needs=RankedProfile, optimises=True)

# fmt: off
ENTRIES = (
    _rule("scottish-stv", "Scottish STV", "committee.stv:scottish_stv",
          "STV as Scottish councils count it", POLYNOMIAL, aliases=("stv",), steady=False),
    _rule("meek-stv", "Meek STV", "committee.stv:meek_stv",
          "STV in which winners go on receiving votes", POLYNOMIAL, aliases=("meek",), steady=False),
    _rule("irv", "instant runoff", "committee.stv:irv",
          "one seat, as ranked-choice elections in the US are counted", POLYNOMIAL, aliases=("rcv",),
          steady=False, settings=("batch",), one_seat=True, pools=True),
    _rule("us-stv", "US STV", "committee.stv:us_stv",
          "STV as US cities count it, with all surpluses at once", POLYNOMIAL,
          steady=False, settings=("share",), example="us-stv:hare", pools=True),
    _rule("ers97-stv", "ERS97 STV", "committee.stv:ers97_stv",
          "STV by the Electoral Reform Society's rules of 1997", POLYNOMIAL, aliases=("ers97",),
          steady=False),
    _rule("senate-stv", "Australian Senate STV", "committee.stv:senate_stv",
          "STV as Australia counts it for the Senate", POLYNOMIAL, steady=False),
    _rule("wigm-stv", "WIGM STV", "committee.stv:wigm_stv",
          "the reference rule for the weighted inclusive Gregory method", POLYNOMIAL, aliases=("wigm",),
          steady=False, settings=("batch",)),
    _rule("droop-stv", "Droop STV", "committee.stv:droop_stv",
          "STV in exact fractions, with equal ranks", POLYNOMIAL, promises=("psc",), steady=False),
    _rule("hare-stv", "Hare STV", "committee.stv:hare_stv",
          "the same with a threshold of n/k", POLYNOMIAL, promises=("hare-psc",), steady=False),
    _rule("ear", "expanding approvals", "committee.ear:ear",
          "approves ever deeper down the ballots", POLYNOMIAL, promises=("strict-psc",),
          settings=("threshold",), example="ear:250"),
    _best("k-borda", "k-Borda", "committee.scores:k_borda",
          "the most Borda points", LINEAR),
    _best("bloc", "the bloc vote", "committee.scores:bloc",
          "the most places in voters' top k", LINEAR),
    _best("sntv", "the single non-transferable vote", "committee.scores:sntv",
          "the most first places", LINEAR),
    _best("borda-cc", "Borda Chamberlin-Courant", "committee.assignment.monroe:borda_cc",
          "the most Borda points from each voter's best winner", SEARCH),
    _best("borda-monroe", "Borda Monroe", "committee.assignment.monroe:borda_monroe",
          "the same, with equal districts", SEARCH),
)
# fmt: on
