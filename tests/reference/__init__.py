"""Slow, plain and exact versions of the rules and axioms, which share no code with the package."""
