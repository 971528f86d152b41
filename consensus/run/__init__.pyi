from .committees import check_committee, elect
from .dispatch import run
from .rankings import check_ranking, rank

__all__ = ["check_committee", "check_ranking", "elect", "rank", "run"]
