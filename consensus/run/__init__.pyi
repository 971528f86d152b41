from .checks import check_committee
from .committees import elect
from .dispatch import run
from .rankings import check_ranking, rank

__all__ = ["check_committee", "check_ranking", "elect", "rank", "run"]
