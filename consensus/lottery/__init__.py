"""Lotteries over outcomes: one column-generation engine, panels by lot, and stable lotteries."""
