"""Rules that turn ranked ballots into one ranking."""
