"""The committee rules for approval ballots."""

from functools import partial

from consensus.profile import ApprovalProfile
from consensus.request.entry import LINEAR, POLYNOMIAL, SEARCH, Entry

_PERFECT = "perfect-representation"  # a rule promises it wherever some committee has it
_rule = partial(Entry, gives="committee", needs=ApprovalProfile)
_best = partial(Entry, gives="committee", needs=ApprovalProfile, optimises=True)

# fmt: off
ENTRIES = (
    _best("av", "approval voting", "committee.scores:av",
          "the most approved candidates", LINEAR, promises=("pareto",)),
    _best("sav", "satisfaction approval voting", "committee.scores:sav",
          "each ballot shares one point among those it approves", LINEAR, promises=("pareto",)),
    _best("net-sav", "net satisfaction approval voting", "committee.scores:net_sav",
          "each ballot also takes one point from the others", LINEAR, promises=("pareto",)),
    _best("pav", "PAV", "committee.thiele:pav",
          "a voter's winners are worth 1, 1/2, 1/3 and so on", SEARCH, promises=("ejr+", "pareto")),
    _best("slav", "Sainte-Laguë approval voting", "committee.thiele:slav",
          "a voter's winners are worth 1, 1/3, 1/5 and so on", SEARCH, promises=("jr", "pareto")),
    _best("geometric", "the geometric rule", "committee.thiele:geometric",
          "a voter's winners are worth 1, 1/2, 1/4 and so on", SEARCH, promises=("jr", "pareto")),
    _best("cc", "Chamberlin-Courant", "committee.thiele:cc",
          "the most voters with a winner whom they approve", SEARCH, promises=("jr",)),
    _best("lex-cc", "lexicographic Chamberlin-Courant", "committee.thiele:lex_cc",
          "the most voters with one winner, then with two, and so on", SEARCH, promises=("jr", "pareto")),
    _best("thiele", "a Thiele rule", "committee.thiele:thiele",
          "a voter's winners are worth the weights that you give", SEARCH, settings=("weights",),
          example="thiele:1,1/4", needs_setting=True),
    _rule("seq-pav", "sequential PAV", "committee.thiele.sequential:seq_pav",
          "adds whoever raises the PAV score most", POLYNOMIAL),
    _rule("seq-slav", "sequential Sainte-Laguë", "committee.thiele.sequential:seq_slav",
          "adds whoever raises the Sainte-Laguë score most", POLYNOMIAL),
    _rule("seq-cc", "sequential Chamberlin-Courant", "committee.thiele.sequential:seq_cc",
          "adds whoever the most voters without a winner approve", POLYNOMIAL, promises=("jr",)),
    _rule("revseq-pav", "reverse sequential PAV", "committee.thiele.sequential:revseq_pav",
          "drops whoever lowers the PAV score least", POLYNOMIAL),
    _rule("ls-pav", "local-search PAV", "committee.thiele.sequential:ls_pav",
          "swaps members while the PAV score rises enough", POLYNOMIAL, promises=("ejr+",), steady=False),
    _rule("equal-shares", "the method of equal shares", "committee.equal_shares:equal_shares",
          "voters buy seats with equal budgets", POLYNOMIAL, promises=("ejr+", "priceability"),
          aliases=("mes",)),
    _rule("seq-phragmen", "sequential Phragmén", "committee.phragmen:seq_phragmen",
          "spreads the load of each seat evenly", POLYNOMIAL, promises=("priceability",)),
    _rule("maximin-support", "maximin support", "committee.assignment.maximin:maximin_support",
          "adds whoever keeps the largest load least", POLYNOMIAL, promises=("priceability",)),
    _best("max-phragmen", "max-Phragmén", "committee.assignment.phragmen:max_phragmen",
          "the least largest load on a voter", SEARCH, promises=(_PERFECT,)),
    _best("leximax-phragmen", "leximax-Phragmén", "committee.assignment.phragmen:leximax_phragmen",
          "the least largest load, then second largest, and so on", SEARCH,
          promises=("priceability", _PERFECT)),
    _best("var-phragmen", "var-Phragmén", "committee.assignment.phragmen:var_phragmen",
          "the least sum of squared loads", SEARCH, promises=("jr", _PERFECT)),
    _best("monroe", "Monroe", "committee.assignment.monroe:monroe",
          "equal districts, with the most voters approving their own winner", SEARCH,
          promises=("jr", _PERFECT)),
    _best("minimax-av", "minimax approval voting", "committee.minimax:minimax_av",
          "the least largest distance to a ballot", SEARCH),
)
# fmt: on
