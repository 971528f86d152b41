"""Participatory budgets: which projects a sum of money buys.

A rule is a function from a `Vote` to an `Allocation`. Inside this package, money is whole parts of the
vote's `unit`, so that every sum and comparison is exact.
"""
