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
