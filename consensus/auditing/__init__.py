"""Measures of how a ranking or a selection treats groups."""
