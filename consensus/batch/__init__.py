"""Many small problems at once: an array of elections or of users goes in, and arrays come out."""

from consensus.batch.checking import Verdicts, check, condorcet_winners
from consensus.batch.counting import Committees, Rankings, elect, rank
from consensus.batch.users import Shortlists, shortlist

__all__ = [
    "Committees",
    "Rankings",
    "Shortlists",
    "Verdicts",
    "check",
    "condorcet_winners",
    "elect",
    "rank",
    "shortlist",
]
