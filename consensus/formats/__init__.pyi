from .options import ReadOptions
from .ranking_list import read_ranking
from .reading import read
from .writing import write

__all__ = ["ReadOptions", "read", "read_ranking", "write"]
