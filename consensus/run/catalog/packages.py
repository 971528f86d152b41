"""The rules that recommend items to a group, from its members' scores."""

from functools import partial

from consensus.profile.sheet import ScoreSheet
from consensus.request.entry import LINEAR, SEARCH, Entry

_best = partial(Entry, gives="committee", needs=ScoreSheet, optimises=True)

# fmt: off
RANKING = (
    Entry("least-misery", "least misery", "ranking.misery:least_misery",
          "each item's lowest score from any member", LINEAR, "ranking", ScoreSheet, settings=("fill",)),
)
COMMITTEE = (
    _best("proportional-package", "the proportional package", "committee.packages:proportional_package",
          "the most members with items from their own top share", SEARCH,
          settings=("liked", "top_share", "fill"), example="proportional-package:2"),
    _best("envy-free-package", "the envy-free package", "committee.packages:envy_free_package",
          "the most members with items that few others score higher", SEARCH,
          settings=("liked", "top_share", "fill"), example="envy-free-package:2"),
    _best("fair-welfare", "fair welfare", "committee.packages:fair_welfare",
          "the best blend of the members' mean and least satisfaction", SEARCH,
          settings=("mean_weight", "fill"), example="fair-welfare:0.8"),
    Entry("sequential", "sequential recommendation", "committee.packages:sequential",
          "new items each round, leaning to whoever was left behind", LINEAR, "committee", ScoreSheet,
          settings=("rounds", "fill"), example="sequential:3", takes_quotas=False),
)
# fmt: on
