from .listing import questions
from .ranking_list import read_ranking
from .reading import ReadOptions, read
from .writing import write

__all__ = ["ReadOptions", "questions", "read", "read_ranking", "write"]
