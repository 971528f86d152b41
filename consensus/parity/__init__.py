"""Rankings that favour no group by more than a limit (MANI-Rank)."""
