"""The shortlist rules."""

from functools import partial

from consensus.profile.scored import ScoredList
from consensus.request.entry import LINEAR, POLYNOMIAL, SEARCH, Entry

_rule = partial(Entry, gives="shortlist", needs=ScoredList, takes_quotas=False)

# fmt: off
ENTRIES = (
    _rule("detconstsort", "DetConstSort", "shortlisting.unknown:detconstsort",
          "every top p holds each group's share, rounded down", "a sort", settings=("targets",)),
    _rule("quotas", "best score within quotas", "shortlisting.quotas:within_quotas",
          "the best list within quotas on its places or prefixes", "NP-hard if groups overlap; with a bound",
          settings=("every_prefix", "rounding"), takes_quotas=True),
    _rule("fair-star", "FA*IR", "shortlisting.fair_star:fair_star",
          "no prefix has implausibly few of one group", POLYNOMIAL, aliases=("fa*ir",),
          settings=("targets", "alpha")),
    _rule("leximin", "leximin in-group fairness", "shortlisting.leximin:leximin",
          "meets quotas with the least unfairness inside any group", "NP-hard; anytime", settings=("igf",),
          takes_quotas=True),
    _rule("calibrated", "calibration", "shortlisting.unknown:calibrated",
          "trades score against distance from target shares", LINEAR, settings=("targets", "calibration")),
    _rule("exposure", "fair exposure", "shortlisting.exposure:fair_exposure",
          "a lottery that gives each group its due of exposure", "a small linear program",
          settings=("exposure", "seed")),
    _rule("nearest-weights", "the nearest fair weights", "shortlisting.nearest:nearest_weights",
          "changes the criteria's weights least, so that the plain top k meets the quotas",
          "a sweep for two criteria; sampled for more", settings=("every_prefix", "rounding", "seed"),
          takes_quotas=True),
    _rule("diverse", "diversity", "shortlisting.diverse:diverse",
          "the k who are least alike over the criteria", SEARCH),
    _rule("amortised", "amortised attention", "shortlisting.amortised:amortised",
          "over a series of lists, each item's attention follows its relevance",
          "a sort, or an integer program", settings=("quality",), aliases=("amortized",)),
    _rule("plain", "score alone", "shortlisting.pool:plain",
          "the highest scores, audited", "a sort"),
)
# fmt: on
