"""Elections in files: one module a format, and `table` for spreadsheets."""

from consensus.formats.ranking_list import read_ranking
from consensus.formats.reading import read
from consensus.formats.writing import write

__all__ = ["read", "read_ranking", "write"]
