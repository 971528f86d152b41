"""Outcomes that are fair by constraint, and the measures of fairness."""
