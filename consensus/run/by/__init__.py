"""One table, split by the values of a column, with an outcome for each."""
