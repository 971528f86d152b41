"""How large an input may be. Each limit is above real use, and is checked before the work that it guards."""

MOST_BYTES = 2**31  # of a file, and of a workbook once it is unpacked
MOST_CANDIDATES = 5_000_000
MOST_CONTESTS = 1_000  # of a meeting
MOST_PAIRED = 10_000  # candidates of a rule that compares every pair; the matrix then takes 800 MB
MOST_CELLS = 200_000_000  # of a table that is made from ballots
MOST_POINTS = 30_000_000  # ballots × candidates, for the rules that search over every voter's Borda points

# Floats guide the searches, so weights and their products must stay well inside the floats' range.
MOST_DIGITS = 100


def most_cells(file_bytes: int) -> int:
    """The cells that a file may stand for, with its short rows, gaps, repeats and aliases filled in."""
    return 20_000_000 + 20 * file_bytes


def most_unpacked(file_bytes: int) -> int:
    """The bytes that a workbook may unpack to."""
    return min(MOST_BYTES, 200_000_000 + 200 * file_bytes)
