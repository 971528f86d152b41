"""The ranking rules."""

from functools import partial

from consensus.profile import Preferences, RankedProfile
from consensus.profile.sheet import ScoreSheet
from consensus.request.entry import LINEAR, POLYNOMIAL, SEARCH, Entry

_pairs = partial(Entry, gives="ranking", needs=Preferences)
_places = partial(Entry, gives="ranking", needs=RankedProfile)
_scores = partial(Entry, gives="ranking", needs=ScoreSheet)

# fmt: off
ENTRIES = (
    _pairs("kemeny", "Kemeny", "ranking.kemeny:kemeny",
           "least disagreement with the ballots, pair by pair", SEARCH, promises=("condorcet",),
           optimises=True),
    _places("borda", "Borda", "ranking.borda:borda",
            "a point for each candidate ranked below", LINEAR),
    _pairs("copeland", "Copeland", "ranking.copeland:copeland",
           "a point for each rival beaten head to head", POLYNOMIAL, promises=("condorcet",)),
    _pairs("schulze", "Schulze", "ranking.schulze:schulze",
           "the strongest chains of majorities", POLYNOMIAL, promises=("condorcet",), settings=("strength",)),
    _pairs("ranked-pairs", "ranked pairs", "ranking.ranked_pairs:ranked_pairs",
           "the largest majorities that form no cycle", POLYNOMIAL, promises=("condorcet",),
           aliases=("tideman",)),
    _pairs("minimax", "minimax", "ranking.minimax:minimax",
           "the mildest worst defeat", POLYNOMIAL, promises=("condorcet",)),
    _places("plurality", "plurality", "ranking.plurality:plurality",
            "a point for each first place", LINEAR),
    _places("rrf", "reciprocal rank fusion", "ranking.rrf:rrf",
            "1/(60 + rank) from each ballot that lists the candidate", LINEAR, settings=("offset",),
            example="rrf:20"),
    _places("bradley-terry", "Bradley–Terry", "ranking.bradley_terry:bradley_terry",
            "the strengths that best explain who beat whom", POLYNOMIAL, aliases=("bt",)),
    _scores("mean", "mean score", "ranking.averages:mean",
            "the mean of each candidate's scores", LINEAR),
    _scores("median", "median score", "ranking.averages:median",
            "the middle one of each candidate's scores", "a sort"),
    _scores("z-mean", "standardised mean", "ranking.averages:z_mean",
            "the mean after each judge's scores are standardised", LINEAR),
    _scores("adjusted-mean", "adjusted mean", "ranking.harshness:adjusted_mean",
            "the mean after each judge's harshness is removed", POLYNOMIAL),
    _scores("combsum", "CombSUM", "ranking.averages:combsum",
            "the sum of scores, each judge's stretched from 0 to 1", LINEAR),
    _scores("combmnz", "CombMNZ", "ranking.averages:combmnz",
            "combsum, times the number of judges who list the candidate", LINEAR),
)
# fmt: on
